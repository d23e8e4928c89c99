// A document or an element as text, as HTML, or as the plain HTML from which the host makes Markdown.

import { CELL_ROLES, contentOf, roleOf, words } from "./aria.js";
import { resolved } from "./read.js";
import { elementOf } from "./refs.js";
import { attributesOf, isSecret } from "./secrets.js";
import { CODE_TAGS, Output, tidyText, writeText } from "./text.js";
import { childrenOf, isFolded, shownContent } from "./tree.js";

/** @typedef {{ links: boolean, images: boolean }} Kept */

const VOID_TAGS = words("area base br col embed hr img input link meta source track wbr");
const INLINE_TAGS = words("a b cite code em i label small span strong time");
const PROSE_TAGS =
  words(`h1 h2 h3 h4 h5 h6 p pre code ul ol li blockquote table thead tbody tfoot tr td th caption br hr
  img b i em strong`);
/** @type {Record<string, string[]>} */
const PROSE_ATTRIBUTES = {
  a: ["href"],
  img: ["src", "alt"],
  ol: ["start"],
  code: ["class"],
  pre: ["class"],
  td: ["colspan", "rowspan"],
  th: ["colspan", "rowspan"],
};

/** @param {string} text */
const escaped = (text) =>
  text.replace(/[&<>"]/g, (char) => ({ "&": "&amp;", "<": "&lt;", ">": "&gt;" })[char] ?? "&quot;");

/** @param {string} tag @param {Iterable<string[]>} attributes @param {Output} out @param {() => void} writeContent */
function writeTag(tag, attributes, out, writeContent) {
  out.text += `<${tag}${[...attributes].map(([name, value = ""]) => ` ${name}="${escaped(value)}"`).join("")}>`;
  if (VOID_TAGS.has(tag)) return;
  writeContent();
  out.text += `</${tag}>`;
}

/** The attributes as they would read if they kept up with the element's state. @param {Element} element @param {CSSStyleDeclaration} style */
function currentAttributes(element, style) {
  const attributes = new Map(attributesOf(element).map(([name, value]) => [name, resolved(element, name, value)]));
  for (const name of ["checked", "selected", "hidden"]) attributes.delete(name);
  if (element instanceof HTMLOptionElement && element.selected) attributes.set("selected", "");
  if (element instanceof HTMLInputElement && element.checked) attributes.set("checked", "");
  const value = element instanceof HTMLInputElement ? contentOf(element) : null;
  if (value !== null) attributes.set("value", value);
  const absent = style.display === "none" || isFolded(element, style);
  if ((absent || style.visibility !== "visible") && !element.closest("head"))
    attributes.set("hidden", absent ? "" : "invisible");
  return attributes;
}

/** @param {Element} element @param {Output} out */
function writeHtml(element, out) {
  const isData = element instanceof HTMLScriptElement && element.type.includes("json");
  if (CODE_TAGS.has(element.localName) && !isData) return;
  const style = getComputedStyle(element);
  // HTML has no layout, so a space says that a style has set this apart. A float may be a word's first letter.
  const isInline = INLINE_TAGS.has(element.localName) || element.localName.includes("-");
  const isApart = isInline && !/^(inline|contents|none)$/.test(style.display);
  const gap = isApart && style.float === "none" && !element.closest("pre") ? " " : "";
  out.text += gap;
  writeTag(element.localName, currentAttributes(element, style), out, () => {
    const isBox = element instanceof HTMLTextAreaElement;
    if (isBox) out.text += escaped(contentOf(element) ?? "");
    for (const child of isBox || isSecret(element) ? [] : childrenOf(element)) {
      if (child instanceof Element) writeHtml(child, out);
      else if (child instanceof Text) out.text += isData ? child.data.replaceAll("<", "\\u003c") : escaped(child.data);
    }
  });
  out.text += gap;
}

/** The tag that says what the element is, if any does. @param {Element} element @param {string} display @param {Kept} kept @param {boolean} inGrid */
function proseTag(element, display, kept, inGrid) {
  const role = element.hasAttribute("role") ? roleOf(element) : "";
  if (/^(grid|treegrid|table)$/.test(role) && !element.querySelector("table")) return "table";
  if (inGrid && role === "row") return "tr";
  if (inGrid && CELL_ROLES.has(role)) return role === "columnheader" ? "th" : "td";
  if (PROSE_TAGS.has(element.localName) || (element.localName === "a" && kept.links)) return element.localName;
  return inGrid || display.startsWith("inline") || display === "contents" ? "" : "div";
}

/** @param {Element} element @param {Output} out @param {Kept} kept @param {boolean} inGrid Between a table and its cells. */
function writeProse(element, out, kept, inGrid) {
  const { localName } = element;
  const style = getComputedStyle(element);
  const { display } = style;
  if (
    CODE_TAGS.has(localName) ||
    display === "none" ||
    isFolded(element, style) ||
    (localName === "img" && !kept.images)
  )
    return;
  if (/^(svg|input|select|textarea)$/.test(localName) || isSecret(element)) {
    const texts =
      localName === "svg"
        ? [...element.querySelectorAll("text")].map((each) => each.textContent)
        : [contentOf(element)];
    out.text += ` ${escaped(texts.join(" "))} `;
    return;
  }
  out.frame(element);
  const tag = proseTag(element, display, kept, inGrid);
  const writeContent = () => {
    const staysInGrid = tag === "table" || (inGrid && !/^(td|th|caption)$/.test(tag));
    for (const child of shownContent(element, style)) {
      if (child instanceof Element) writeProse(child, out, kept, staysInGrid);
      else if (typeof child === "string" && style.visibility === "visible") out.text += escaped(child);
    }
  };
  const attributes = (PROSE_ATTRIBUTES[tag] ?? []).flatMap((name) => {
    const value = element.getAttribute(name);
    return value && !value.startsWith("data:") ? [[name, resolved(element, name, value)]] : [];
  });
  const gap = display.startsWith("inline-") ? " " : "";
  out.text += gap;
  if (tag) writeTag(tag, attributes, out, writeContent);
  else writeContent();
  out.text += gap;
}

/** @param {{ within: number | null, format: "text" | "html" | "prose" } & Kept} request */
export function content({ within, format, links, images }) {
  const root = within === null ? document.documentElement : elementOf(within);
  const out = new Output();
  if (!root) return [];
  if (format === "text") writeText(root, getComputedStyle(root), out, false);
  else if (format === "html") writeHtml(root, out);
  else writeProse(root, out, { links, images }, false);
  return [...out.parts, out.text].map((part) =>
    format === "text" && typeof part === "string" ? tidyText(part) : part,
  );
}
