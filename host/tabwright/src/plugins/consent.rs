//! Which of a plugin's requests the operator's answer grants.

use tabwright_sandbox::Permission;

/// The operator's answer to what a plugin asks for.
#[derive(Clone, Debug, Default)]
pub struct Consent {
    /// Grants all that it asks for, except the dangerous permissions.
    pub approve: bool,
    /// Grants these by name.
    pub allow: Vec<Permission>,
}

impl Consent {
    /// The grant for a plugin that asks for `asked`.
    pub(crate) fn grant(&self, asked: &[Permission]) -> Vec<Permission> {
        self.renew(&[], &[], asked)
    }

    /// The grant for a version that asks for `asked`, after one that asked for `before` and had `granted`.
    /// What was withheld stays withheld, and what has become dangerous must be named again.
    pub(crate) fn renew(
        &self,
        granted: &[Permission],
        before: &[Permission],
        asked: &[Permission],
    ) -> Vec<Permission> {
        let is_new = |permission: &Permission| asked.contains(permission) && !before.contains(permission);
        let kept = granted.iter().filter(|permission| {
            let was_dropped = before.contains(permission) && !asked.contains(permission);
            let was_weighed = permission.danger(before).is_some() && !is_new(permission);
            !was_dropped && (permission.danger(asked).is_none() || was_weighed)
        });
        let approved = asked.iter().filter(|new| self.approve && is_new(new) && new.danger(asked).is_none());
        let mut grant = Vec::new();
        for permission in kept.chain(approved).chain(&self.allow) {
            if !grant.contains(permission) {
                grant.push(permission.clone());
            }
        }
        grant
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list(text: &str) -> Vec<Permission> {
        text.split_whitespace().map(|word| word.parse().unwrap()).collect()
    }

    const APPROVE: Consent = Consent { approve: true, allow: Vec::new() };

    #[test]
    fn approving_leaves_out_the_dangerous_ones() {
        assert_eq!(APPROVE.grant(&list("read script origin:*")), list("read"));
        assert_eq!(
            Consent { approve: false, allow: list("script") }.grant(&list("read script")),
            list("script")
        );
    }

    #[test]
    fn an_update_keeps_earlier_choices() {
        let before = list("read input script storage");
        let grant = APPROVE.renew(&list("read script storage"), &before, &list("read input script files"));
        assert_eq!(grant, list("read script files"));
    }

    #[test]
    fn a_way_out_cannot_be_gained_in_two_steps() {
        let before = list("read http:a.example");
        let grant = APPROVE.renew(&before, &before, &list("read http:a.example origin:current"));
        assert_eq!(grant, list("read origin:current"));
    }
}
