//! Keeps a page's text from running as a formula when a CSV file is opened in a spreadsheet.

use std::collections::HashSet;

/// Puts an apostrophe before each cell that starts like a formula, and counts them. Formulas that the file
/// held `before` are its owner's and stay. So does every other byte, which a CSV library would not keep.
pub(crate) fn disarm_formulas(table: &mut String, before: &str) -> usize {
    let own: HashSet<_> = formulas(before).map(|(_, cell)| cell).collect();
    let (mut output, mut copied, mut count) = (String::new(), 0, 0);
    for (at, _) in formulas(table).filter(|(_, cell)| !own.contains(cell)) {
        output.extend([&table[copied..at], "'"]);
        (copied, count) = (at, count + 1);
    }
    table.replace_range(..copied, &output);
    count
}

/// The cells that a spreadsheet would run, each with the offset of its text.
fn formulas(table: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut next = table.len() - table.trim_start_matches('\u{feff}').len();
    let cells = std::iter::from_fn(move || {
        let rest = table.get(next..)?;
        let (opens, mut quoted) = (rest.starts_with('"'), false);
        let end = rest.find(|c| {
            quoted ^= opens && c == '"';
            // Which of these separates cells depends on the locale of whoever opens the file.
            !quoted && matches!(c, ',' | ';' | '\t' | '\n' | '\r')
        });
        let cell = &rest[..end.unwrap_or(rest.len())];
        let start = next + usize::from(opens);
        next += cell.len() + 1;
        Some((start, cell.trim_matches('"').trim()))
    });
    cells.filter(|(_, text)| {
        text.starts_with(['=', '@']) || (text.starts_with(['+', '-']) && !is_amount(text))
    })
}

fn is_amount(text: &str) -> bool {
    text.parse::<f64>().is_ok()
        || text.chars().all(|c| c.is_numeric() || c.is_whitespace() || "+-.,%$€£()".contains(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn disarmed(table: &str, before: &str) -> (String, usize) {
        let mut table = table.to_owned();
        let count = disarm_formulas(&mut table, before);
        (table, count)
    }

    #[test]
    fn formulas_become_text_and_numbers_stay() {
        let safe = "\u{feff}'=1+1,\"'@SUM(A1,B1)\"\r\n5\" nail;'-A1,\"a,=b\"\n";
        assert_eq!(disarmed(&safe.replace('\'', ""), ""), (safe.to_owned(), 3));
        for plain in [safe, "-5,-1.5e3,\"-1,200.50\",+3%,-,,é", ""] {
            assert_eq!(disarmed(plain, ""), (plain.to_owned(), 0));
        }
    }

    #[test]
    fn the_files_own_formulas_stay() {
        assert_eq!(disarmed("1,=A1*2\n=B1\n", "1,=A1*2"), ("1,=A1*2\n'=B1\n".to_owned(), 1));
    }
}
