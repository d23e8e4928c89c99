//! A plugin in plain words, for an operator who has to decide.

use tabwright_registry::{Parameter, one_line, parameters};
use tabwright_sandbox::{ActionManifest, Manifest, Permission};

/// What a plugin offers and what it asks for.
pub(crate) fn summary(plugin: &Manifest) -> String {
    let mut lines =
        vec![format!("{} {}: {}", plugin.name, plugin.version, plugin.description), "\nActions:".into()];
    lines.extend(plugin.actions.iter().map(|action| format!("  {}", action_line(plugin, action))));
    let settings = plugin.settings_schema.as_ref().map(parameters).unwrap_or_default();
    if !settings.is_empty() {
        lines.push("\nSettings:".into());
        lines.extend(settings.iter().map(|setting| format!("  {}", setting_line(setting))));
    }
    // Last, so that no amount of the plugin's own text can scroll it away from the question.
    if plugin.permissions.is_empty() {
        lines.push("\nIt asks for no permission.".into());
    } else {
        lines.push("\nIt asks to:".into());
        lines.extend(plugin.permissions.iter().map(|asked| format!("  {}", permission_line(plugin, asked))));
    }
    lines.join("\n")
}

/// What differs between two versions, as the lines of a diff.
pub(crate) fn changes(old: &Manifest, new: &Manifest) -> String {
    let (before, after) = (facts(old), facts(new));
    let only_in = |sign: char, one: &[String], other: &[String]| {
        one.iter()
            .filter(|fact| !other.contains(fact))
            .map(|fact| format!("{sign} {fact}"))
            .collect::<Vec<_>>()
    };
    let requests = |plugin: &Manifest| -> Vec<_> {
        plugin.permissions.iter().map(|asked| format!("asks to {}", permission_line(plugin, asked))).collect()
    };
    let (asked, asks) = (requests(old), requests(new));
    let lines = [
        only_in('-', &before, &after),
        only_in('+', &after, &before),
        only_in('-', &asked, &asks),
        only_in('+', &asks, &asked),
    ];
    match lines.concat() {
        lines if lines.is_empty() => "Its code changed, but not its permissions or its texts.".to_owned(),
        lines => lines.join("\n"),
    }
}

/// Every text that a model is shown, since a changed one can carry new instructions.
fn facts(plugin: &Manifest) -> Vec<String> {
    let mut facts = vec![format!("description: {}", plugin.description)];
    facts.extend(plugin.settings_schema.iter().map(|schema| format!("settings: {schema}")));
    for action in &plugin.actions {
        let name = format!("{}_{}", plugin.name, action.name);
        facts.push(format!("action {}", action_line(plugin, action)));
        facts.push(format!("parameters of {name}: {}", action.schema));
        facts.extend(action.output_schema.iter().map(|schema| format!("output of {name}: {schema}")));
        facts.extend(action.start_url.iter().map(|url| format!("start of {name}: {url}")));
    }
    facts
}

fn action_line(plugin: &Manifest, action: &ActionManifest) -> String {
    let names: Vec<_> = parameters(&action.schema).into_iter().map(|parameter| parameter.name).collect();
    let sites: Vec<_> = action.domains.iter().map(ToString::to_string).collect();
    let sites = if sites.is_empty() { String::new() } else { format!(" on {}", sites.join(", ")) };
    one_line(&format!("{}_{}({}){sites}: {}", plugin.name, action.name, names.join(", "), action.description))
}

fn setting_line(Parameter { name, kind, required, default, description }: &Parameter<'_>) -> String {
    let need = match default {
        Some(default) => format!("by default {default}"),
        None => if *required { "required" } else { "optional" }.to_owned(),
    };
    let about = description.map(|about| format!(": {about}")).unwrap_or_default();
    one_line(&format!("{name} ({kind}, {need}){about}"))
}

fn permission_line(plugin: &Manifest, permission: &Permission) -> String {
    let line = format!("{} ({permission})", permission.in_words());
    match permission.danger(&plugin.permissions) {
        Some(why) => format!("{line}. DANGEROUS: {why}; only --allow {} grants it", permission.quoted()),
        None => line,
    }
}
