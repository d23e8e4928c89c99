//! A value that the validator can read only until a deadline.
//!
//! A plugin chooses both a schema and its data, and some pairs take hours to check. The validator
//! cannot be interrupted, but it soon ends once every list, object and string that it looks at is empty.

use std::borrow::Cow;
use std::time::Instant;

use jsonschema::JsonType;
use jsonschema::json::{Array, Json, Node, NodeIdentity, Object, SerdeJson};
use serde_json::{Map, Number, Value};

/// The representation whose nodes are [`Timed`].
pub(super) struct TimedJson;

#[derive(Clone, Copy)]
pub(super) struct Timed<T> {
    inner: T,
    /// A key has none: the object around it keeps the time.
    deadline: Option<Instant>,
}

impl<T: Copy> Timed<T> {
    pub fn until(deadline: Instant, inner: T) -> Self {
        Self { inner, deadline: Some(deadline) }
    }

    /// Once this is false, what the validator says means nothing.
    pub fn has_time(&self) -> bool {
        self.deadline.is_none_or(|deadline| Instant::now() < deadline)
    }

    fn part<U>(&self, inner: U) -> Timed<U> {
        Timed { inner, deadline: self.deadline }
    }
}

impl Json for TimedJson {
    type Node<'a> = Timed<&'a Value>;
    type PreparedKey = String;
    type StringBuffer = ();

    const ACYCLIC: bool = true;

    fn prepare_key(key: &str) -> String {
        key.to_owned()
    }

    fn with_string_node<T>((): &mut (), key: &str, read: impl FnOnce(Timed<&Value>) -> T) -> T {
        read(Timed { inner: &key.into(), deadline: None })
    }
}

impl<'a> Node<'a, TimedJson> for Timed<&'a Value> {
    type Object = Timed<&'a Map<String, Value>>;
    type Array = Timed<&'a [Value]>;
    type Number = &'a Number;

    fn as_object(&self) -> Option<Self::Object> {
        self.inner.as_object().map(|members| self.part(members))
    }

    fn as_array(&self) -> Option<Self::Array> {
        self.inner.as_array().map(|items| self.part(items.as_slice()))
    }

    fn as_string(&self) -> Option<Cow<'a, str>> {
        self.inner.as_str().map(|text| if self.has_time() { text } else { "" }.into())
    }

    fn as_number(&self) -> Option<&'a Number> {
        self.inner.as_number()
    }

    fn as_boolean(&self) -> Option<bool> {
        self.inner.as_bool()
    }

    fn is_null(&self) -> bool {
        self.inner.is_null()
    }

    fn json_type(&self) -> JsonType {
        Node::<SerdeJson>::json_type(&self.inner)
    }

    fn to_value(&self) -> Cow<'a, Value> {
        Cow::Borrowed(self.inner)
    }

    fn identity(&self) -> Option<NodeIdentity> {
        Node::<SerdeJson>::identity(&self.inner)
    }
}

impl<'a> Object<'a, TimedJson> for Timed<&'a Map<String, Value>> {
    type Node = Timed<&'a Value>;
    type MemberName = &'a str;
    type MembersIter = Box<dyn Iterator<Item = (&'a str, Self::Node)> + 'a>;

    fn len(&self) -> usize {
        self.inner.len()
    }

    fn get(&self, key: &String) -> Option<Self::Node> {
        self.inner.get(key).map(|member| self.part(member)).filter(Timed::has_time)
    }

    fn members(&self) -> Self::MembersIter {
        let whole = *self;
        let members = self.inner.iter().map(move |(key, member)| (key.as_str(), whole.part(member)));
        Box::new(members.take_while(|(_, member)| member.has_time()))
    }
}

impl<'a> Array<'a, TimedJson> for Timed<&'a [Value]> {
    type Node = Timed<&'a Value>;
    type ElementsIter = Box<dyn Iterator<Item = Self::Node> + 'a>;

    fn len(&self) -> usize {
        self.inner.len()
    }

    fn elements(&self) -> Self::ElementsIter {
        let whole = *self;
        Box::new(self.inner.iter().map(move |item| whole.part(item)).take_while(Timed::has_time))
    }
}
