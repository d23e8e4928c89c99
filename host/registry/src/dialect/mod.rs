//! An action's schema as each model provider takes it.
//!
//! These views only guide a model. The host always validates against the action's own schema.

mod read;
mod shape;
#[cfg(test)]
mod tests;
mod write;

use serde_json::{Value, json};

use self::read::read;
use self::shape::{Field, Kind, Others, Record, Shape};
use self::write::Writer;
use crate::ActionSpec;

/// A consumer of schemas. In all of them the root is an object with `properties`, and there is no
/// reference and no `$schema`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// Plain JSON Schema, draft 2020-12.
    JsonSchema,
    /// OpenAI's strict mode: every object closed, every property required, optional ones nullable.
    OpenAi,
    /// Anthropic's tools.
    Anthropic,
    /// The OpenAPI subset of Gemini's function declarations.
    Gemini,
}

impl Dialect {
    /// The schema of an action's parameters.
    pub fn parameters(self, schema: &Value) -> Value {
        Writer::new(self).root(read(schema))
    }

    /// An action as one entry in this provider's list of tools.
    pub fn tool(self, action: &ActionSpec) -> Value {
        let ActionSpec { name, description, schema, .. } = action;
        let shape = read(schema).into_record();
        // A root cannot travel as a string, so one that is a map has to go without strict mode.
        let strict = !is_map(&shape);
        let dialect = if self == Self::OpenAi && !strict { Self::JsonSchema } else { self };
        let parameters = Writer::new(dialect).root(shape);
        match self {
            Self::OpenAi => json!({"type": "function", "function": {
                "name": name, "description": description, "parameters": parameters, "strict": strict,
            }}),
            Self::Anthropic => json!({"name": name, "description": description, "input_schema": parameters}),
            Self::JsonSchema | Self::Gemini => {
                json!({"name": name, "description": description, "parameters": parameters})
            }
        }
    }

    /// The schema of a model's whole output: `{"memory": "…", "actions": [{"click": {…}}, …]}`.
    pub fn output<'a>(self, actions: impl IntoIterator<Item = &'a ActionSpec>) -> Value {
        let steps = actions.into_iter().map(|action| {
            let mut parameters = read(&action.schema).into_record();
            if let Kind::Record(Record { others: others @ Others::Unsaid, .. }) = &mut parameters.kind {
                *others = Others::Refused;
            }
            let notes = std::mem::replace(&mut parameters.description, action.description.clone());
            closed([(action.name.as_str(), Shape { nullable: false, ..parameters.noting(&notes) })])
        });
        let mut list = Shape::from(Kind::List(Box::new(Shape::either(steps))));
        list.bounds.insert("minItems".into(), 1.into());
        let memory = Shape::from(Kind::Scalar("string"));
        Writer::new(self).root(closed([
            ("memory", memory.noting("What is done, what was learned and what is left, in a few sentences.")),
            ("actions", list.noting("The actions to run now, in order.")),
        ]))
    }

    /// Whether every value needs a type and every key a name.
    fn is_closed(self) -> bool {
        matches!(self, Self::OpenAi | Self::Gemini)
    }
}

fn closed<const N: usize>(fields: [(&str, Shape); N]) -> Shape {
    let fields = fields.map(|(name, shape)| Field { name: name.to_owned(), shape, required: true });
    Kind::Record(Record { fields: fields.into(), others: Others::Refused }).into()
}

fn is_map(shape: &Shape) -> bool {
    let Kind::Record(Record { fields, others: Others::Allowed(values) }) = &shape.kind else { return false };
    fields.is_empty() || values.kind != Kind::Any
}
