//! The set of actions, and the views of it that front ends show.

use std::collections::HashMap;
use std::sync::Arc;

use url::Url;

use crate::{Action, ActionSpec, Code, Failure, did_you_mean, quoted};

/// Actions by name, in the order in which they were added. Cheap to clone.
pub struct Registry<C> {
    entries: Arc<Vec<Entry<C>>>,
    positions: Arc<HashMap<String, usize>>,
}

struct Entry<C> {
    action: Arc<Action<C>>,
    state: State,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    On,
    Off,
    Excluded,
}

impl<C> Registry<C> {
    /// Adds an action. A malformed declaration and a name that is taken are errors.
    pub fn add(&mut self, action: Action<C>) -> Result<(), Failure> {
        let spec = action.spec();
        spec.check()?;
        if self.contains(&spec.name) {
            return Err(
                Code::Invalid.because(format!("two actions are named {}; rename or remove one", spec.name))
            );
        }
        let state = if spec.opt_in { State::Off } else { State::On };
        Arc::make_mut(&mut self.positions).insert(spec.name.clone(), self.entries.len());
        Arc::make_mut(&mut self.entries).push(Entry { action: Arc::new(action), state });
        Ok(())
    }

    /// Takes actions out, which frees their names.
    pub fn remove(&mut self, names: &[String]) {
        Arc::make_mut(&mut self.entries).retain(|entry| !names.contains(&entry.action.spec().name));
        let names = self.entries.iter().map(|entry| entry.action.spec().name.clone());
        self.positions = Arc::new(names.zip(0..).collect());
    }

    /// Whether the name is taken, even by an action that is off or excluded.
    pub fn contains(&self, name: &str) -> bool {
        self.positions.contains_key(name)
    }

    /// Turns on an action that is off by default. An excluded one stays out.
    pub fn enable(&mut self, name: &str) -> Result<(), Failure> {
        let state = self.state(name)?;
        if *state == State::Off {
            *state = State::On;
        }
        Ok(())
    }

    /// Leaves an action out of every view, and refuses to run it.
    pub fn exclude(&mut self, name: &str) -> Result<(), Failure> {
        *self.state(name)? = State::Excluded;
        Ok(())
    }

    fn state(&mut self, name: &str) -> Result<&mut State, Failure> {
        let names = self.entries.iter().map(|entry| entry.action.spec().name.as_str());
        let position = *self.positions.get(name).ok_or_else(|| unknown(name, names))?;
        Ok(&mut Arc::make_mut(&mut self.entries)[position].state)
    }

    /// The action to run for `name`.
    pub fn get(&self, name: &str) -> Result<&Arc<Action<C>>, Failure> {
        let Some(entry) = self.positions.get(name).map(|&position| &self.entries[position]) else {
            return Err(unknown(name, self.specs().map(|spec| spec.name.as_str())));
        };
        let why = match entry.state {
            State::On => return Ok(&entry.action),
            State::Off => format!("{name} is off; the operator can turn it on with --enable {name}"),
            State::Excluded => format!("{name} was excluded by the operator"),
        };
        Err(Code::UnknownAction.because(why))
    }

    /// Every action that is on, whatever the page.
    pub fn specs(&self) -> impl Iterator<Item = &ActionSpec> {
        self.entries.iter().filter(|entry| entry.state == State::On).map(|entry| entry.action.spec())
    }

    /// The actions that can run on the page at `url`: the general ones, and that page's own.
    pub fn offered(&self, url: Option<&Url>) -> impl Iterator<Item = &ActionSpec> {
        self.specs().filter(move |spec| spec.is_offered_at(url))
    }

    /// The page-specific actions of the page at `url`.
    pub fn page_actions(&self, url: &Url) -> impl Iterator<Item = &ActionSpec> {
        self.listed(Some(url))
    }

    /// Without a URL the general actions; with one, that page's own.
    pub fn listed(&self, url: Option<&Url>) -> impl Iterator<Item = &ActionSpec> {
        self.offered(url).filter(move |spec| spec.is_page_specific() == url.is_some())
    }

    /// The prompt text of the [`listed`](Self::listed) actions, one line each.
    pub fn prompt(&self, url: Option<&Url>) -> String {
        self.listed(url).map(ActionSpec::prompt_line).collect::<Vec<_>>().join("\n")
    }

    /// The actions whose name, description or sites hold words of `query`, best first.
    /// An empty query gives all the page-specific ones.
    pub fn find(&self, query: &str) -> Vec<&ActionSpec> {
        let query = query.to_lowercase();
        let mut words: Vec<&str> =
            query.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        if words.is_empty() {
            return self.specs().filter(|spec| spec.is_page_specific()).collect();
        }
        // "a" and "to" are inside almost every description.
        if words.iter().any(|word| word.len() > 2) {
            words.retain(|word| word.len() > 2);
        }
        let score = |spec: &ActionSpec| -> usize {
            let about = format!("{} {}", spec.description, spec.sites()).to_lowercase();
            // Long words say more than short ones, and a plural finds its singular.
            let stems =
                words.iter().map(|word| word.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(word));
            stems
                .map(|stem| {
                    stem.len()
                        * (2 * usize::from(spec.name.contains(stem)) + usize::from(about.contains(stem)))
                })
                .sum()
        };
        let mut found: Vec<_> =
            self.specs().map(|spec| (score(spec), spec)).filter(|(score, _)| *score > 0).collect();
        found.sort_by_key(|(score, spec)| (std::cmp::Reverse(*score), !spec.is_page_specific()));
        found.into_iter().map(|(_, spec)| spec).collect()
    }
}

fn unknown<'a>(name: &str, names: impl Iterator<Item = &'a str>) -> Failure {
    let hint = did_you_mean(name, names).unwrap_or_else(|| "`tabwright actions` lists them".to_owned());
    Code::UnknownAction.because(format!("no action is named {}; {hint}", quoted(name)))
}

impl<C> Default for Registry<C> {
    fn default() -> Self {
        Self { entries: Arc::default(), positions: Arc::default() }
    }
}

impl<C> Clone for Registry<C> {
    fn clone(&self) -> Self {
        Self { entries: Arc::clone(&self.entries), positions: Arc::clone(&self.positions) }
    }
}

impl<C> Clone for Entry<C> {
    fn clone(&self) -> Self {
        Self { action: Arc::clone(&self.action), state: self.state }
    }
}
