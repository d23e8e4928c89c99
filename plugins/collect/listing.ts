// Moves through a listing, and tells its new rows from those already read.

import { context, Failure, input, page } from "tabwright-plugin";
import { findNext } from "./pager.ts";

/** How long new rows get to appear. After a scroll, only their absence shows that the list has ended. */
const AFTER_CLICK_MS = 5_000;
const AFTER_SCROLL_MS = 2_000;
const BUSY_MS = 15_000;
export const LINK = "a@href";
const BUSY = "[aria-busy=true], [role=progressbar]:not([aria-valuenow]), .loading, .spinner, .loader";

/** A row, and what tells it from others when a page rebuilds or recycles its elements. */
type Row = page.Row & { key: string };

export class Listing {
  pages = 0;
  readonly #selector: string;
  readonly #rows: string;
  readonly #columns: string[];
  readonly #next: string | undefined;
  readonly #seenPages = new Set<string>();
  #shown: Row[] = [];
  #hasPager = false;
  #grew = false;

  constructor(rows: string, columns: string[], next: string | undefined) {
    this.#selector = rows;
    this.#rows = `${rows} >> visible`;
    this.#columns = columns;
    this.#next = next;
  }

  first(): page.Row[] {
    const rows = this.#await(AFTER_SCROLL_MS, () => this.#take(false));
    if (rows) return rows;
    const matched = page.find(this.#rows, { limit: 1 }).length > 0;
    const cause = matched ? "no column has a value in the rows" : "nothing on the page matches";
    throw new Failure("not-found", `${cause} ${this.#rows}; find_elements helps to try selectors`);
  }

  /** The rows that come next, or none at the end. */
  advance(): page.Row[] {
    const button = this.#findNext();
    if (button) {
      this.#hasPager = true;
      const { status, url, navigated } = input.click(button.target);
      if (navigated && (status ?? 0) >= 400) throw new Failure("network", `${url} answered with status ${status}`);
      const rows = this.#await(AFTER_CLICK_MS, () => this.#take(false));
      // Its request may have failed, which must not pass for the end.
      if (!rows && !navigated && this.#findNext()) throw new Failure("timeout", `"${button.name}" showed no new rows`);
      return rows ?? [];
    }
    if (this.#next && !this.#hasPager && page.find(this.#next, { limit: 1 }).length === 0) {
      throw new Failure("not-found", `nothing on the page matches ${this.#next}`);
    }
    // A list that replaces its rows page by page has ended with its button. One that grows may scroll on.
    if (this.#hasPager && !this.#grew) return [];
    let reached = false;
    const rows = this.#await(AFTER_SCROLL_MS, () => {
      const last = this.#shown.at(-1)?.target;
      if (last) unlessGone(() => (reached ? input.scroll({ within: last, y: 400 }) : input.scrollTo(last)));
      reached = true;
      return this.#take(true);
    });
    return rows ?? [];
  }

  mayGoOn(): boolean {
    return !this.#hasPager || this.#findNext() !== undefined;
  }

  #findNext(): page.Element | undefined {
    return findNext(this.#next, { selector: this.#selector, rows: this.#shown, pages: this.pages });
  }

  /** `attempt` gives null while the page shows nothing new. So does this, once its patience ends. */
  #await(patienceMs: number, attempt: () => Row[] | null): Row[] | null {
    const start = Date.now();
    for (;;) {
      const rows = unlessGone(attempt);
      if (rows) return rows;
      const waited = Date.now() - start;
      if (waited > patienceMs && !page.find(BUSY, { limit: 20 }).some(({ states }) => states.includes("visible"))) {
        return null;
      }
      if (waited > BUSY_MS) throw new Failure("timeout", "the page still shows that it is loading");
      context.sleep(Math.min(20 + waited / 4, 200));
    }
  }

  #take(scrolled: boolean): Row[] | null {
    const rows = this.#read();
    const known = knownRows(this.#shown, rows, scrolled);
    if (known === rows.length) return null;
    // Some pagers go round from the last page to the first.
    const signature = rows.map((row) => row.key).join("\n");
    if (this.#seenPages.has(signature)) return scrolled ? null : [];
    this.#seenPages.add(signature);
    this.#shown = rows;
    this.#grew = known > 0;
    this.pages++;
    return rows.slice(known);
  }

  /** Leaves out placeholders and header rows, in which no column has a value. */
  #read(): Row[] {
    const rows = page.rows(this.#rows, [...this.#columns, LINK, "@href"].map(parseColumn)).map(({ target, values }) => {
      // A card is often a link itself.
      const link = values.at(-2) ?? values.at(-1) ?? null;
      const shown = this.#columns.map((column, index) => (column === LINK ? link : (values[index] ?? null)));
      return { target, values: shown, key: values.join("\0") };
    });
    return rows.filter(({ values }) => values.some(Boolean));
  }
}

function parseColumn(column: string): page.Column {
  const [, selector = "", attribute] = /^(.*?)\s*(?:@([\w:-]+))?$/s.exec(column.trim()) ?? [];
  return { selector, attribute };
}

/** How many of `rows`, from their start, were among `before`. */
function knownRows(before: Row[], rows: Row[], scrolled: boolean): number {
  // A scrolled window can begin anywhere in the last one. After a click, equal rows may just be equal.
  const starts = scrolled ? before.length : Math.min(before.length, 1);
  for (let start = 0; start < starts; start++) {
    const count = Math.min(before.length - start, rows.length);
    let same = 0;
    while (same < count && rows[same]?.key === before[start + same]?.key) same++;
    if (same === count) return count;
  }
  // Rows whose text has changed since, such as "2 minutes ago", are still the same elements.
  const kept = before.every((row, index) => row.target === rows[index]?.target);
  const mostlySame = before.filter((row, index) => row.key === rows[index]?.key).length * 2 > before.length;
  return kept && (rows.length > before.length || (scrolled && mostlySame)) ? before.length : 0;
}

/** The page may replace an element, or itself, between two calls. */
function unlessGone<T>(attempt: () => T): T | null {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof Failure && ["stale", "hidden", "rejected"].includes(error.code)) return null;
    throw error;
  }
}
