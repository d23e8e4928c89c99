import * as host from "tabwright:plugin/page@0.1.0";
import { call } from "./failure.ts";
import { count, list, maybeText, options, refuseOthers, text, texts } from "./lower.ts";

/** An element that {@link find} matched. */
export interface Element {
  /** A target that names this element for as long as it lives. */
  target: string;
  /** The tag name, in lower case. */
  tag: string;
  /** The ARIA role. */
  role: string;
  /** The accessible name. */
  name: string;
  text: string;
  /** What a form field holds. */
  value: string | null;
  attributes: Record<string, string>;
  /** Such as `visible`, `checked` and `disabled`. */
  states: string[];
  /** Where it lies in the viewport, in CSS pixels. */
  bounds: { x: number; y: number; width: number; height: number };
}

/**
 * One value to read from every row: the text of a CSS selector's first match, or one of its
 * attributes. The selector `""` is the row itself. `href` and `src` come back absolute.
 */
export type Column = string | { selector: string; attribute?: string };

/** One row of a listing. */
export interface Row {
  /** A target that names the row's element. */
  target: string;
  /** One for each column; `null` where the row has no such element or attribute. */
  values: (string | null)[];
}

/** One option of a dropdown. */
export interface Choice {
  label: string;
  value: string;
  selected: boolean;
  disabled: boolean;
}

export interface Search {
  /** Look only inside this element. */
  within?: string;
  /** By default, every match. */
  limit?: number;
}

export interface ContentOptions {
  /** Read only this element. */
  within?: string;
  /** In Markdown, keep the addresses of links. */
  links?: boolean;
  /** In Markdown, keep images. */
  images?: boolean;
}

export interface ScreenshotOptions {
  format?: "png" | "jpeg";
  /** Only this element. */
  target?: string;
  /** The page from top to bottom. */
  fullPage?: boolean;
}

export interface PdfOptions {
  landscape?: boolean;
  /** True by default. */
  printBackground?: boolean;
  scale?: number;
  /** Width and height; Letter by default. */
  paperInches?: [number, number];
}

function scopeOf({ within, limit = Infinity, ...others }: Search): [within: string | null, limit: number] {
  refuseOthers("a search", others);
  return [maybeText(within), count(limit)];
}

/** The address and the title. */
export function current(): { url: string; title: string } {
  return call(host.current);
}

/**
 * The page's content. `html` is the live DOM of one document or element: shadow roots are
 * flattened, elements that are not displayed carry `hidden`, and frames are not inlined.
 */
export function content(
  format: "snapshot" | "markdown" | "text" | "html",
  { within, ...how }: ContentOptions = {},
): string {
  return call(host.content, text(format), maybeText(within), options(how));
}

/** The matches in every granted frame, hidden ones included. It does not wait. */
export function find(target: string, search: Search = {}): Element[] {
  return call(host.find, text(target), ...scopeOf(search)).map(({ ref, attributes, ...element }) => ({
    target: ref,
    ...element,
    attributes: Object.fromEntries(attributes),
  }));
}

/** Like {@link find}, but reads only `columns` from each match: a whole listing in one call. */
export function rows(target: string, columns: Column[], search: Search = {}): Row[] {
  const wanted = list(columns).map((column) =>
    typeof column === "string"
      ? { selector: text(column), attribute: null }
      : { selector: text(column.selector), attribute: maybeText(column.attribute) },
  );
  const [within, limit] = scopeOf(search);
  const found = call(host.rows, text(target), within, wanted, limit);
  return found.map(({ ref, values }) => ({ target: ref, values }));
}

/** The options of a native or ARIA dropdown. */
export function choices(target: string): Choice[] {
  return call(host.choices, text(target));
}

/**
 * Waits until one of `conditions` holds, and returns its index; or fails as `timeout`.
 * A condition is a target (it is visible), `gone:TARGET` or `url:GLOB`.
 */
export function waitFor(conditions: string | string[], { timeoutMs, ...others }: { timeoutMs?: number } = {}): number {
  refuseOthers("waitFor", others);
  return call(host.waitFor, texts([conditions].flat()), timeoutMs === undefined ? null : count(timeoutMs));
}

/** An image of the page; by default a PNG of the viewport. */
export function screenshot({ format = "png", ...how }: ScreenshotOptions = {}): Uint8Array {
  return call(host.capture, text(format), options(how));
}

/** The page as a PDF. */
export function pdf(how: PdfOptions = {}): Uint8Array {
  return call(host.capture, "pdf", options(how));
}
