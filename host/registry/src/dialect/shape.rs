//! What a schema allows, with no references and no combinators but one flat union.

use serde_json::{Map, Value};

/// The values that a schema allows, or a few more.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shape {
    pub kind: Kind,
    pub nullable: bool,
    pub description: String,
    pub default: Option<Value>,
    /// Keywords such as `minimum` and `pattern`, as they were written.
    pub bounds: Map<String, Value>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Kind {
    #[default]
    Any,
    /// No value, or `null` alone if the shape is nullable.
    Nothing,
    Scalar(&'static str),
    Choice(Vec<Value>),
    List(Box<Shape>),
    Record(Record),
    Union(Vec<Shape>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    pub fields: Vec<Field>,
    pub others: Others,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: String,
    pub shape: Shape,
    pub required: bool,
}

/// What a record says of keys that it does not name.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Others {
    #[default]
    Unsaid,
    Refused,
    Allowed(Box<Shape>),
}

impl From<Kind> for Shape {
    fn from(kind: Kind) -> Self {
        Self { nullable: kind == Kind::Any, kind, ..Self::default() }
    }
}

impl Shape {
    /// Adds a sentence to the description.
    pub fn noting(mut self, note: &str) -> Self {
        if !self.description.contains(note) {
            if !self.description.is_empty() {
                self.description += if self.description.ends_with(['.', '!', '?']) { " " } else { ". " };
            }
            self.description += note;
        }
        self
    }

    /// The values that any of `branches` allows.
    pub fn either(branches: impl IntoIterator<Item = Self>) -> Self {
        let mut nullable = false;
        let mut kept: Vec<Self> = Vec::new();
        for branch in branches {
            nullable |= branch.nullable;
            let members = match branch.kind {
                Kind::Nothing => continue,
                Kind::Union(members) => members,
                _ => vec![Self { nullable: false, ..branch }],
            };
            for member in members {
                if !kept.contains(&member) {
                    kept.push(member);
                }
            }
        }
        let shape = if kept.len() < 2 {
            kept.pop().unwrap_or_else(|| Kind::Nothing.into())
        } else if kept.iter().any(|branch| branch.kind == Kind::Any) {
            Kind::Any.into()
        } else if kept.iter().all(|branch| matches!(branch.kind, Kind::Choice(_))) {
            Self::one_choice(kept)
        } else {
            Kind::Union(kept).into()
        };
        Self { nullable, ..shape }
    }

    /// Generators spell an enum whose values are documented as a union of constants.
    fn one_choice(branches: Vec<Self>) -> Self {
        let (mut all, mut notes) = (Vec::new(), Vec::new());
        for branch in branches {
            let Kind::Choice(values) = branch.kind else { continue };
            if let ([value], false) = (values.as_slice(), branch.description.is_empty()) {
                notes.push(format!("{value}: {}", branch.description));
            }
            for value in values {
                if !all.contains(&value) {
                    all.push(value);
                }
            }
        }
        notes.iter().fold(Kind::Choice(all).into(), |shape, note| shape.noting(note))
    }

    /// The values that both allow. Nothing is copied, so the result is no larger than the two.
    pub fn and(mut self, mut other: Self) -> Self {
        if matches!((&self.kind, &other.kind), (Kind::Record(_), Kind::Union(_))) {
            other = other.into_record();
        } else if matches!((&self.kind, &other.kind), (Kind::Union(_), Kind::Record(_))) {
            self = self.into_record();
        }
        self.kind = match (self.kind, other.kind) {
            (Kind::Nothing, _) | (_, Kind::Nothing) => Kind::Nothing,
            (Kind::Any, kind) | (_, kind @ Kind::Choice(_)) => kind,
            (Kind::Scalar("number"), kind @ Kind::Scalar("integer")) => kind,
            (Kind::List(ours), Kind::List(theirs)) => Kind::List(Box::new(ours.and(*theirs))),
            (Kind::Record(ours), Kind::Record(theirs)) => Kind::Record(ours.and(theirs)),
            (kind, _) => kind,
        };
        self.nullable &= other.nullable;
        self.default = self.default.or(other.default);
        self.bounds.extend(other.bounds);
        self.noting(&other.description)
    }

    /// One record that holds the fields of every branch, for the places where no union may stand.
    pub fn into_record(mut self) -> Self {
        let records: Vec<Record> = match std::mem::take(&mut self.kind) {
            Kind::Record(record) => return Self { kind: Kind::Record(record), ..self },
            Kind::Union(branches) => branches
                .into_iter()
                .filter_map(|branch| if let Kind::Record(record) = branch.kind { Some(record) } else { None })
                .collect(),
            _ => Vec::new(),
        };
        let mut forms: Vec<String> = records.iter().map(Record::summary).collect();
        forms.dedup();
        self.kind = Kind::Record(records.into_iter().reduce(Record::or).unwrap_or_default());
        if forms.len() > 1 { self.noting(&format!("Give one of: {}.", forms.join(" or "))) } else { self }
    }
}

impl Record {
    fn and(mut self, other: Self) -> Self {
        for theirs in other.fields {
            match self.fields.iter_mut().find(|ours| ours.name == theirs.name) {
                Some(ours) => {
                    ours.required |= theirs.required;
                    ours.shape = std::mem::take(&mut ours.shape).and(theirs.shape);
                }
                None => self.fields.push(theirs),
            }
        }
        if self.others == Others::Unsaid {
            self.others = other.others;
        }
        self
    }

    fn or(mut self, mut other: Self) -> Self {
        for ours in &mut self.fields {
            let at = other.fields.iter().position(|theirs| theirs.name == ours.name);
            let theirs = at.map(|at| other.fields.remove(at));
            ours.required &= theirs.as_ref().is_some_and(|theirs| theirs.required);
            if let Some(theirs) = theirs {
                ours.shape = Shape::either([std::mem::take(&mut ours.shape), theirs.shape]);
            }
        }
        self.fields.extend(other.fields.into_iter().map(|field| Field { required: false, ..field }));
        if self.others != other.others {
            self.others = Others::Unsaid;
        }
        self
    }

    /// The required fields, with the value of any that is a tag: `(kind="circle", radius)`.
    fn summary(&self) -> String {
        let required = self.fields.iter().filter(|field| field.required);
        let names = required.map(|field| match &field.shape.kind {
            Kind::Choice(values) if values.len() == 1 => format!("{}={}", field.name, values[0]),
            _ => field.name.clone(),
        });
        format!("({})", names.collect::<Vec<_>>().join(", "))
    }
}
