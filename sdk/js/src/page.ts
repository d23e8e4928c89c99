import * as host from "tabwright:plugin/page@0.1.0";
import { call } from "./failure.ts";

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

const ALL = 0x7fff_ffff;

/** The address and the title. */
export function current(): { url: string; title: string } {
  return call(host.current);
}

/**
 * The page's content. `html` is the live DOM of one document or element: shadow roots are
 * flattened, elements that are not displayed carry `hidden`, and frames are not inlined.
 */
export function content(format: "snapshot" | "markdown" | "text" | "html", options: ContentOptions = {}): string {
  const { within = null, ...rest } = options;
  return call(host.content, format, within, JSON.stringify(rest));
}

/** The matches in every granted frame, hidden ones included. It does not wait. */
export function find(target: string, { within, limit = ALL }: Search = {}): Element[] {
  return call(host.find, target, within ?? null, Math.min(limit, ALL)).map(({ ref, attributes, ...element }) => ({
    target: ref,
    ...element,
    attributes: Object.fromEntries(attributes),
  }));
}

/** Like {@link find}, but reads only `columns` from each match: a whole listing in one call. */
export function rows(target: string, columns: Column[], { within, limit = ALL }: Search = {}): Row[] {
  const wanted = columns.map((column) =>
    typeof column === "string"
      ? { selector: column, attribute: null }
      : { selector: column.selector, attribute: column.attribute ?? null },
  );
  const found = call(host.rows, target, within ?? null, wanted, Math.min(limit, ALL));
  return found.map(({ ref, values }) => ({ target: ref, values }));
}

/** The options of a native or ARIA dropdown. */
export function choices(target: string): Choice[] {
  return call(host.choices, target);
}

/**
 * Waits until one of `conditions` holds, and returns its index; or fails as `timeout`.
 * A condition is a target (it is visible), `gone:TARGET` or `url:GLOB`.
 */
export function waitFor(conditions: string | string[], { timeoutMs }: { timeoutMs?: number } = {}): number {
  return call(host.waitFor, [conditions].flat(), timeoutMs === undefined ? null : Math.max(0, Math.round(timeoutMs)));
}

/** An image of the page; by default a PNG of the viewport. */
export function screenshot({ format = "png", target, fullPage }: ScreenshotOptions = {}): Uint8Array {
  return call(host.capture, format, JSON.stringify({ target, full_page: fullPage }));
}

/** The page as a PDF. */
export function pdf({ landscape, printBackground, scale, paperInches }: PdfOptions = {}): Uint8Array {
  const options = { landscape, print_background: printBackground, scale, paper_inches: paperInches };
  return call(host.capture, "pdf", JSON.stringify(options));
}
