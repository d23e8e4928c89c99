//! Typing into a field, and checking that it took.

use serde::Deserialize;
use serde_json::json;
use tabwright_registry::{Code, Secrets, Sink, quoted_whole};

use super::fields::{Field, Kind};
use super::keyboard::Stroke;
use super::resolve::Node;
use super::settle::unless_outcome;
use super::turn::Turn;
use super::{Driver, Effects};
use crate::keys::Chord;
use crate::{Ability, Result, Target};

/// Of a longer text only the end is typed key by key, which is enough for what listens to keys.
const MOST_KEYS: usize = 100;

/// How to type.
#[derive(Clone, Copy, Debug)]
pub struct Fill {
    /// Replace what the field holds, as is the default, or add to it.
    pub clear: bool,
    /// Press Enter afterwards.
    pub submit: bool,
}

impl Default for Fill {
    fn default() -> Self {
        Self { clear: true, submit: false }
    }
}

/// How a value gets into a field.
pub(super) enum Way {
    Type(String, Prepared),
    /// It is set, and these keys tell the page.
    Nudge(Vec<String>),
    Slide,
    /// It takes no text.
    Other,
}

#[derive(Deserialize)]
pub(super) struct Prepared {
    id: u32,
    stepwise: bool,
    /// What to say if the text, which is over the field's limit, does get cut.
    too_long: Option<String>,
    /// Whether the text goes in with one event, whose arrival the page script can wait for.
    at_once: bool,
    filled: bool,
    editor: bool,
    /// Whether it is a code editor.
    code: bool,
}

impl Prepared {
    fn strokes_for(&self, text: &str) -> Vec<Stroke> {
        let is_long = text.chars().nth(MOST_KEYS).is_some();
        // An editor that listens to keys has its own idea of a line, which only a key can give it.
        let lines: Vec<&str> =
            if self.editor && self.stepwise { text.split('\n').collect() } else { vec![text] };
        let mut strokes = Vec::new();
        for (index, line) in lines.into_iter().enumerate() {
            let line = line.strip_suffix('\r').unwrap_or(line);
            let last = line.char_indices().next_back().map_or(0, |(last, _)| last);
            let (whole, keyed) = line.split_at(match (self.stepwise, is_long) {
                (false, _) => line.len(),
                (true, true) => last,
                (true, false) => 0,
            });
            strokes.extend((index > 0).then(|| Stroke::Key(Chord::line_break())));
            strokes.extend((!whole.is_empty()).then(|| Stroke::Text(whole.to_owned())));
            strokes.extend(Stroke::each_of(keyed));
        }
        strokes
    }
}

/// A text, and the field that is ready for it.
struct Entry {
    node: Node,
    text: String,
    prepared: Prepared,
    clear: bool,
    is_secret: bool,
}

#[derive(Deserialize)]
struct ReadBack {
    same: bool,
    content: Option<String>,
    focused: bool,
    cut: bool,
    ignored: bool,
}

impl Driver {
    /// Types text into a field. `<secret>name</secret>` in it stands for that secret.
    pub async fn fill(&self, target: &Target, text: &str, fill: Fill) -> Result<Effects> {
        self.run(Ability::Input, |turn| async move {
            let field = turn.fill(target, text, fill.clear).await?;
            if fill.submit && turn.obstacle(&turn.live.state()).is_none() {
                turn.strike(&field.node.document, vec![Stroke::key("Enter")], false).await?;
                turn.quiet(&field.node.document).await?;
            }
            turn.finish(Some(field.name)).await
        })
        .await
    }
}

impl Turn {
    pub async fn fill(&self, target: &Target, written: &str, clear: bool) -> Result<Field> {
        let (field, way) = self.approach(target, written, clear, false).await?;
        self.put(field, way, written, clear).await
    }

    /// Waits for a field and gets it ready. With `may_choose`, a read-only text field counts as a dropdown.
    pub async fn approach(
        &self,
        target: &Target,
        written: &str,
        clear: bool,
        may_choose: bool,
    ) -> Result<(Field, Way)> {
        let secrets = Secrets::names_in(written);
        secrets.iter().try_for_each(|name| self.scope().require_secret(name))?;
        let is_secret = !secrets.is_empty();
        let get_ready = |_| async {
            // A secret is not sent before we know what kind of field asks for it.
            let typing = (!is_secret).then(|| json!({ "text": written, "clear": clear }));
            let mut field = self.inspect(target, json!({ "typing": typing })).await?;
            let way = match (field.traits.kind, field.traits.prepared.take()) {
                (_, Some(prepared)) => Way::Type(written.to_owned(), prepared),
                (Kind::Text, _) if !(may_choose && field.traits.choices_only) => {
                    let text = if is_secret { self.expand(written, &field)? } else { written.to_owned() };
                    let request = json!({ "text": text, "clear": clear, "secret": is_secret });
                    Way::Type(text, self.on(&field.node, "prepare", request).await?)
                }
                (Kind::Picker, _) if !is_secret => {
                    Way::Nudge(self.on(&field.node, "setPicker", json!({ "text": written })).await?)
                }
                (Kind::Slider, _) if !is_secret => Way::Slide,
                _ => Way::Other,
            };
            Ok((field, way))
        };
        self.retry(|code| target.may_yet_work(code), get_ready).await
    }

    pub async fn put(&self, field: Field, way: Way, written: &str, clear: bool) -> Result<Field> {
        match way {
            Way::Type(text, prepared) => {
                let is_secret = !Secrets::names_in(written).is_empty();
                let entry = Entry { node: field.node.other(prepared.id), text, prepared, clear, is_secret };
                if let Some(read) = self.type_and_read(&entry).await? {
                    self.judge(&entry, &field.name, read).await?;
                }
            }
            Way::Nudge(keys) => self.nudge(&field, &keys, written).await?,
            Way::Slide => self.slide(&field, written).await?,
            Way::Other => {
                let instead = match field.traits.kind {
                    Kind::Select | Kind::Menu => "use select_dropdown",
                    Kind::File => "use upload_file",
                    _ => "click it, or aim at a text field",
                };
                return Err(Code::Rejected.because(format!("{} does not take text; {instead}", field.name)));
            }
        }
        Ok(field)
    }

    fn expand(&self, written: &str, field: &Field) -> Result<String> {
        let opaque =
            || Code::Denied.because("a secret goes only to its own origins, and this frame has none");
        let sink = if field.traits.password { Sink::PasswordField } else { Sink::Field };
        self.live.session.options.secrets.expand(
            written,
            field.node.document.origin().ok_or_else(opaque)?,
            sink,
        )
    }

    async fn type_into(&self, entry: &Entry) -> Result<()> {
        let &Entry { ref node, ref text, ref prepared, clear, is_secret } = entry;
        let document = &node.document;
        let keeps_selection = prepared.editor || prepared.code;
        let empties = clear && prepared.filled && (keeps_selection || prepared.stepwise || text.is_empty());
        // Editors keep a selection of their own, and masks move the caret after the focus.
        let first = match (empties, prepared.code) {
            (true, _) => vec![Stroke::Key(Chord::select_all()), Stroke::key("Backspace")],
            (false, true) => vec![Stroke::Key(Chord::select_all()), Stroke::key("ArrowRight")],
            (false, false) => Vec::new(),
        };
        if keeps_selection {
            self.quiet(document).await?;
        }
        self.strike(document, first, is_secret).await?;
        if keeps_selection {
            self.quiet(document).await?;
        }
        if empties && !text.is_empty() {
            unless_outcome(self.on::<()>(node, "refocus", json!({})).await)?;
        }
        let may_paste = prepared.code && !is_secret && !text.is_empty();
        if may_paste && unless_outcome(self.on(node, "paste", json!({ "text": text })).await)? != Some(false)
        {
            return Ok(());
        }
        let strokes = prepared.strokes_for(text);
        // Where the text spans several boxes, the page needs its turn after each key to move the focus.
        let mut rest = strokes.into_iter().peekable();
        while rest.peek().is_some() {
            let group = rest.by_ref().take(if prepared.too_long.is_some() { 1 } else { usize::MAX });
            self.strike(document, group.collect(), is_secret).await?;
            if rest.peek().is_some() {
                unless_outcome(self.call::<()>(document, "afterKey", json!({ "secret": is_secret })).await)?;
            }
        }
        Ok(())
    }

    /// Returns what the field then holds, if that is not the text.
    async fn type_and_read(&self, entry: &Entry) -> Result<Option<ReadBack>> {
        let Entry { node, text, prepared, clear, .. } = entry;
        let read_back = |on_arrival: bool| {
            let request = json!({ "id": node.id, "text": text, "clear": clear, "on_arrival": on_arrival });
            self.quiet_then::<ReadBack>(&node.document, "readBack", request)
        };
        // Asked ahead, the page answers a round trip sooner, or with nothing if the text is late.
        let ahead = async { if prepared.at_once { read_back(true).await } else { Ok(None) } };
        let read = match tokio::try_join!(biased; self.type_into(entry), ahead)? {
            ((), None) => read_back(false).await?,
            ((), read) => read,
        };
        Ok(read.filter(|read| !read.same))
    }

    async fn judge(&self, Entry { node, prepared, .. }: &Entry, name: &str, read: ReadBack) -> Result<()> {
        let refusal = match &prepared.too_long {
            _ if !read.focused => None,
            Some(too_long) if read.cut => Some(too_long.as_str()),
            _ => read.ignored.then_some("did not accept the text, and was left as it was"),
        };
        if let Some(refusal) = refusal {
            self.restore(node).await?;
            return Err(Code::Rejected.because(format!("{name} {refusal}")));
        }
        let moved = if read.focused { "" } else { " The page moved the focus on while the text was typed." };
        match read.content.map(|content| self.redact(content).chars().take(200).collect::<String>()) {
            Some(content) => self.note(format!(
                "The field now holds {}, which differs from what was typed.{moved}",
                quoted_whole(&content)
            )),
            None => self.note(format!("The field's content differs from what was typed.{moved}")),
        }
        Ok(())
    }

    /// Puts back what a field held before we typed into it.
    pub async fn restore(&self, node: &Node) -> Result<()> {
        self.on::<()>(node, "restore", json!({})).await?;
        self.quiet(&node.document).await.map(drop)
    }
}
