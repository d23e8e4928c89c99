//! A long text, one reply at a time.

use tabwright_registry::{Code, Failure};

use crate::limits::PAGE_CHARS;

/// The part of a long text that one reply holds.
pub(crate) struct Page<'a> {
    pub text: &'a str,
    /// The character at which the next part starts, if there is one.
    pub next: Option<usize>,
    pub total: usize,
}

impl<'a> Page<'a> {
    /// The part of `whole` from the character `start`. It ends at a line's end where one is near.
    pub fn of(whole: &'a str, start: usize) -> Result<Self, Failure> {
        let total = whole.chars().count();
        if start > total {
            return Err(Code::Invalid
                .because(format!("there are {total} characters, so none at {start}; start lower")));
        }
        let offset = |text: &str, chars| text.char_indices().nth(chars).map(|(at, _)| at);
        let rest = &whole[offset(whole, start).unwrap_or(whole.len())..];
        let Some(end) = offset(rest, PAGE_CHARS) else { return Ok(Self { text: rest, next: None, total }) };
        let text = &rest[..rest[..end].rfind('\n').filter(|at| *at > end / 2).map_or(end, |at| at + 1)];
        Ok(Self { text, next: Some(start + text.chars().count()), total })
    }

    /// The line that says how to get the rest, where `call` is the action and its parameter.
    pub fn footer(&self, call: &str) -> String {
        let line = |next| format!("\n[{} more characters: call {call}={next}]", self.total - next);
        self.next.map(line).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_join_up_to_the_whole() {
        let whole = "é€ line\n".repeat(9_000) + &"x".repeat(70_000);
        let (mut joined, mut next) = (String::new(), Some(0));
        while let Some(start) = next {
            let page = Page::of(&whole, start).unwrap();
            assert!(page.text.chars().count() <= PAGE_CHARS);
            joined += page.text;
            next = page.next;
        }
        assert_eq!(joined, whole);
        assert!(Page::of("abc", 4).is_err());
    }
}
