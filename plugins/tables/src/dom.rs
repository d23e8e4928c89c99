//! The displayed part of the host's HTML, as a tree.
//!
//! The host serialises the live DOM with every tag closed. An HTML parser would "repair" what
//! scripts built, such as custom elements as rows, so the tree is rebuilt from the tokens as is.

use html5gum::{DefaultEmitter, Token, Tokenizer};

const VOID: &[&str] =
    &["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"];
const UNSEEN: &[&str] = &["script", "style", "template", "noscript", "desc"];
/// A soft hyphen and a zero-width space, which only say where a line may break.
const BREAK_HINTS: [char; 2] = ['\u{ad}', '\u{200b}'];
const INLINE: &[&str] = &[
    "a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em", "font", "i", "ins",
    "kbd", "label", "mark", "nobr", "q", "s", "samp", "slot", "small", "span", "strong", "sub", "time", "tt",
    "u", "var", "wbr",
];

#[derive(Default)]
pub struct Element {
    pub tag: String,
    attributes: Vec<(String, String)>,
    nodes: Vec<Node>,
}

enum Node {
    Element(Element),
    Text(String),
}

impl Element {
    /// A nameless element around everything in `html`.
    pub fn parse(html: &str) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let mut emitter = DefaultEmitter::default();
        emitter.naively_switch_states(true);
        let (mut open, mut current) = (Vec::new(), Self::default());
        for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
            match token {
                Token::StartTag(tag) => {
                    let attributes =
                        tag.attributes.iter().map(|(name, value)| (text(name), text(value))).collect();
                    let element = Self { tag: text(&tag.name), attributes, nodes: Vec::new() };
                    if tag.self_closing || VOID.contains(&element.tag.as_str()) {
                        current.adopt(element);
                    } else {
                        open.push(std::mem::replace(&mut current, element));
                    }
                }
                Token::EndTag(tag) if *tag.name == current.tag.as_bytes() => {
                    let closed = std::mem::replace(&mut current, open.pop().unwrap_or_default());
                    current.adopt(closed);
                }
                Token::String(content) => current.nodes.push(Node::Text(text(&content))),
                _ => {}
            }
        }
        current
    }

    fn adopt(&mut self, mut child: Self) {
        match child.attribute("hidden").filter(|_| child.tag != "option") {
            // An icon's title is its label.
            _ if child.tag == "title" => return self.attributes.push(("title".into(), child.text())),
            _ if UNSEEN.contains(&child.tag.as_str()) => return,
            // It shows no text, but a cell still fills its slot.
            Some("invisible") => child.nodes.retain(|node| matches!(node, Node::Element(_))),
            Some(_) => return,
            None => {}
        }
        self.nodes.push(Node::Element(child));
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// The first of these attributes that starts with a number, as browsers read `colspan="2;"`.
    pub fn number(&self, names: &[&str]) -> Option<usize> {
        let digits = |name| self.attribute(name)?.trim().split(|c: char| !c.is_ascii_digit()).next();
        names.iter().find_map(|name| digits(name)?.parse().ok())
    }

    pub fn role(&self) -> &str {
        self.attribute("role").and_then(|roles| roles.split_whitespace().next()).unwrap_or_default()
    }

    pub fn children(&self) -> impl Iterator<Item = &Self> {
        self.nodes.iter().filter_map(|node| match node {
            Node::Element(element) => Some(element),
            Node::Text(_) => None,
        })
    }

    /// The first element inside this one for which `read` has an answer.
    pub fn search<'a, T>(&'a self, read: fn(&'a Self) -> Option<T>) -> Option<T> {
        self.children().find_map(|child| read(child).or_else(|| child.search(read)))
    }

    /// What a reader sees, with a line break for each `<br>`. With no text, what an icon or a
    /// checkbox stands for.
    pub fn text(&self) -> String {
        let mut raw = String::new();
        self.write_text(&mut raw);
        let lines = raw.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
        let lines: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
        if lines.is_empty() {
            return self.search(Self::symbol).or_else(|| self.symbol()).unwrap_or_default().into();
        }
        lines.join("\n")
    }

    fn write_text(&self, out: &mut String) {
        for node in &self.nodes {
            match node {
                Node::Text(text) => out.push_str(&text.replace('\n', " ").replace(BREAK_HINTS, "")),
                Node::Element(child) if child.tag == "br" => out.push('\n'),
                Node::Element(child) if child.tag == "sup" => child.write_raised(out),
                Node::Element(child) if child.is_inline() => child.write_text(out),
                Node::Element(child) => {
                    out.push(' ');
                    child.write_value(out);
                    out.push(' ');
                }
            }
        }
    }

    /// The host puts spaces around those that a style has made blocks.
    fn is_inline(&self) -> bool {
        INLINE.contains(&self.tag.as_str()) || self.tag.contains('-')
    }

    /// Keeps an exponent or a footnote's number from passing for more digits.
    fn write_raised(&self, out: &mut String) {
        let mut raised = String::new();
        self.write_text(&mut raised);
        let is_number = raised.trim_start_matches(['-', '−', '+']).starts_with(|c: char| c.is_ascii_digit());
        if is_number && out.ends_with(|c: char| c.is_ascii_digit()) {
            out.push('^');
        }
        out.push_str(&raised);
    }

    fn write_value(&self, out: &mut String) {
        match (self.tag.as_str(), self.attribute("type")) {
            ("input", Some("checkbox" | "radio" | "hidden" | "password")) => {}
            ("input" | "progress" | "meter", _) => out.push_str(self.attribute("value").unwrap_or_default()),
            ("math", _) => out.push_str(self.attribute("alttext").unwrap_or_default()),
            ("select", _) => {
                let selected = self.search(|option| option.attribute("selected").map(|_| option));
                let shown =
                    selected.or_else(|| self.search(|option| (option.tag == "option").then_some(option)));
                shown.into_iter().for_each(|option| option.write_text(out));
            }
            _ => self.write_text(out),
        }
    }

    fn symbol(&self) -> Option<&str> {
        if matches!(self.attribute("type"), Some("checkbox" | "radio")) {
            return Some(if self.attribute("checked").is_some() { "true" } else { "false" });
        }
        let names = ["aria-checked", "alt", "aria-label", "title"];
        names.iter().filter_map(|name| self.attribute(name)).find(|label| !label.is_empty())
    }
}
