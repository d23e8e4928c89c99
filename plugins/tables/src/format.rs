//! A table as the text of a file.

use std::collections::HashSet;
use std::fmt;

use schemars::JsonSchema;
use serde::Deserialize;
use tabwright_plugin::{Result, Value, json};

use crate::table::Table;

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    #[default]
    Csv,
    Json,
}

impl Format {
    pub fn of_file(name: &str) -> Option<Self> {
        [Self::Csv, Self::Json]
            .into_iter()
            .find(|format| name.to_lowercase().ends_with(&format!(".{format}")))
    }

    pub fn render(self, table: &Table) -> Result<String> {
        match self {
            Self::Csv => to_csv(table),
            Self::Json => Ok(to_json(table)),
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Csv => "csv",
            Self::Json => "json",
        })
    }
}

fn to_csv(table: &Table) -> Result<String> {
    let mut csv = csv::Writer::from_writer(Vec::new());
    for row in table.header.iter().chain(&table.rows) {
        for cell in row {
            if is_formula(cell) { csv.write_field(format!("'{cell}"))? } else { csv.write_field(cell)? }
        }
        csv.write_record(None::<&str>)?;
    }
    Ok(String::from_utf8(csv.into_inner()?)?)
}

/// One row a line: objects under a header, arrays without one.
fn to_json(table: &Table) -> String {
    let keys = table.header.as_deref().map(unique_keys);
    let line = |row: &Vec<String>| match &keys {
        Some(keys) => {
            keys.iter().zip(row).map(|(key, cell)| (key, cell.as_str())).collect::<Value>().to_string()
        }
        None => json!(row).to_string(),
    };
    format!("[\n{}\n]\n", table.rows.iter().map(line).collect::<Vec<_>>().join(",\n"))
}

fn unique_keys(header: &[String]) -> Vec<String> {
    let mut taken = HashSet::new();
    let key = |(name, column): (&String, usize)| {
        let name = if name.is_empty() { format!("column {column}") } else { name.clone() };
        let (mut key, mut copy) = (name.clone(), 1);
        while !taken.insert(key.clone()) {
            copy += 1;
            key = format!("{name} {copy}");
        }
        key
    };
    header.iter().zip(1..).map(key).collect()
}

/// Whether a spreadsheet would compute the cell. Some also take the full-width signs.
fn is_formula(cell: &str) -> bool {
    match cell.strip_prefix(['+', '-']) {
        Some(rest) => !rest.is_empty() && !is_amount(rest),
        None => cell.starts_with(['=', '@', '＝', '＋', '－', '＠']),
    }
}

/// Whether it is an unsigned number such as `1,234.5`, `1 234,5 €`, `$3`, `2.5%` or `1e-3`.
fn is_amount(text: &str) -> bool {
    let number = text.trim_matches(|c| "$€£¥₹% ".contains(c));
    let digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let (mantissa, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
    let exponent = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
    let thousands = |group: &str| group.split(['.', ',']).next().is_some_and(|digits| digits.len() == 3);
    mantissa.contains(|c: char| c.is_ascii_digit())
        && mantissa.split(['.', ',', ' ']).all(digits)
        && mantissa.split(' ').skip(1).all(thousands)
        && !exponent.is_empty()
        && digits(exponent)
}
