//! Reading the elements that a target matches.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Driver;
use super::frames::Area;
use super::turn::Turn;
use crate::target::Form;
use crate::{Ability, Result, Target};

/// An element that `find` matched.
#[derive(Clone, Debug, Deserialize)]
pub struct Element {
    /// Its ref, a target for any later call.
    #[serde(skip)]
    pub reference: String,
    /// Its tag name.
    pub tag: String,
    /// Its ARIA role, or nothing.
    pub role: String,
    /// Its accessible name.
    pub name: String,
    /// Its text.
    pub text: String,
    /// What a field holds, unless that is a password or a secret.
    pub value: Option<String>,
    /// Its attributes, as written.
    pub attributes: Vec<(String, String)>,
    /// `visible` or `hidden`, then the states that a snapshot would show.
    pub states: Vec<String>,
    /// Left, top, width and height in its own frame's viewport.
    pub bounds: [f64; 4],
}

/// The matches of a target.
#[derive(Clone, Debug)]
pub struct Found {
    /// How many there are.
    pub total: usize,
    /// The first of them.
    pub elements: Vec<Element>,
}

/// One value to read from each row.
#[derive(Clone, Debug, Serialize)]
pub struct Column {
    /// A CSS selector inside the row. Empty means the row itself.
    pub selector: String,
    /// The attribute to read in place of the text. Addresses come back absolute.
    pub attribute: Option<String>,
}

/// One row of a listing.
#[derive(Clone, Debug)]
pub struct Row {
    /// Its ref.
    pub reference: String,
    /// A value for each column that it has.
    pub values: Vec<Option<String>>,
}

#[derive(Deserialize)]
struct Matches<T> {
    total: usize,
    items: Vec<(u32, T)>,
}

impl Driver {
    /// The elements that a target matches now, hidden ones too.
    pub async fn find(&self, target: &Target, within: Option<&Target>, limit: usize) -> Result<Found> {
        self.run(Ability::Read, |turn| async move {
            let (total, found) = turn.search::<Element>("find", target, within, json!({}), limit).await?;
            let redacted = |(reference, mut element): (String, Element)| {
                let attributes = element.attributes.iter_mut().map(|(_, value)| value);
                for text in [&mut element.name, &mut element.text]
                    .into_iter()
                    .chain(&mut element.value)
                    .chain(attributes)
                {
                    *text = turn.redact(std::mem::take(text));
                }
                Element { reference, ..element }
            };
            Ok(Found { total, elements: found.into_iter().map(redacted).collect() })
        })
        .await
    }

    /// The same values from every match of a target, in one round trip.
    pub async fn rows(
        &self,
        target: &Target,
        within: Option<&Target>,
        columns: &[Column],
        limit: usize,
    ) -> Result<Vec<Row>> {
        self.run(Ability::Read, |turn| async move {
            let (_, found) =
                turn.search("rows", target, within, json!({ "columns": columns }), limit).await?;
            let row = |(reference, mut values): (String, Vec<Option<String>>)| {
                for text in values.iter_mut().flatten() {
                    *text = turn.redact(std::mem::take(text));
                }
                Row { reference, values }
            };
            Ok(found.into_iter().map(row).collect())
        })
        .await
    }
}

impl Turn {
    /// How many elements match, and the first of them with their refs.
    async fn search<T>(
        &self,
        call: &str,
        target: &Target,
        within: Option<&Target>,
        mut request: Value,
        limit: usize,
    ) -> Result<(usize, Vec<(String, T)>)>
    where
        T: DeserializeOwned,
    {
        let (query, nth, visible) = match &target.form {
            Form::Query { query, nth, visible } => (Some(query), *nth, *visible || nth.is_some()),
            _ => (None, None, false),
        };
        request["visible"] = visible.into();
        request["query"] = json!(query);
        request["limit"] = nth.map_or(limit, |nth| nth + 1).into();
        let read = || async {
            let areas = match query {
                Some(_) => self.areas(self.resolve_optional(within).await?.as_ref()).await?,
                None => {
                    let node = self.resolve(target).await?;
                    vec![Area { document: node.document, within: Some(node.id), is_shown: true }]
                }
            };
            self.in_areas::<Matches<T>>(areas, call, request.clone()).await
        };
        let answers = self.reread(if query.is_some() { within } else { Some(target) }, read).await?;
        let mut total = 0;
        let mut found = Vec::new();
        for (area, matches) in answers {
            total += matches.total;
            found.extend(
                matches
                    .items
                    .into_iter()
                    .map(|(id, item)| (format!("e{}", self.reference(&area.document, id)), item)),
            );
        }
        if let Some(nth) = nth {
            found = found.into_iter().skip(nth).take(1).collect();
            total = found.len();
        }
        found.truncate(limit);
        Ok((total, found))
    }
}
