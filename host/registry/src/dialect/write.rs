//! Writes a [`Shape`] in the subset of JSON Schema that one consumer takes.
//!
//! A rule that the subset lacks moves into the description. A value that it cannot spell at all is
//! asked for as JSON in a string, which the host reads back before it validates.

use serde_json::{Map, Value, json};

use super::Dialect;
use super::shape::{Field, Kind, Others, Record, Shape};
use crate::shortened;

/// OpenAI's limits on one schema are 5,000 properties and 1,000 enum values.
const MAX_FIELDS: usize = 4_000;
const MAX_CHOICES: usize = 1_000;
const MAX_CHOICES_EACH: usize = 250;
/// The longest piece of JSON that a description quotes.
const MAX_QUOTE: usize = 400;

const OPENAI_FORMATS: [&str; 9] =
    ["date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"];

pub struct Writer {
    dialect: Dialect,
    fields: usize,
    choices: usize,
}

impl Writer {
    pub fn new(dialect: Dialect) -> Self {
        Self { dialect, fields: 0, choices: 0 }
    }

    /// A root: always an object, with `properties` present.
    pub fn root(&mut self, shape: Shape) -> Value {
        let mut shape = shape.into_record();
        let Kind::Record(mut record) = std::mem::take(&mut shape.kind) else { return Value::Null };
        if self.dialect == Dialect::Anthropic {
            // One odd key at the root fails the whole request.
            for Field { name, shape: odd, required } in record.fields.extract_if(.., |f| !plain_key(&f.name))
            {
                let need = if required { "Also give" } else { "Also takes" };
                shape = shape.noting(&format!("{need} {}: {}.", json!(name), quote(&open(odd))));
                record.others = Others::Unsaid;
            }
        }
        let mut schema = self.object(record);
        schema.entry("properties").or_insert_with(|| json!({}));
        describe(&mut schema, shape.description);
        schema.into()
    }

    fn write(&mut self, mut shape: Shape) -> Value {
        let closed = self.dialect.is_closed();
        let (name, mut schema) = match std::mem::take(&mut shape.kind) {
            Kind::Any if closed => {
                let scalars = ["string", "number", "boolean"].map(|name| Kind::Scalar(name).into());
                return self.union(scalars.into(), shape);
            }
            Kind::Any => ("", Map::new()),
            Kind::Nothing if self.dialect == Dialect::Gemini => typed("string"),
            Kind::Nothing => typed("null"),
            Kind::Scalar(name) => typed(name),
            Kind::Union(branches) => return self.union(branches, shape),
            Kind::Choice(values) => match self.choice_type(&values) {
                Some(name) => {
                    let (name, mut schema) = typed(name);
                    schema.insert("enum".into(), values.into());
                    (name, schema)
                }
                None => {
                    let kinds = values.iter().map(|value| Kind::Scalar(scalar_type(value)).into());
                    let kind = Shape::either(kinds).kind;
                    return self.write(
                        Shape { kind, ..shape }.noting(&format!("One of {}.", quote(&values.into()))),
                    );
                }
            },
            Kind::List(item) if closed && item.kind == Kind::Any => {
                return self.as_text(Kind::List(item), shape);
            }
            Kind::List(item) => {
                let (name, mut schema) = typed("array");
                schema.insert("items".into(), self.write(*item));
                (name, schema)
            }
            Kind::Record(record) if closed && !self.can_spell(&record) => {
                return self.as_text(Kind::Record(record), shape);
            }
            Kind::Record(record) => ("object", self.object(record)),
        };
        for (key, value) in std::mem::take(&mut shape.bounds) {
            if !applies(&key, name) {
                continue;
            } else if self.takes(&key, &value) {
                schema.insert(key, value);
            } else {
                shape = shape.noting(&format!("{key}: {}.", quote(&value)));
            }
        }
        match shape.default.take() {
            Some(value) if closed => shape = shape.noting(&format!("Default: {}.", quote(&value))),
            Some(value) => drop(schema.insert("default".into(), value)),
            None => {}
        }
        if shape.nullable && self.dialect == Dialect::Gemini {
            schema.insert("nullable".into(), true.into());
        } else if shape.nullable && name != "null" {
            if let Some(kind) = schema.get_mut("type") {
                *kind = json!([name, "null"]);
            }
            if let Some(Value::Array(values)) = schema.get_mut("enum") {
                self.choices += 1;
                values.push(Value::Null);
            }
        }
        describe(&mut schema, shape.description);
        schema.into()
    }

    fn union(&mut self, mut branches: Vec<Shape>, mut shape: Shape) -> Value {
        if let Some(value) = shape.default.take() {
            shape = shape.noting(&format!("Default: {}.", quote(&value)));
        }
        for branch in &mut branches {
            branch.bounds.extend(shape.bounds.clone());
        }
        if let (Dialect::Gemini, Some(first)) = (self.dialect, branches.first_mut()) {
            // There `anyOf` must be the only key.
            first.nullable = shape.nullable;
            *first = std::mem::take(first).noting(&std::mem::take(&mut shape.description));
        } else if shape.nullable {
            branches.push(Kind::Nothing.into());
        }
        let mut schema = Map::new();
        schema.insert("anyOf".into(), branches.into_iter().map(|branch| self.write(branch)).collect());
        describe(&mut schema, shape.description);
        schema.into()
    }

    fn object(&mut self, record: Record) -> Map<String, Value> {
        let strict = self.dialect == Dialect::OpenAi;
        let (_, mut schema) = typed("object");
        let (mut properties, mut needed) = (Map::new(), Vec::new());
        self.fields += record.fields.len();
        for Field { name, mut shape, required } in record.fields {
            if shape.kind == Kind::Nothing && !shape.nullable {
                continue;
            }
            if !required {
                // The host reads `null` as "not given".
                shape.nullable = strict;
            }
            if required || strict {
                needed.push(name.clone());
            }
            properties.insert(name, self.write(shape));
        }
        if strict || !properties.is_empty() {
            schema.insert("properties".into(), properties.into());
        }
        if strict || !needed.is_empty() {
            schema.insert("required".into(), needed.into());
        }
        let others = match (self.dialect, record.others) {
            (Dialect::OpenAi, _) => false.into(),
            (Dialect::Gemini, _) | (_, Others::Unsaid) => return schema,
            (_, Others::Refused) => false.into(),
            (_, Others::Allowed(shape)) if shape.kind == Kind::Any => true.into(),
            (_, Others::Allowed(shape)) => self.write(*shape),
        };
        schema.insert("additionalProperties".into(), others);
        schema
    }

    fn as_text(&mut self, kind: Kind, shape: Shape) -> Value {
        let note = match &kind {
            Kind::Record(Record { fields, others: Others::Refused }) if fields.is_empty() => {
                "Give \"{}\".".into()
            }
            _ => format!("JSON in a string, of this schema: {}", quote(&open(kind.into()))),
        };
        self.write(Shape { kind: Kind::Scalar("string"), bounds: Map::new(), ..shape }.noting(&note))
    }

    /// Whether a dialect that has no maps can spell this record.
    fn can_spell(&self, record: &Record) -> bool {
        let named =
            record.fields.iter().any(|field| field.shape.kind != Kind::Nothing || field.shape.nullable);
        let empty = self.dialect == Dialect::OpenAi && record.others == Others::Refused;
        let is_map = matches!(&record.others, Others::Allowed(shape) if shape.kind != Kind::Any);
        (named || empty) && !is_map && self.fields + record.fields.len() <= MAX_FIELDS
    }

    /// The type under which `values` can be an `enum`, if this dialect has room for it.
    fn choice_type(&mut self, values: &[Value]) -> Option<&'static str> {
        let name = values.first().map(scalar_type)?;
        let uniform = values.iter().all(|v| scalar_type(v) == name && !v.is_array() && !v.is_object());
        let fits = values.len() <= MAX_CHOICES_EACH && self.choices + values.len() < MAX_CHOICES;
        let chosen = match self.dialect {
            Dialect::OpenAi => (uniform && fits).then_some(name),
            Dialect::Gemini => {
                values.iter().all(|v| v.as_str().is_some_and(|v| !v.is_empty())).then_some(name)
            }
            _ => Some(if uniform { name } else { "" }),
        };
        self.choices += chosen.map_or(0, |_| values.len());
        chosen
    }

    fn takes(&self, bound: &str, value: &Value) -> bool {
        let text = value.as_str().unwrap_or_default();
        match (self.dialect, bound) {
            (Dialect::JsonSchema | Dialect::Anthropic, _) => true,
            // Neither provider's engine has lookaround, which zod's patterns use.
            (_, "pattern") => !text.contains("(?") && !text.contains("\\p"),
            (Dialect::OpenAi, "format") => OPENAI_FORMATS.contains(&text),
            (Dialect::OpenAi, _) => !matches!(bound, "uniqueItems" | "minLength" | "maxLength"),
            (Dialect::Gemini, "format") => text == "date-time",
            (Dialect::Gemini, _) => bound.starts_with("min") || bound.starts_with("max"),
        }
    }
}

fn typed(name: &'static str) -> (&'static str, Map<String, Value>) {
    (name, (!name.is_empty()).then(|| ("type".to_owned(), name.into())).into_iter().collect())
}

fn describe(schema: &mut Map<String, Value>, description: String) {
    if !description.is_empty() {
        schema.insert("description".into(), description.into());
    }
}

/// Whether a bound means anything for a type. Generators put formats such as `uint32` on numbers.
fn applies(bound: &str, type_name: &str) -> bool {
    match bound {
        "minItems" | "maxItems" | "uniqueItems" => type_name == "array",
        "minLength" | "maxLength" | "pattern" | "format" => type_name == "string",
        _ => matches!(type_name, "integer" | "number"),
    }
}

fn scalar_type(value: &Value) -> &'static str {
    match value {
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "number",
        Value::Number(_) => "integer",
        _ => "string",
    }
}

fn plain_key(key: &str) -> bool {
    (1..=64).contains(&key.len()) && key.bytes().all(|b| b.is_ascii_alphanumeric() || b"_.-".contains(&b))
}

fn open(shape: Shape) -> Value {
    Writer::new(Dialect::JsonSchema).write(shape)
}

fn quote(value: &Value) -> String {
    shortened(&value.to_string(), MAX_QUOTE).into_owned()
}
