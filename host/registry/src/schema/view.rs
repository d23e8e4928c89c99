//! What a schema says about one place in a value, seen through its references and unions.

use serde_json::Value;

/// Every subschema that may apply at one place.
#[derive(Clone)]
pub(super) struct View<'a> {
    root: &'a Value,
    parts: Vec<&'a Value>,
}

/// The target of a reference such as `#/$defs/item`. It never lies in a file or on the network.
pub(crate) fn resolve<'a>(root: &'a Value, reference: &str) -> Option<&'a Value> {
    root.pointer(&percent_encoding::percent_decode_str(reference.strip_prefix('#')?).decode_utf8().ok()?)
}

const COMBINERS: [&str; 3] = ["allOf", "anyOf", "oneOf"];

impl<'a> View<'a> {
    pub fn of(root: &'a Value) -> Self {
        Self::gather(root, [root])
    }

    fn gather(root: &'a Value, schemas: impl IntoIterator<Item = &'a Value>) -> Self {
        let mut parts: Vec<&Value> = schemas.into_iter().collect();
        let mut next = 0;
        while let Some(&part) = parts.get(next) {
            next += 1;
            let target = part["$ref"].as_str().and_then(|reference| resolve(root, reference));
            for inner in COMBINERS.iter().filter_map(|key| part[key].as_array()).flatten().chain(target) {
                if !parts.iter().any(|seen| std::ptr::eq(*seen, inner)) {
                    parts.push(inner);
                }
            }
        }
        Self { root, parts }
    }

    /// The values of `keyword` in all the parts.
    pub fn all(&self, keyword: &'static str) -> impl Iterator<Item = &'a Value> {
        self.parts.iter().filter_map(move |part| part.get(keyword))
    }

    fn listed(&self, keyword: &'static str) -> impl Iterator<Item = &'a Value> {
        self.all(keyword)
            .flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice))
    }

    /// The JSON types that it names. None: it takes any.
    pub fn types(&self) -> Vec<&'a str> {
        let mut types = Vec::new();
        for name in
            self.listed("type").filter_map(Value::as_str).chain(self.choices().map(|choice| type_of(choice)))
        {
            if !types.contains(&name) {
                types.push(name);
            }
        }
        types
    }

    /// Whether it takes the type of `value`.
    pub fn admits(&self, value: &Value) -> bool {
        let (types, given) = (self.types(), type_of(value));
        types.is_empty() || types.contains(&given) || (given == "integer" && types.contains(&"number"))
    }

    /// The values that it lists.
    pub fn choices(&self) -> impl Iterator<Item = &'a Value> {
        self.listed("enum").chain(self.all("const"))
    }

    /// Whether a string has to be one of its choices.
    pub fn is_enumeration(&self) -> bool {
        let open =
            |part: &&Value| part["type"] == "string" && part.get("enum").or(part.get("const")).is_none();
        self.choices().next().is_some() && !self.parts.iter().any(open)
    }

    pub fn names(&self) -> Vec<&'a str> {
        let mut names = Vec::new();
        for name in self.all("properties").filter_map(Value::as_object).flat_map(|members| members.keys()) {
            if !names.contains(&name.as_str()) {
                names.push(name.as_str());
            }
        }
        names
    }

    pub fn requires(&self, name: &str) -> bool {
        self.listed("required").any(|required| required == name)
    }

    pub fn is_closed(&self) -> bool {
        self.all("additionalProperties").any(|others| others == false)
    }

    pub fn declares(&self, name: &str) -> bool {
        self.all("properties").any(|members| members.get(name).is_some())
    }

    pub fn property(&self, name: &str) -> Self {
        if self.declares(name) {
            Self::gather(self.root, self.all("properties").filter_map(|members| members.get(name)))
        } else {
            Self::gather(self.root, self.all("additionalProperties"))
        }
    }

    pub fn item(&self, index: usize) -> Self {
        let schema = |part: &&'a Value| {
            part["prefixItems"].get(index).or(part["items"].get(index)).or(part.get("items"))
        };
        Self::gather(self.root, self.parts.iter().filter_map(schema))
    }
}

pub(super) fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "number",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}
