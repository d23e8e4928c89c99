// A Markdown table has one row of headings, one kind of cell and no spans. This fits any table into that.

/** @import { Output } from "./text.js" */

const LONGEST_REPEAT = 200;
/** A wider span is a way to say "all columns". */
const WIDEST_SPAN = 50;

export class Grid {
  #isEmpty = true;
  #column = 0;
  /** The columns that are passed, and get an empty cell if another follows. */
  #skipped = 0;
  /** By column, the cells that reach down from above. @type {({ rows: number, write?: () => void } | undefined)[]} */
  #spans = [];

  /** @param {Output} out */
  constructor(out) {
    this.out = out;
  }

  /** @param {Element} row @param {() => void} writeCells */
  row(row, writeCells) {
    const holdsData = () => row.querySelector("td:not(:empty, [role=columnheader]), [role=cell], [role=gridcell]");
    const isHeading = this.#isEmpty && (row.parentElement?.localName === "thead" || !holdsData());
    this.out.text += isHeading ? "<thead><tr>" : this.#isEmpty ? "<thead></thead><tr>" : "<tr>";
    [this.#isEmpty, this.#column, this.#skipped] = [false, 0, 0];
    writeCells();
    while (this.#column < this.#spans.length) this.#pass();
    this.out.text += isHeading ? "</tr></thead>" : "</tr>";
  }

  /** @param {Element} cell @param {() => void} write */
  cell(cell, write) {
    while (this.#spans[this.#column]?.rows) this.#pass();
    const [colSpan, rowSpan] =
      cell instanceof HTMLTableCellElement ? [Math.min(cell.colSpan, WIDEST_SPAN), cell.rowSpan] : [1, 1];
    if (rowSpan > 1) {
      // Each row then reads by itself.
      const repeats = cell.textContent.length <= LONGEST_REPEAT && !cell.querySelector("table");
      for (let offset = 0; offset < colSpan; offset++)
        this.#spans[this.#column + offset] = { rows: rowSpan - 1, write: repeats && !offset ? write : undefined };
    }
    this.#put(write);
    this.#skipped = colSpan - 1;
    this.#column += colSpan;
  }

  #pass() {
    const span = this.#spans[this.#column++];
    if (span?.rows && span.write) this.#put(span.write);
    else this.#skipped += 1;
    if (span?.rows) span.rows -= 1;
  }

  /** @param {() => void} write */
  #put(write) {
    this.out.text += `${"<td></td>".repeat(this.#skipped)}<td>`;
    this.#skipped = 0;
    write();
    this.out.text += "</td>";
  }
}

/** Whether it holds data, as against placing the parts of a page. @param {Element} element @param {string} role */
export function isGrid(element, role) {
  if (!(element instanceof HTMLTableElement))
    return /^(grid|treegrid|table)$/.test(role) && !element.querySelector("table");
  if (role !== "table" && !role.endsWith("grid")) return false;
  if (element.querySelector(":scope > thead, :scope > * > tr > th")) return true;
  const hasRowsAndColumns = element.rows.length > 1 && element.querySelector("td + td") !== null;
  return hasRowsAndColumns && !element.querySelector("table, h1, h2, h3, h4, pre, ul, ol, p + p");
}
