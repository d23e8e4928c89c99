// Reading content: text, cleaned HTML, elements and rows. Nothing here returns a secret field's content.

import { clip, contentOf, nameOf, roleOf, statesOf, words } from "./aria.js";
import { byCss, matches } from "./locate.js";
import { elementOf, idOf, scopeOf } from "./refs.js";
import { attributesOf, isSecret, refuseProbing } from "./secrets.js";
import { childrenOf, frameIds, isFolded, isVisible, shownChildren } from "./tree.js";

const VOID_TAGS = words("area base br col embed hr img input link meta source track wbr");
const CODE_TAGS = words("script style noscript template");
const STATE_ATTRIBUTES = words("checked selected hidden");
const ADDRESSES = words("href src action poster");

/** Text, with a marker where a frame's content belongs. @typedef {(string | { frame: string })[]} Parts */

class Output {
  /** @type {Parts} */
  parts = [];
  text = "";

  /** @param {Element} element */
  frame(element) {
    const frame = frameIds.get(element);
    if (!frame) return;
    this.parts.push(this.text, { frame });
    this.text = "";
  }
}

/** Marks whitespace that must outlast `tidyText`. */
const KEPT = { " ": "\ue000", "\n": "\ue001", "\t": "\ue002" };

/** @param {Element} element @param {CSSStyleDeclaration} style @param {Output} out @param {boolean} evenHidden */
function writeText(element, style, out, evenHidden) {
  if (element.localName === "br") out.text += "\n";
  if (CODE_TAGS.has(element.localName) || isSecret(element)) return;
  if (element instanceof HTMLSelectElement || element instanceof HTMLTextAreaElement) {
    out.text += ` ${contentOf(element)} `;
    return;
  }
  out.frame(element);
  const shown = evenHidden || style.visibility === "visible";
  for (const child of shownChildren(element, style)) {
    if (child instanceof Text && shown) {
      const preserved = /^(preserve|break-spaces)/.test(style.whiteSpaceCollapse);
      out.text += preserved
        ? child.data.replace(/[ \n\t]/g, (space) => KEPT[/** @type {" "} */ (space)])
        : child.data.replace(/\s+/g, " ");
    }
    if (!(child instanceof Element)) continue;
    const childStyle = getComputedStyle(child);
    const { display } = childStyle;
    if (display === "none" || isFolded(child, childStyle)) continue;
    const gap =
      display === "inline" || display === "contents"
        ? ""
        : display === "table-cell" || display.startsWith("inline")
          ? " "
          : "\n";
    out.text += gap;
    writeText(child, childStyle, out, evenHidden);
    out.text += display === "table-cell" ? "\t" : gap;
  }
}

/** @param {string} text */
function tidyText(text) {
  const tidy = text.replace(/[ \t\n]{2,}/g, (run) =>
    run.includes("\n") ? "\n" : run.includes("\t") ? run.replaceAll(" ", "") : " ",
  );
  return tidy.replace(/[\ue000-\ue002]/g, (mark) => " \n\t".charAt(mark.charCodeAt(0) - 0xe000));
}

/** The text that the element shows, or would show if it were not hidden. @param {Element} element */
export function textOf(element) {
  const only = element.firstChild;
  if (
    only instanceof Text &&
    only === element.lastChild &&
    !only.data.includes("\n") &&
    !element.shadowRoot &&
    !(element instanceof HTMLTextAreaElement) &&
    !isSecret(element)
  ) {
    return only.data.trim();
  }
  if (element instanceof HTMLScriptElement) return element.type.includes("json") ? element.text : "";
  const out = new Output();
  const style = getComputedStyle(element);
  writeText(element, style, out, style.visibility !== "visible");
  return tidyText([...out.parts.filter((part) => typeof part === "string"), out.text].join("")).trim();
}

/** @param {string} text */
const escaped = (text) =>
  text.replace(/[&<>"]/g, (char) => ({ "&": "&amp;", "<": "&lt;", ">": "&gt;" })[char] ?? "&quot;");

/** @param {Element} element @param {string} name @param {string} value */
const resolved = (element, name, value) =>
  ADDRESSES.has(name) ? (URL.parse(value, element.baseURI)?.href ?? value) : value;

/** A field's attributes tell only how it started. @param {HTMLInputElement | HTMLOptionElement} field */
function liveAttributes(field) {
  if (field instanceof HTMLOptionElement) return field.selected ? [["selected", ""]] : [];
  const value = contentOf(field);
  return field.checked ? [["checked", ""]] : value === null ? [] : [["value", value]];
}

/** @param {Element} element @param {Output} out @param {{ links: boolean, images: boolean } | null} prose What to keep, for Markdown. */
function writeHtml(element, out, prose) {
  const tag = element.localName;
  const data = !prose && element instanceof HTMLScriptElement && element.type.includes("json");
  if (CODE_TAGS.has(tag) && !data) return;
  const style = getComputedStyle(element);
  const hidden = style.display === "none" || isFolded(element, style);
  if (prose && (hidden || (tag === "img" && !prose.images))) return;
  if (prose && tag === "svg") {
    out.text += [...element.querySelectorAll("text")].map((text) => ` ${escaped(text.textContent)} `).join("");
    return;
  }
  if (prose && element.matches("input, select, textarea")) {
    out.text += ` ${escaped(contentOf(element) ?? "")} `;
    return;
  }
  let name = tag;
  let attributes = attributesOf(element).map(([key, value]) => [key, resolved(element, key, value)]);
  if (prose) {
    attributes = attributes.filter(
      ([key = "", value = ""]) =>
        /^(href|src|alt|start|colspan|rowspan|class)$/.test(key) && !value.startsWith("data:"),
    );
    const structural =
      /^(h\d|p|pre|code|[uo]l|li|blockquote|t(able|head|body|foot|r|d|h)|caption|[bh]r|img|b|i|em|strong)$/.test(tag) ||
      (tag === "a" && prose.links);
    if (!structural) name = style.display.startsWith("inline") || style.display === "contents" ? "span" : "div";
    out.frame(element);
  } else {
    const current = new Map(
      /** @type {[string, string][]} */ (attributes.filter(([key]) => !STATE_ATTRIBUTES.has(key ?? ""))),
    );
    const isField = element instanceof HTMLInputElement || element instanceof HTMLOptionElement;
    for (const [key = "", value = ""] of isField ? liveAttributes(element) : []) current.set(key, value);
    if ((hidden || style.visibility !== "visible") && !element.closest("head"))
      current.set("hidden", hidden ? "" : "invisible");
    attributes = [...current];
  }
  const gap = prose && style.display.startsWith("inline-") ? " " : "";
  out.text += `${gap}<${name}${attributes.map(([key, value = ""]) => ` ${key}="${escaped(value)}"`).join("")}>`;
  if (VOID_TAGS.has(name)) return;
  if (element instanceof HTMLTextAreaElement) out.text += escaped(contentOf(element) ?? "");
  for (const child of isSecret(element) || element instanceof HTMLTextAreaElement
    ? []
    : prose
      ? shownChildren(element, style)
      : childrenOf(element)) {
    if (child instanceof Element) writeHtml(child, out, prose);
    else if (child instanceof Text && (!prose || style.visibility === "visible"))
      out.text += data ? child.data.replaceAll("<", "\\u003c") : escaped(child.data);
  }
  out.text += `</${name}>${gap}`;
}

/** @param {{ within: number | null, format: "text" | "html" | "prose", links: boolean, images: boolean }} request @returns {Parts} */
export function content({ within, format, links, images }) {
  const root = within === null ? document.documentElement : elementOf(within);
  const out = new Output();
  if (!root) return [];
  if (format === "text") writeText(root, getComputedStyle(root), out, false);
  else writeHtml(root, out, format === "prose" ? { links, images } : null);
  return [...out.parts, out.text].map((part) =>
    format === "text" && typeof part === "string" ? tidyText(part) : part,
  );
}

/** @typedef {{ query: Query | null, within: number | null, confined: boolean, visible: boolean, limit: number }} Search With no query, `within` itself. */

/** @param {Search} search */
function search({ query, within, confined, visible }) {
  const scope = scopeOf(within);
  if (query)
    return matches(query, scope, confined)
      .map((match) => match.element)
      .filter((element) => !visible || isVisible(element));
  return scope instanceof Element ? [scope] : [];
}

/** @param {Search} request */
export function find(request) {
  const found = search(request);
  const items = found.slice(0, request.limit).map((element) => {
    const role = roleOf(element);
    const { x, y, width, height } = element.getBoundingClientRect();
    const described = {
      tag: element.localName,
      role,
      name: nameOf(element, role),
      text: clip(textOf(element), 100_000),
      value: contentOf(element),
      attributes: attributesOf(element),
      states: [isVisible(element) ? "visible" : "hidden", ...statesOf(element, role)],
      bounds: [x, y, width, height],
    };
    return [idOf(element), described];
  });
  return { total: found.length, items };
}

/** @param {Element} element @param {string} name */
function attributeOf(element, name) {
  if (name === "value" && contentOf(element) !== null && "value" in element) return String(element.value);
  const value =
    isSecret(element) || name === "srcdoc" ? new Map(attributesOf(element)).get(name) : element.getAttribute(name);
  return typeof value === "string" ? resolved(element, name, value) : null;
}

/** @param {Search & { columns: { selector: string, attribute: string | null }[] }} request */
export function rows(request) {
  for (const { selector } of request.columns) {
    if (request.confined) refuseProbing(selector);
    // Names a bad selector even where there are no rows.
    if (selector) byCss(selector, document.createElement("div"));
  }
  const found = search(request);
  const items = found.slice(0, request.limit).map((row) => {
    const values = request.columns.map(({ selector, attribute }) => {
      const cell = selector ? (row.querySelector(selector) ?? byCss(selector, row)[0]) : row;
      if (!cell) return null;
      return attribute ? attributeOf(cell, attribute.toLowerCase()) : textOf(cell);
    });
    return [idOf(row), values];
  });
  return { total: found.length, items };
}
