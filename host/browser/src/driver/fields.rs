//! What kind of field a target stands for, and setting one of any kind.

use serde::Deserialize;
use serde_json::{Value, json};
use tabwright_registry::Code;

use super::resolve::Node;
use super::settle::unless_outcome;
use super::turn::{Brief, Turn};
use super::typing::{Prepared, Way};
use super::{Choice, Click, Driver, Effects};
use crate::{Ability, Result, Target};

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    Text,
    Picker,
    Slider,
    Select,
    Menu,
    Toggle,
    File,
    Other,
}

#[derive(Deserialize)]
pub(super) struct Traits {
    subject: Brief,
    pub kind: Kind,
    checked: bool,
    pub password: bool,
    /// A text field that only shows what was chosen from its list.
    pub choices_only: bool,
    pub multiple: bool,
    pub disabled: bool,
    /// Whether it has a `datalist`.
    pub suggests: bool,
    /// Whether it is a combobox, which may drop text that was not chosen from its list.
    pub completes: bool,
    /// Whether a click on it may be taken to do no more than open a list.
    pub opens: bool,
    /// Where they were asked for.
    pub options: Vec<Choice>,
    pub prepared: Option<Prepared>,
}

/// The field that a target stands for.
pub(super) struct Field {
    pub node: Node,
    pub name: String,
    pub traits: Traits,
}

impl Driver {
    /// Sets any kind of field: text is typed, options are chosen, and a checkbox takes `true` or `false`.
    pub async fn set_value(&self, target: &Target, values: &[String]) -> Result<Effects> {
        self.run(Ability::Input, |turn| async move {
            let (field, way) = match values {
                [value] => turn.approach(target, value, true, true).await?,
                _ => (turn.reread(Some(target), || turn.field(target)).await?, Way::Other),
            };
            let name = match (field.traits.kind, &way, values) {
                (Kind::Select | Kind::Menu | Kind::Text, Way::Other, _) => {
                    turn.select(target, values).await?
                }
                (Kind::Toggle, _, [value]) => turn.set_checked(target, truth(value, &field)?).await?,
                (_, _, [value]) => {
                    let field = turn.put(field, way, value, true).await?;
                    turn.confirm_choice(&field, value).await?;
                    field.name
                }
                _ => {
                    return Err(Code::Invalid.because(format!(
                        "{} takes one value, not {}",
                        field.name,
                        values.len()
                    )));
                }
            };
            turn.finish(Some(name)).await
        })
        .await
    }

    /// Clicks a checkbox, a radio button or a switch, unless it is as wanted already.
    pub async fn set_checked(&self, target: &Target, checked: bool) -> Result<Effects> {
        self.run(Ability::Input, |turn| async move {
            let name = turn.set_checked(target, checked).await?;
            turn.finish(Some(name)).await
        })
        .await
    }
}

fn truth(value: &str, field: &Field) -> Result<bool> {
    match value.trim().to_lowercase().as_str() {
        "true" | "yes" | "on" | "checked" | "1" => Ok(true),
        "false" | "no" | "off" | "unchecked" | "0" | "" => Ok(false),
        _ => Err(Code::Invalid.because(format!("{} takes true or false", field.name))),
    }
}

impl Turn {
    pub async fn field(&self, target: &Target) -> Result<Field> {
        self.inspect(target, json!({})).await
    }

    /// `extras` asks the page script to list the field's options, or to get it ready for typing.
    pub async fn inspect(&self, target: &Target, extras: Value) -> Result<Field> {
        let node = self.resolve(target).await?;
        let traits: Traits = self.on(&node, "inspect", extras).await?;
        Ok(Field {
            name: self.describe(&node.document, &traits.subject),
            node: node.other(traits.subject.id),
            traits,
        })
    }

    async fn set_checked(&self, target: &Target, checked: bool) -> Result<String> {
        let Field { node, name, traits } = self.reread(Some(target), || self.field(target)).await?;
        if traits.kind != Kind::Toggle {
            return Err(
                Code::Rejected.because(format!("{name} is not a checkbox, a radio button or a switch"))
            );
        }
        if traits.checked != checked {
            let target = self.target_of(&node);
            self.click(&target, &Click::default()).await?;
            if unless_outcome(self.field(&target).await)?.is_some_and(|after| after.traits.checked != checked)
            {
                let state = if checked { "unchecked" } else { "checked" };
                return Err(Code::Rejected.because(format!("{name} was clicked, but stays {state}")));
            }
        }
        Ok(name)
    }
}
