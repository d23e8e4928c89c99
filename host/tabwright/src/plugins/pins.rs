//! Changes the `[plugins.NAME]` tables of a config file, and leaves the rest of it as it was written.

use std::path::Path;

use tabwright_registry::{Code, Failure};
use toml_edit::{DocumentMut, Item, Table, value};

use super::Installation;
use crate::{Config, atomic, config, text};

/// Replaces or removes one installation. `change` is given the one in the file now, under a lock.
pub(crate) fn edit(
    file: &Path,
    name: &str,
    change: impl FnOnce(Option<Installation>) -> Result<Option<Installation>, Failure>,
) -> Result<(), Failure> {
    let _lock = atomic::lock_beside(file)?;
    let source = if file.exists() { text::read(file)? } else { String::new() };
    let changed = change(Config::parse(&source, file.to_owned())?.plugins.remove(name))?;
    let invalid =
        |error: &dyn std::fmt::Display| Code::Invalid.because(error.to_string()).about(file.display());
    let mut document: DocumentMut = source.parse().map_err(|error| invalid(&error))?;
    document.entry("version").or_insert(value(config::VERSION));

    let plugins = as_table(document.entry("plugins").or_insert(Item::None));
    plugins.set_implicit(true);
    match changed {
        None => drop(plugins.remove(name)),
        Some(installation) => {
            let fields = toml_edit::ser::to_document(&installation)
                .map_err(|error| invalid(&format!("a setting cannot be written as TOML: {error}")))?;
            let table = as_table(plugins.entry(name).or_insert(Item::None));
            table.retain(|key, _| fields.contains_key(key));
            for (key, field) in fields.iter() {
                match table.get_mut(key) {
                    Some(old) if is_same(old, field) => {}
                    Some(old) if old.is_value() => *old = field.clone(),
                    _ => drop(table.insert(key, field.clone())),
                }
            }
        }
    }
    // The editor writes LF alone, which would show as a change to every line.
    let line_end = if source.contains("\r\n") { "\r\n" } else { "\n" };
    atomic::write(file, document.to_string().replace("\r\n", "\n").replace('\n', line_end).as_bytes())
}

fn as_table(item: &mut Item) -> &mut Table {
    match item {
        Item::Table(table) => table,
        other => {
            *other = Item::Table(std::mem::take(other).into_table().unwrap_or_default());
            as_table(other)
        }
    }
}

/// A value that stays the same keeps its layout and its comments.
fn is_same(old: &Item, new: &Item) -> bool {
    let meaning = |item: &Item| {
        toml::from_str::<toml::Table>(&format!("key = {}", item.clone().into_value().ok()?)).ok()
    };
    meaning(old).is_some_and(|old| Some(old) == meaning(new))
}
