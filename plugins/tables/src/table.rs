//! Lays a table's cells out on a rectangular grid.

use std::fmt;

use tabwright_plugin::Failure;

use crate::dom::Element;

/// The largest `colspan` that browsers honour.
const MAX_SPAN: usize = 1_000;
const MAX_CELLS: usize = 2_000_000;

/// A cell that spans several slots fills each of them, so that every row stands on its own.
pub struct Table {
    pub caption: Option<String>,
    /// Stacked header rows are joined, as in "2024 / Q1".
    pub header: Option<Vec<String>>,
    pub rows: Vec<Vec<String>>,
    pub holds_tables: bool,
    /// The rows that a scrolling grid says it has, when it renders fewer.
    pub declared_rows: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    Head,
    Body,
    Foot,
}

struct Row<'a> {
    section: Section,
    /// Which row group it is in. A `rowspan` ends with its group.
    group: usize,
    index: Option<usize>,
    cells: Vec<&'a Element>,
}

impl Table {
    pub fn parse(html: &str) -> Result<Self, Failure> {
        let root = Element::parse(html);
        let table = root.children().next().unwrap_or(&root);
        let mut rows = Vec::new();
        find_rows(table, Section::Body, &mut 0, &mut rows);
        let mut rows = in_display_order(rows);
        drop_spacers(&mut rows);
        let mut grid = lay_out(&rows)?;

        let headings = match rows.iter().take_while(|row| row.section == Section::Head).count() {
            // If every row looks like a heading, only the first is one.
            0 => rows.iter().position(|row| !row.is_heading()).unwrap_or(rows.len().min(1)),
            count => count,
        };
        let body = grid.split_off(headings);
        if rows[..headings].iter().any(|row| !row.is_filter()) {
            grid = grid
                .into_iter()
                .zip(&rows)
                .filter(|(_, row)| !row.is_filter())
                .map(|(line, _)| line)
                .collect();
        }
        let caption = table.children().find(|child| child.tag == "caption" || child.role() == "caption");
        let caption = caption.map(Element::text).or_else(|| table.attribute("aria-label").map(Into::into));
        Ok(Self {
            caption: caption.filter(|caption| !caption.is_empty()),
            header: join_headings(&grid),
            rows: body,
            holds_tables: table.search(|inner| (inner.tag == "table").then_some(())).is_some(),
            declared_rows: table.number(&["aria-rowcount"]).filter(|&count| count > rows.len()),
        })
    }

    /// Takes the header of the table `above`, if that is all it has: a grid whose header stays in
    /// place is two tables.
    pub fn adopt_header(&mut self, above: &Self) -> bool {
        let is_headless = self.header.iter().flatten().all(String::is_empty) || self.header == above.header;
        let fits =
            above.rows.is_empty() && !self.rows.is_empty() && above.width() == self.width() && is_headless;
        if fits {
            self.header.clone_from(&above.header);
            self.caption = self.caption.take().or_else(|| above.caption.clone());
        }
        fits
    }

    pub fn width(&self) -> usize {
        self.header.as_ref().or(self.rows.first()).map_or(0, Vec::len)
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = |n: usize, noun: &str| format!("{n} {noun}{}", if n == 1 { "" } else { "s" });
        if let Some(caption) = &self.caption {
            write!(f, "{caption:.80}, ")?;
        }
        write!(f, "{}, {}", count(self.rows.len(), "row"), count(self.width(), "column"))?;
        if let Some(header) = &self.header {
            write!(f, " ({:.200})", header.join(", "))?;
        }
        match self.declared_rows {
            Some(total) => {
                write!(f, "; the page shows only these of {total} rows, so scroll or page on for more")
            }
            None => Ok(()),
        }
    }
}

impl Row<'_> {
    /// Whether it holds nothing but the boxes by which a reader narrows the table.
    fn is_filter(&self) -> bool {
        let is_box = |cell: &&Element| {
            cell.search(|inner| matches!(inner.tag.as_str(), "input" | "select").then_some(())).is_some()
        };
        self.cells.iter().any(is_box)
            && self.cells.iter().all(|cell| (cell.tag == "td" && is_box(cell)) || cell.text().is_empty())
    }

    /// Whether it holds column headers and nothing else but blanks, such as a corner cell.
    fn is_heading(&self) -> bool {
        let heads = |cell: &Element| match cell.role() {
            "columnheader" => true,
            "" => cell.tag == "th" && !matches!(cell.attribute("scope"), Some("row" | "rowgroup")),
            _ => false,
        };
        let mut after_corner =
            self.cells.iter().skip_while(|cell| !heads(cell) && cell.text().is_empty()).peekable();
        // A row header followed by blanks is a row of data.
        let headers = self.cells.iter().filter(|cell| heads(cell)).count();
        after_corner.peek().is_some()
            && after_corner.all(|cell| heads(cell) || (headers > 1 && cell.text().is_empty()))
    }
}

/// Never looks inside a cell, so a nested table's rows stay its own.
fn find_rows<'a>(parent: &'a Element, section: Section, group: &mut usize, rows: &mut Vec<Row<'a>>) {
    // Grids measure their columns with a row of blanks, and a collapsed row is one too.
    let is_blank = |row: &Element| {
        let is_unseen = row.attribute("aria-hidden") == Some("true") || row.attribute("hidden").is_some();
        is_unseen && row.text().is_empty()
    };
    for child in parent.children().filter(|child| child.tag != "caption" && !is_blank(child)) {
        if child.tag == "tr" || child.role() == "row" || child.children().any(is_cell) {
            let mut cells = Vec::new();
            find_cells(child, &mut cells);
            rows.push(Row { section, group: *group, index: child.number(&["aria-rowindex"]), cells });
            continue;
        }
        let inner = match child.tag.as_str() {
            "thead" => Section::Head,
            "tfoot" => Section::Foot,
            _ => section,
        };
        let is_group = usize::from(matches!(child.tag.as_str(), "thead" | "tbody" | "tfoot"));
        *group += is_group;
        find_rows(child, inner, group, rows);
        *group += is_group;
    }
}

fn is_cell(element: &Element) -> bool {
    matches!(element.tag.as_str(), "td" | "th")
        || matches!(element.role(), "cell" | "gridcell" | "columnheader" | "rowheader")
}

fn find_cells<'a>(parent: &'a Element, cells: &mut Vec<&'a Element>) {
    for child in parent.children() {
        if is_cell(child) { cells.push(child) } else { find_cells(child, cells) }
    }
}

/// Grids recycle rows out of order, and split each across panes when columns are pinned.
fn in_display_order(mut rows: Vec<Row>) -> Vec<Row> {
    let indexed = rows.iter().all(|row| row.index.is_some());
    rows.sort_by_key(|row| (row.section, row.index.filter(|_| indexed)));
    rows.dedup_by(|part, row| {
        let same = indexed && (part.section, part.index) == (row.section, row.index);
        if same {
            row.cells.append(&mut part.cells);
        }
        same
    });
    rows
}

/// A row with no cells is a spacer, unless a `rowspan` counts on it.
fn drop_spacers(rows: &mut Vec<Row>) {
    let mut spanned = 0_usize;
    rows.retain(|row| {
        let heights =
            row.cells.iter().map(|cell| cell.number(&["rowspan", "aria-rowspan"]).unwrap_or(1).max(1));
        spanned = heights.fold(spanned.saturating_sub(1), usize::max);
        spanned > 0
    });
}

fn lay_out(rows: &[Row]) -> Result<Vec<Vec<String>>, Failure> {
    let first_column =
        rows.iter().flat_map(|row| &row.cells).filter_map(|cell| cell.number(&["aria-colindex"])).min();
    let mut grid: Vec<Vec<Option<String>>> = vec![Vec::new(); rows.len()];
    // Columns in which no cell starts have no width on screen, as under `colspan="100"`.
    let mut starts = Vec::new();
    for (y, row) in rows.iter().enumerate() {
        let mut x = 0;
        for cell in &row.cells {
            if let Some((index, first)) = cell.number(&["aria-colindex"]).zip(first_column) {
                x = (index - first).min(MAX_CELLS);
            }
            while grid[y].get(x).is_some_and(Option::is_some) {
                x += 1;
            }
            let end = x + cell.number(&["colspan", "aria-colspan"]).unwrap_or(1).clamp(1, MAX_SPAN);
            let height = match cell.number(&["rowspan", "aria-rowspan"]) {
                Some(0) => rows.len(),
                height => height.unwrap_or(1),
            };
            if x.saturating_mul(rows.len()) > MAX_CELLS {
                return Err(Failure::new("limit", format!("the table has over {MAX_CELLS} cells")));
            }
            starts.resize(starts.len().max(x + 1), false);
            starts[x] = true;
            let text = cell.text();
            let spanned = grid[y..].iter_mut().zip(&rows[y..]).take(height);
            for (line, _) in spanned.take_while(|(_, below)| below.group == row.group) {
                line.resize(line.len().max(end), None);
                line[x..end].fill(Some(text.clone()));
            }
            x = end;
        }
    }
    let columns: Vec<_> = (0..starts.len()).filter(|&x| starts[x]).collect();
    let pad = |mut line: Vec<Option<String>>| {
        columns.iter().map(|&x| line.get_mut(x).and_then(Option::take).unwrap_or_default()).collect()
    };
    Ok(grid.into_iter().map(pad).collect())
}

fn join_headings(headings: &[Vec<String>]) -> Option<Vec<String>> {
    let name = |x: usize| {
        let mut parts: Vec<_> =
            headings.iter().map(|row| row[x].as_str()).filter(|part| !part.is_empty()).collect();
        parts.dedup();
        parts.join(" / ").replace('\n', " ")
    };
    Some((0..headings.first()?.len()).map(name).collect())
}
