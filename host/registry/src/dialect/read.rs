//! Reads any JSON Schema, from draft 4 on, into a [`Shape`] of bounded size.

use serde_json::{Map, Value};

use super::shape::{Field, Kind, Others, Record, Shape};
use crate::schema::resolve;

/// Levels of objects and arrays. OpenAI takes ten, and a model's whole output uses three more.
const MAX_DEPTH: usize = 6;
/// Levels of schemas within schemas, references and combinators included.
const MAX_NESTING: usize = 48;
/// About how many characters inlining may produce. A few references can multiply without end.
const BUDGET: usize = 100_000;
const NODE_COST: usize = 40;

const BOUNDS: [&str; 12] = [
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
    "minLength",
    "maxLength",
    "pattern",
    "format",
    "minItems",
    "maxItems",
    "uniqueItems",
];

type Node = Map<String, Value>;

pub fn read(schema: &Value) -> Shape {
    Reader { root: schema, open: Vec::new(), budget: BUDGET }.shape(schema, 0)
}

struct Reader<'a> {
    root: &'a Value,
    /// The schemas being read, outermost first. To meet one again is recursion.
    open: Vec<&'a Node>,
    budget: usize,
}

impl<'a> Reader<'a> {
    fn shape(&mut self, schema: &'a Value, depth: usize) -> Shape {
        let node = match schema {
            Value::Object(node) => node,
            Value::Bool(false) => return Kind::Nothing.into(),
            _ => return Kind::Any.into(),
        };
        if self.open.iter().any(|open| std::ptr::eq(*open, node)) {
            return outline(node).noting("Nested: the same form as the one around it.");
        }
        if self.budget == 0 || self.open.len() == MAX_NESTING {
            return outline(node);
        }
        self.open.push(node);
        let mut shape = self.own(node, depth);
        let referred = node.get("$ref").and_then(Value::as_str).and_then(|to| resolve(self.root, to));
        for part in referred.into_iter().chain(list(node, "allOf")) {
            shape = shape.and(self.shape(part, depth));
        }
        for branches in [list(node, "anyOf"), list(node, "oneOf")] {
            if !branches.is_empty() {
                shape = shape.and(Shape::either(branches.iter().map(|branch| self.shape(branch, depth))));
            }
        }
        self.open.pop();
        shape
    }

    /// What the node says by itself, without its references and combinators.
    fn own(&mut self, node: &'a Node, depth: usize) -> Shape {
        let description = node.get("description").and_then(Value::as_str).unwrap_or_default().to_owned();
        let bounds: Node = BOUNDS
            .iter()
            .filter_map(|&key| Some((key.to_owned(), node.get(key)?.clone())))
            // Draft 4 spells exclusive bounds as flags, which later drafts refuse.
            .filter(|(key, value)| !(key.starts_with("exclusive") && value.is_boolean()))
            .collect();
        let copied = ["enum", "const", "default", "required"].iter().filter_map(|&key| node.get(key));
        let copied: usize = copied.chain(bounds.values()).map(|value| value.to_string().len()).sum();
        self.spend(NODE_COST + description.len() + copied);

        let values = node.get("const").map_or(list(node, "enum"), std::slice::from_ref);
        let mut shape = if values.is_empty() {
            Shape::either(types(node).into_iter().map(|name| self.typed(name, node, depth)))
        } else {
            let choices: Vec<Value> = values.iter().filter(|value| !value.is_null()).cloned().collect();
            let nullable = choices.len() < values.len();
            Shape {
                nullable,
                ..if choices.is_empty() { Kind::Nothing } else { Kind::Choice(choices) }.into()
            }
        };
        shape.nullable |= node.get("nullable") == Some(&Value::Bool(true));
        let notes = std::mem::replace(&mut shape.description, description);
        let default = node.get("default").filter(|value| !value.is_null()).cloned();
        Shape { default, bounds, ..shape.noting(&notes) }
    }

    fn typed(&mut self, name: &str, node: &'a Node, depth: usize) -> Shape {
        match name {
            "object" if depth < MAX_DEPTH => Kind::Record(self.record(node, depth + 1)).into(),
            "array" if depth < MAX_DEPTH => self.array(node, depth + 1),
            _ => bare(name),
        }
    }

    fn record(&mut self, node: &'a Node, depth: usize) -> Record {
        let required: Vec<&str> = list(node, "required").iter().filter_map(Value::as_str).collect();
        let mut fields = Vec::new();
        for (name, schema) in node.get("properties").and_then(Value::as_object).into_iter().flatten() {
            self.spend(NODE_COST + name.len());
            let shape = self.shape(schema, depth);
            fields.push(Field { name: name.clone(), shape, required: required.contains(&name.as_str()) });
        }
        for name in required {
            if !fields.iter().any(|field| field.name == name) {
                fields.push(Field { name: name.to_owned(), shape: Kind::Any.into(), required: true });
            }
        }
        let patterned = node.get("patternProperties").and_then(Value::as_object);
        let mut others: Vec<&Value> = patterned.into_iter().flat_map(Map::values).collect();
        others.extend(node.get("additionalProperties"));
        let others = match others.as_slice() {
            [] => Others::Unsaid,
            [Value::Bool(false)] => Others::Refused,
            _ => Others::Allowed(Box::new(Shape::either(others.iter().map(|one| self.shape(one, depth))))),
        };
        Record { fields, others }
    }

    /// No provider takes tuples, so one becomes a list whose description gives the order.
    fn array(&mut self, node: &'a Node, depth: usize) -> Shape {
        let (leading, rest) = match node.get("items") {
            Some(Value::Array(leading)) => (leading.as_slice(), node.get("additionalItems")),
            rest => (list(node, "prefixItems"), rest),
        };
        if leading.is_empty() {
            let item = rest.map_or_else(|| Kind::Any.into(), |rest| self.shape(rest, depth));
            return Kind::List(Box::new(item)).into();
        }
        let mut members: Vec<Shape> = leading.iter().map(|member| self.shape(member, depth)).collect();
        let order: Vec<&str> = members.iter().map(type_word).collect();
        let note = format!("In order: {}.", order.join(", "));
        members.extend(rest.map(|rest| self.shape(rest, depth)));
        Shape::from(Kind::List(Box::new(Shape::either(members)))).noting(&note)
    }

    fn spend(&mut self, cost: usize) {
        self.budget = self.budget.saturating_sub(cost);
    }
}

fn list<'a>(node: &'a Node, key: &str) -> &'a [Value] {
    node.get(key).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

/// The types that a node names, or the one that its keywords imply.
fn types(node: &Node) -> Vec<&str> {
    let has = |keys: &[&str]| keys.iter().any(|&key| node.contains_key(key));
    match node.get("type") {
        Some(Value::String(name)) => vec![name],
        Some(Value::Array(names)) => {
            let known = ["string", "integer", "number", "boolean", "array", "object", "null"];
            known.into_iter().filter(|known| names.iter().any(|name| name == known)).collect()
        }
        _ if has(&["properties", "required", "additionalProperties", "patternProperties"]) => vec!["object"],
        _ if has(&["items", "prefixItems"]) => vec!["array"],
        _ => vec!["any"],
    }
}

/// A node's type with nothing of what is inside it.
fn outline(node: &Node) -> Shape {
    let branches = list(node, "anyOf").iter().chain(list(node, "oneOf")).filter_map(Value::as_object);
    let names: Vec<&str> = branches.flat_map(types).collect();
    Shape::either(if names.is_empty() { types(node) } else { names }.into_iter().map(bare))
}

fn bare(name: &str) -> Shape {
    let any = || Box::new(Shape::from(Kind::Any));
    match name {
        "null" => Shape { nullable: true, ..Kind::Nothing.into() },
        "object" => Kind::Record(Record { fields: Vec::new(), others: Others::Allowed(any()) }).into(),
        "array" => Kind::List(any()).into(),
        _ => {
            let scalar = ["string", "integer", "number", "boolean"].into_iter().find(|&known| known == name);
            scalar.map_or(Kind::Any, Kind::Scalar).into()
        }
    }
}

fn type_word(shape: &Shape) -> &'static str {
    match shape.kind {
        Kind::Scalar(name) => name,
        Kind::List(_) => "array",
        Kind::Record(_) => "object",
        _ => "value",
    }
}
