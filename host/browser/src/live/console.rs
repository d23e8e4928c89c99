//! Each tab's recent console messages, uncaught errors and failed requests.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::{Live, State};
use crate::cdp::Notice;

const KEPT_LINES: usize = 50;
const LONGEST_LINE: usize = 400;

#[derive(Deserialize)]
struct Called {
    r#type: String,
    args: Vec<Printed>,
}

/// A JavaScript value, as far as the protocol describes it unasked.
#[derive(Deserialize)]
struct Printed {
    name: Option<String>,
    value: Option<Value>,
    description: Option<String>,
    subtype: Option<String>,
    preview: Option<Preview>,
}

#[derive(Deserialize)]
struct Preview {
    properties: Vec<Printed>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Thrown {
    exception_details: Exception,
}

#[derive(Deserialize)]
struct Exception {
    text: String,
    exception: Option<Printed>,
}

#[derive(Deserialize)]
struct Logged {
    entry: Entry,
}

#[derive(Deserialize)]
struct Entry {
    level: String,
    text: String,
    #[serde(default)]
    url: String,
}

impl Printed {
    fn text(self) -> String {
        let text = match (self.value, self.preview.filter(|_| self.subtype.as_deref() != Some("error"))) {
            (Some(Value::String(text)), _) => text,
            (Some(value), _) => value.to_string(),
            (None, Some(preview)) => format!("{{{}}}", join(preview.properties, ", ")),
            (None, None) => self.description.or(self.subtype).unwrap_or_else(|| "undefined".into()),
        };
        self.name.map(|name| name + ": ").unwrap_or_default() + &text
    }
}

fn join(values: Vec<Printed>, separator: &str) -> String {
    values.into_iter().map(Printed::text).collect::<Vec<_>>().join(separator)
}

impl Live {
    pub(super) fn on_console_event(self: &Arc<Self>, state: &mut State, notice: &Notice) -> Option<()> {
        let line = match notice.method {
            "Runtime.consoleAPICalled" => {
                notice.read().map(|Called { r#type, args }| format!("[{type}] {}", join(args, " ")))?
            }
            "Runtime.exceptionThrown" => {
                let Exception { text, exception } = notice.read::<Thrown>()?.exception_details;
                format!("[error] {text} {}", exception.map(Printed::text).unwrap_or_default())
            }
            "Log.entryAdded" => {
                let Entry { level, text, url } = notice.read::<Logged>()?.entry;
                let is_noise = level == "verbose" || url.ends_with("/favicon.ico");
                (!is_noise).then(|| format!("[{level}] {text} {url}"))?
            }
            _ => return None,
        };
        let line = self.session.redact(line);
        let line: String = line
            .trim()
            .chars()
            .take(LONGEST_LINE)
            .map(|each| if each.is_control() { ' ' } else { each })
            .collect();
        let console = &mut state.tab_on(&notice.channel)?.console;
        match console.back_mut() {
            Some((last, count)) if *last == line => *count += 1,
            _ => console.push_back((line, 1)),
        }
        // A page that logs in a loop must not push its errors out.
        if console.len() > KEPT_LINES {
            let older =
                console.iter().take(KEPT_LINES / 2).position(|(line, _)| !line.starts_with("[error]"));
            console.remove(older.unwrap_or(0));
        }
        Some(())
    }
}
