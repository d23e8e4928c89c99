//! Exports the tables of the current page, HTML or ARIA, as CSV or JSON.

mod dom;
mod format;
mod table;

use format::Format;
use table::Table;
use tabwright_plugin::{Failure, Outcome, Result, action, files, json, page, plugin};

plugin! { permissions: ["origin:current", "read", "files"], actions: [list, export] }

const TABLES: &str =
    "table:not([role=presentation], [role=none]), [role=table], [role=grid], [role=treegrid]";
const MAX_TABLES: u32 = 1_000;
const PREVIEW_BYTES: usize = 8_000;

/// Lists the tables on the current page, each with its number, size, column names and first row.
#[action(read_only)]
fn list() -> Result<Outcome> {
    let tables = read_all(None)?;
    let line = |(table, number): (&Table, usize)| match table.rows.first() {
        Some(row) => format!("{number}. {table}: {:.80}", row.join(" | ").replace('\n', " ")),
        None => format!("{number}. {table}"),
    };
    let lines: Vec<_> = tables.iter().zip(1..).map(line).collect();
    let data = tables.iter().zip(1..).map(|(table, number)| {
        json!({ "number": number, "caption": table.caption, "columns": table.header, "row_count": table.rows.len() })
    });
    let text = if lines.is_empty() { "This page shows no table.".into() } else { preview(&lines.join("\n")) };
    Ok(Outcome { data: Some(json!({ "tables": data.collect::<Vec<_>>() })), ..Outcome::text(text) })
}

/// Saves a table of the current page as a CSV or JSON file, and shows its rows. Takes the largest
/// table unless told which.
#[action(read_only)]
fn export(
    /// The table's number on the page, from 1, as tables_list gives it.
    #[schemars(range(min = 1))]
    number: Option<usize>,
    /// A ref or selector of the table, or of an element around it.
    target: Option<String>,
    /// By default, the file name's extension, or else csv.
    format: Option<Format>,
    /// By default, the table's caption.
    file_name: Option<String>,
) -> Result<Outcome> {
    let tables = match &target {
        Some(target) => read_target(target)?,
        None => read_all(None)?,
    };
    let (number, table) = pick(&tables, number)?;
    let format = format.or_else(|| Format::of_file(file_name.as_deref()?)).unwrap_or_default();
    let text = format.render(table)?;
    let file = match file_name {
        Some(name) if name.contains('.') => name,
        Some(name) => format!("{name}.{format}"),
        None => unused_name(table.caption.as_deref(), format)?,
    };
    files::write(&file, &text)?;

    let which = if tables.len() > 1 { format!("table {number} of {}", tables.len()) } else { "table".into() };
    let summary = format!("Saved {which} to {file}: {table}");
    Ok(Outcome {
        content: Some(format!("{summary}\n{}", preview(text.trim_end()))),
        content_once: true,
        long_term_memory: Some(summary),
        data: Some(json!({ "file": file, "columns": table.header, "row_count": table.rows.len() })),
        attachments: vec![file],
        ..Outcome::default()
    })
}

fn read(element: &page::Element) -> Result<Table, Failure> {
    Table::parse(&page::content(page::Format::Html, Some(&element.target))?)
}

fn read_all(within: Option<&str>) -> Result<Vec<Table>, Failure> {
    let elements = page::find(TABLES, within, MAX_TABLES)?;
    let mut tables: Vec<Table> = Vec::new();
    for element in elements.iter().filter(|element| element.is("visible")) {
        let mut table = read(element)?;
        tables.pop_if(|above| table.adopt_header(above));
        // An ARIA grid may be made of tables, which would only repeat it.
        let is_repeat = tables
            .last()
            .is_some_and(|grid| grid.holds_tables && grid.header.is_some() && grid.rows == table.rows);
        if table.width() > 0 && !is_repeat {
            tables.push(table);
        }
    }
    Ok(tables)
}

fn read_target(target: &str) -> Result<Vec<Table>, Failure> {
    let mut tables = Vec::new();
    for element in page::find(target, None, MAX_TABLES)?.iter().filter(|element| element.is("visible")) {
        if element.tag == "table" || ["table", "grid", "treegrid"].contains(&element.role.as_str()) {
            tables.push(read(element)?);
        } else {
            tables.extend(read_all(Some(&element.target))?);
        }
    }
    if tables.is_empty() {
        return Err(Failure::new(
            "not-found",
            format!("no table is at {target}; tables_list shows the page's"),
        ));
    }
    Ok(tables)
}

/// The table of that number, or the largest. A table that holds others is most often page layout.
fn pick(tables: &[Table], number: Option<usize>) -> Result<(usize, &Table), Failure> {
    let mut numbered = tables.iter().enumerate().map(|(index, table)| (index + 1, table));
    let found = match number {
        Some(wanted) => numbered.find(|(number, _)| *number == wanted),
        None => numbered.rev().max_by_key(|(_, table)| {
            (!table.holds_tables || table.header.is_some(), table.rows.len() * table.width())
        }),
    };
    found.ok_or_else(|| match (number, tables.len()) {
        (Some(number), count @ 1..) => Failure::new(
            "not-found",
            format!("there is no table {number}; the numbers run from 1 to {count}"),
        ),
        _ => Failure::new("not-found", "this page shows no table"),
    })
}

/// A name from the caption that replaces no earlier export.
fn unused_name(caption: Option<&str>, format: Format) -> Result<String, Failure> {
    let caption: String = caption.unwrap_or_default().to_lowercase().chars().take(40).collect();
    let words: Vec<_> =
        caption.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let stem = if words.is_empty() { "table".into() } else { words.join("-") };
    let taken = files::names()?;
    let mut name = format!("{stem}.{format}");
    for copy in 2.. {
        if !taken.contains(&name) {
            break;
        }
        name = format!("{stem}-{copy}.{format}");
    }
    Ok(name)
}

fn preview(text: &str) -> String {
    if text.len() <= PREVIEW_BYTES {
        return text.into();
    }
    let start = &text[..text.floor_char_boundary(PREVIEW_BYTES)];
    let shown = start.rsplit_once('\n').map_or(start, |(lines, _)| lines);
    format!("{shown}\n… and {} more lines", text.lines().count() - shown.lines().count())
}
