//! A run's steps, saved so that `tabwright run` can replay them.
//!
//! A ref means nothing to another browser, or worse, another element. Each is saved as a target that
//! describes its element.

use std::path::PathBuf;

use serde_json::{Value, json};
use tabwright_browser::{Driver, Element, Target};
use tabwright_registry::Failure;

use crate::steps::{Step, browser_use};
use crate::{Session, atomic, text};

/// The parameters that name an element, besides those that end in `target` or `selector`.
const TARGET_KEYS: [&str; 4] = ["from", "to", "css_scope", "within"];
/// Attributes that tend to outlive a page's layout, best first.
const STEADY_ATTRIBUTES: [&str; 4] = ["data-testid", "id", "name", "href"];
const MOST_ALIKE: usize = 2_000;

/// A file of JSON Lines, which is whole after every step.
pub struct Recording {
    file: PathBuf,
    lines: String,
}

impl Recording {
    pub fn new(file: PathBuf) -> Self {
        Self { file: crate::config::absolute(&file), lines: String::new() }
    }

    pub(super) fn add(&mut self, step: &Value) -> Result<(), Failure> {
        self.lines += &(text::json_line(step)? + "\n");
        atomic::write(&self.file, self.lines.as_bytes())
    }
}

/// The step in its plain spelling, with no ref and no secret in it.
pub async fn lasting(session: &Session, step: &Value) -> Value {
    let (registry, host) = (session.registry(), session.host());
    let plain = || {
        let read = Step::read(step.clone(), &registry);
        let (name, params) = read.call(host.config()).ok()?;
        let action = registry.get(name).ok()?;
        let call = action.prepare(browser_use::params(action.spec(), params)).ok()?;
        Some(json!({ name: call.arguments() }))
    };
    let mut step = plain().unwrap_or_else(|| step.clone());
    let driver = session.driver();
    for slot in refs(&mut step) {
        // A replay that stops here is better than one that acts on another element.
        *slot = describe(&driver, slot)
            .await
            .unwrap_or_else(|| format!("text=no description was found for {slot}"));
    }
    host.secrets().redact_json(&mut step);
    step
}

fn refs(value: &mut Value) -> Vec<&mut String> {
    let is_ref = |text: &str| text.strip_prefix('e').is_some_and(|number| number.parse::<u64>().is_ok());
    let is_target =
        |key: &str| key.ends_with("target") || key.ends_with("selector") || TARGET_KEYS.contains(&key);
    match value {
        Value::Array(items) => items.iter_mut().flat_map(refs).collect(),
        Value::Object(members) => members
            .iter_mut()
            .flat_map(|(key, value)| match value {
                Value::String(text) => Vec::from_iter((is_target(key) && is_ref(text)).then_some(text)),
                inner => refs(inner),
            })
            .collect(),
        _ => Vec::new(),
    }
}

/// The first description that fits this element alone, or else the first that fits it, with its place.
async fn describe(driver: &Driver, reference: &str) -> Option<String> {
    let element = driver.find(&reference.parse().ok()?, None, 1).await.ok()?.elements.pop()?;
    let mut numbered = None;
    for description in descriptions(&element) {
        let Ok(target) = description.parse::<Target>() else { continue };
        let Ok(found) = driver.find(&target, None, MOST_ALIKE).await else { continue };
        let alike: Vec<_> =
            found.elements.iter().filter(|it| it.states.iter().any(|state| state == "visible")).collect();
        match alike.iter().position(|it| it.reference == element.reference) {
            Some(_) if alike.len() == 1 => return Some(description),
            Some(place) => _ = numbered.get_or_insert(format!("{description} >> nth={place}")),
            None if found.total == 1 && found.elements[0].reference == element.reference => {
                return Some(description);
            }
            None => {}
        }
    }
    numbered
}

fn descriptions(element: &Element) -> Vec<String> {
    let Element { tag, role, name, text, attributes, .. } = element;
    let mut all = Vec::new();
    if !name.is_empty() {
        all.push(format!("role={role}[name={}]", json!(name)));
    }
    for steady in STEADY_ATTRIBUTES {
        let values = attributes.iter().filter(|(name, _)| name == steady);
        all.extend(values.map(|(_, value)| format!("{tag}[{steady}={}]", json!(value))));
    }
    if (1..=80).contains(&text.len()) {
        all.push(format!("text={text}"));
    }
    all.push(tag.clone());
    all
}
