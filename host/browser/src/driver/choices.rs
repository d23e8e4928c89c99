//! Choosing from a dropdown of any make, in one action.

use serde::Deserialize;
use serde_json::json;
use tabwright_registry::{Code, Failure, quoted_whole};
use tokio::time::Instant;

use super::fields::{Field, Kind};
use super::keyboard::Stroke;
use super::resolve::Node;
use super::retry::back_off;
use super::settle::unless_outcome;
use super::turn::Turn;
use super::{Click, Driver, Effects};
use crate::{Ability, Result, Target};

const LISTED_OPTIONS: usize = 50;
/// How many screens of a list that draws only what is in view are searched.
const MOST_SCREENS: usize = 200;

/// An option of a dropdown.
#[derive(Clone, Debug, Deserialize)]
pub struct Choice {
    id: u32,
    /// What it shows.
    pub label: String,
    /// What it submits.
    pub value: String,
    /// Whether it is chosen.
    pub selected: bool,
    /// Whether it cannot be.
    pub disabled: bool,
}

impl Driver {
    /// Chooses options by label or value. A list that takes several ends up with just these.
    pub async fn select(&self, target: &Target, choices: &[String]) -> Result<Effects> {
        self.run(Ability::Input, |turn| async move {
            let name = turn.select(target, choices).await?;
            turn.finish(Some(name)).await
        })
        .await
    }

    /// A dropdown's options. If the scope allows input, a closed one is opened for this, and closed again.
    pub async fn options(&self, target: &Target) -> Result<Vec<Choice>> {
        let (field, options) =
            self.run(Ability::Read, |turn| async move {
                turn.reread(Some(target), || turn.dropdown(target)).await
            })
            .await?;
        if !options.is_empty()
            || field.traits.kind == Kind::Select
            || self.0.scope.require(Ability::Input).is_err()
        {
            return Ok(options);
        }
        self.run(Ability::Input, |turn| async move {
            let options = if field.traits.opens { turn.open(target, &field).await? } else { Vec::new() };
            if options.is_empty() {
                return Err(Code::NotFound.because(format!(
                    "{} shows no options; if it is a dropdown, click it or type into it first",
                    field.name
                )));
            }
            let mut all = options.clone();
            turn.scroll_through(&field.node, true, options, &mut all, |_| false).await?;
            turn.dismiss(target, &field).await?;
            Ok(all)
        })
        .await
    }
}

impl Turn {
    async fn dropdown(&self, target: &Target) -> Result<(Field, Vec<Choice>)> {
        let mut field = self.inspect(target, json!({ "listing": true })).await?;
        let options = self.redacted(std::mem::take(&mut field.traits.options));
        Ok((field, options))
    }

    /// With `opened`, what has appeared since `open` counts as an option too.
    async fn options(&self, node: &Node, opened: bool) -> Result<Vec<Choice>> {
        Ok(self.redacted(self.on(node, "options", json!({ "opened": opened })).await?))
    }

    fn redacted(&self, options: Vec<Choice>) -> Vec<Choice> {
        let redacted = |option: Choice| Choice {
            label: self.redact(option.label),
            value: self.redact(option.value),
            ..option
        };
        options.into_iter().map(redacted).collect()
    }

    pub async fn select(&self, target: &Target, wanted: &[String]) -> Result<String> {
        let usable = |_| async {
            let (field, options) = self.dropdown(target).await?;
            if field.traits.disabled {
                return Err(Code::Disabled.because(format!("{} is disabled", field.name)));
            }
            Ok((field, options))
        };
        let (field, options) = self.retry(|code| target.may_yet_work(code), usable).await?;
        match field.traits.kind {
            Kind::Select => self.select_native(&field, &options, wanted).await?,
            Kind::Menu | Kind::Text | Kind::Other if !wanted.is_empty() => {
                for choice in wanted {
                    self.select_custom(target, &field, choice).await?;
                }
            }
            _ => {
                return Err(Code::Rejected
                    .because(format!("{} is not a dropdown, or no option was named", field.name)));
            }
        }
        Ok(field.name)
    }

    async fn select_native(&self, field: &Field, options: &[Choice], wanted: &[String]) -> Result<()> {
        if wanted.len() != 1 && !field.traits.multiple {
            return Err(Code::Invalid.because(format!(
                "{} takes one option, not {}",
                field.name,
                wanted.len()
            )));
        }
        let chosen = wanted.iter().map(|wanted| match choose(options, wanted) {
            Some(option) if option.disabled => Err(disabled(option)),
            Some(option) => Ok(option.id),
            None => Err(missing(field, options, wanted)),
        });
        let chosen: Vec<u32> = chosen.collect::<Result<_>>()?;
        // A document takes its calls in order, so the second need not wait for the answer to the first.
        let select = self.on::<()>(&field.node, "selectNative", json!({ "chosen": chosen }));
        let read = self.quiet_then(&field.node.document, "options", json!({ "id": field.node.id }));
        let after = match tokio::try_join!(biased; select, read) {
            // A handler that opens a dialog keeps the call from returning.
            Err(failure) if failure.code == Code::Dialog => return Ok(()),
            both => self.redacted(both?.1.unwrap_or_default()),
        };
        // A menu of commands goes back to its first entry, so this is no failure.
        if after.iter().any(|option| chosen.contains(&option.id) && !option.selected) {
            let kept: Vec<&str> =
                after.iter().filter(|each| each.selected).map(|each| each.label.as_str()).collect();
            self.note(format!("The page then set the list to {}.", quoted_whole(&kept.join(", "))));
        }
        Ok(())
    }

    async fn select_custom(&self, target: &Target, field: &Field, wanted: &str) -> Result<()> {
        let node = &field.node;
        let mut options = self.options(node, false).await?;
        if field.traits.suggests {
            let option = choose(&options, wanted).ok_or_else(|| missing(field, &options, wanted))?;
            return self.fill(target, &option.value, true).await.map(drop);
        }
        let was_open = !options.is_empty();
        if !was_open {
            options = self.open(target, field).await?;
        }
        let mut seen = options.clone();
        let is_searchable = field.traits.kind == Kind::Text && !field.traits.choices_only;
        let types = choose(&options, wanted).is_none() && is_searchable;
        if types {
            self.fill(&self.target_of(node), wanted, true).await?;
            options = self.await_options(node, |options| choose(options, wanted).is_some()).await?;
        }
        options = self
            .scroll_through(node, !was_open, options, &mut seen, |options| choose(options, wanted).is_some())
            .await?;
        let failure = match choose(&options, wanted) {
            Some(option) if option.disabled => disabled(option),
            // Clicking a chosen option of a list that takes several would drop it.
            Some(option) if option.selected && was_open && field.traits.multiple => return Ok(()),
            Some(option) => {
                return self
                    .click(&self.target_of(&node.other(option.id)), &Click::default())
                    .await
                    .map(drop);
            }
            None => missing(field, &seen, wanted),
        };
        if types {
            self.restore(node).await?;
        }
        if !was_open {
            self.dismiss(target, field).await?;
        }
        Err(failure)
    }

    /// Clicks the option that a combobox offers for exactly the text that was typed into it.
    pub async fn confirm_choice(&self, field: &Field, typed: &str) -> Result<()> {
        if !field.traits.completes || typed.is_empty() {
            return Ok(());
        }
        let options = unless_outcome(self.options(&field.node, false).await)?.unwrap_or_default();
        if let Some(option) = choose(&options, typed).filter(|option| !option.disabled) {
            self.click(&self.target_of(&field.node.other(option.id)), &Click::default()).await?;
            // The text need no longer be in the field.
            self.notes.lock().clear();
            self.note(format!("The option {} was chosen.", quoted_whole(&option.label)));
        }
        Ok(())
    }

    /// Scrolls a list until what it shows suffices or it ends. Returns that, and adds all that passed to `seen`.
    async fn scroll_through(
        &self,
        node: &Node,
        opened: bool,
        mut options: Vec<Choice>,
        seen: &mut Vec<Choice>,
        suffice: impl Fn(&[Choice]) -> bool,
    ) -> Result<Vec<Choice>> {
        for screen in 0..MOST_SCREENS {
            let is_new = |option: &&Choice| seen.iter().all(|each| each.label != option.label);
            seen.extend(options.iter().filter(is_new).cloned().collect::<Vec<_>>());
            let Some(last) = options.last().filter(|_| !suffice(&options)) else { break };
            let moved: bool =
                self.on(&node.other(last.id), "scrollOptions", json!({ "rewind": screen == 0 })).await?;
            if !moved && screen > 0 {
                break;
            }
            self.quiet(&node.document).await?;
            options = self.options(node, opened).await?;
        }
        Ok(options)
    }

    async fn open(&self, target: &Target, field: &Field) -> Result<Vec<Choice>> {
        let Field { node, traits, .. } = field;
        self.call::<()>(&node.document, "noteShown", json!({})).await?;
        // Some libraries keep the focus in an input that is too small to click, inside the box that is shown.
        let surface: u32 = self.on(node, "opener", json!({})).await?;
        let opener = if surface == node.id && traits.kind != Kind::Text {
            target.clone()
        } else {
            self.target_of(&node.other(surface))
        };
        self.click(&opener, &Click::default()).await?;
        let options = self.options(node, true).await?;
        if !options.is_empty() || (traits.kind == Kind::Text && !traits.choices_only) {
            return Ok(options);
        }
        self.await_options(node, |options| !options.is_empty()).await
    }

    async fn await_options(&self, node: &Node, suffice: impl Fn(&[Choice]) -> bool) -> Result<Vec<Choice>> {
        let end = self.after(self.timeouts().short);
        let mut attempt = 0;
        loop {
            let options = self.options(node, true).await?;
            if suffice(&options) || Instant::now() >= end {
                return Ok(options);
            }
            back_off(attempt, end).await;
            attempt += 1;
        }
    }

    /// Closes a dropdown that we opened: by Escape, or else as it was opened.
    async fn dismiss(&self, target: &Target, field: &Field) -> Result<()> {
        let Field { node, .. } = field;
        let is_open = || async {
            Ok::<_, Failure>(
                unless_outcome(self.options(node, true).await)?.is_some_and(|options| !options.is_empty()),
            )
        };
        // With no list open, Escape would close the dialog around the field.
        if is_open().await? {
            self.call::<()>(&node.document, "begin", json!({})).await?;
            self.strike(&node.document, vec![Stroke::key("Escape")], false).await?;
            self.quiet(&node.document).await?;
        }
        if field.traits.kind != Kind::Text && is_open().await? {
            // The failure to report is the caller's, not this one's.
            let _ = self.click(target, &Click::default()).await;
        }
        Ok(())
    }
}

/// The option that a text names: by label before value, and exactly before ignoring case.
fn choose<'a>(options: &'a [Choice], wanted: &str) -> Option<&'a Choice> {
    let wanted = wanted.split_whitespace().collect::<Vec<_>>().join(" ");
    let lower = wanted.to_lowercase();
    let closeness = |option: &Choice| {
        let tests = [
            option.label == wanted,
            option.value == wanted,
            option.label.to_lowercase() == lower,
            option.value.to_lowercase() == lower,
        ];
        tests.iter().position(|passes| *passes)
    };
    options
        .iter()
        .filter_map(|option| Some(((closeness(option)?, option.disabled), option)))
        .min_by_key(|(rank, _)| *rank)
        .map(|(_, option)| option)
}

fn missing(field: &Field, options: &[Choice], wanted: &str) -> Failure {
    let mut listed: Vec<&Choice> = options.iter().collect();
    if listed.len() > LISTED_OPTIONS {
        listed.sort_by_cached_key(|option| !option.label.to_lowercase().contains(&wanted.to_lowercase()));
    }
    let labels: Vec<String> =
        listed.iter().take(LISTED_OPTIONS).map(|option| quoted_whole(&option.label)).collect();
    let offer = match options.len() {
        0 => "it showed none".to_owned(),
        count if count > labels.len() => {
            format!("its {count} options include {}; dropdown_options lists all", labels.join(", "))
        }
        _ => format!("its options are {}", labels.join(", ")),
    };
    Code::NotFound.because(format!("{} has no option {}; {offer}", field.name, quoted_whole(wanted)))
}

fn disabled(option: &Choice) -> Failure {
    Code::Disabled.because(format!("the option {} is disabled", quoted_whole(&option.label)))
}
