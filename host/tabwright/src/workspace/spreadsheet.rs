//! Keeps a page's text from running as a formula when a CSV file is opened in a spreadsheet.

/// `table` with an apostrophe before each cell that starts like a formula, and the number of such cells.
/// Everything else stays byte for byte, which a CSV library's round trip would not give.
pub(crate) fn disarm_formulas(table: &str) -> (String, usize) {
    // Which of these separates cells depends on the locale of whoever opens the file.
    let ends_cell = |c: char| matches!(c, ',' | ';' | '\t' | '\n' | '\r');
    let (mut output, mut disarmed) = (String::with_capacity(table.len()), 0);
    let mut rest = table;
    while !rest.is_empty() {
        let opening = usize::from(rest.starts_with('"'));
        let mut quoted = false;
        let end = rest.find(|c| {
            quoted ^= c == '"' && opening == 1;
            !quoted && ends_cell(c)
        });
        let (cell, after) = rest.split_at(end.map_or(rest.len(), |at| at + 1));
        let text = cell[opening..].trim();
        let inert =
            |c: char| c.is_numeric() || c.is_whitespace() || ends_cell(c) || "+-.%$€£()\"".contains(c);
        output.push_str(&cell[..opening]);
        if text.starts_with(['=', '@'])
            || (text.starts_with(['+', '-']) && !text.chars().all(inert) && !is_float(text))
        {
            output.push('\'');
            disarmed += 1;
        }
        output.push_str(&cell[opening..]);
        rest = after;
    }
    (output, disarmed)
}

fn is_float(cell: &str) -> bool {
    cell.trim_end_matches([',', ';', '"']).parse::<f64>().is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_become_text_and_numbers_stay() {
        let (table, count) = disarm_formulas("=1+1,\"@SUM(A1,B1)\"\r\n5\" nail;-A1,\"a,=b\"\n");
        assert_eq!((table.as_str(), count), ("'=1+1,\"'@SUM(A1,B1)\"\r\n5\" nail;'-A1,\"a,=b\"\n", 3));
        assert_eq!(disarm_formulas(&table).1, 0);
        let plain = "-5,-1.5e3,\"-1,200.50\",+3%,-,,é\n";
        assert_eq!(disarm_formulas(plain), (plain.to_owned(), 0));
    }
}
