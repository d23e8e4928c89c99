//! The documentation that is made from code stays current. `UPDATE_DOCS=1` rewrites it.

use std::path::Path;

use tabwright::ActionSpec;
use tabwright::registry::parameters;

use crate::support::builder;

const MARKER: &str = "<!-- Generated from the registry: UPDATE_DOCS=1 cargo test --workspace reference -->\n";

fn doc(name: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs").join(name)
}

fn section(spec: &ActionSpec) -> String {
    let traits = [
        (spec.terminates_sequence, " Ends a list."),
        (spec.read_only, " No snapshot follows."),
        (spec.opt_in, " Off unless enabled."),
        (spec.agent_only, " Not listed over MCP."),
    ];
    let traits: String = traits.into_iter().filter_map(|(holds, text)| holds.then_some(text)).collect();
    let row = |parameter: &tabwright::registry::Parameter<'_>| {
        let default = parameter.default.map(|default| format!("`{default}`"));
        let default = if parameter.required { "required".into() } else { default.unwrap_or_default() };
        format!("| `{}` | `{}` | {default} |\n", parameter.name, parameter.kind.replace('|', "\\|"))
    };
    let rows: String = parameters(&spec.schema).iter().map(row).collect();
    let head = if rows.is_empty() { "" } else { "\n| Parameter | Type | Default |\n|---|---|---|\n" };
    format!("\n### {}\n\n{}{traits}\n{head}{rows}", spec.name, spec.description)
}

#[tokio::test]
async fn the_action_reference_is_current() {
    let (builder, _home) = builder(|config| config.enable.push("evaluate".into()));
    let sections: String = builder.build().await.unwrap().registry().specs().map(section).collect();
    let written = std::fs::read_to_string(doc("actions.md")).unwrap();
    let current = format!("{}{MARKER}{sections}", written.split_once(MARKER).unwrap().0);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(doc("actions.md"), current).unwrap();
    } else {
        assert!(written == current, "docs/actions.md is out of date: {MARKER}");
    }
}

#[test]
fn the_library_page_shows_the_example_that_compiles() {
    let (_, code) = include_str!("../../examples/headings.rs").split_once("\n\n").unwrap();
    assert!(std::fs::read_to_string(doc("library.md")).unwrap().contains(code));
}

#[test]
fn the_sample_configs_are_valid() {
    for name in ["configuration.md", "operating.md", "mcp.md"] {
        let page = std::fs::read_to_string(doc(name)).unwrap().replace("9f2c…", &"9f2c".repeat(16));
        let samples: Vec<_> =
            page.split("```toml\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
        let config = tabwright::Config::parse(&samples.concat(), "/config.toml".into()).unwrap();
        assert!(!samples.is_empty() && config.timeouts == tabwright::config::Timeouts::default(), "{name}");
    }
}
