// An element as HTML: as it is now, with shadow roots flattened and without scripts or secrets.

import { contentOf, words } from "./aria.js";
import { resolved } from "./read.js";
import { attributesOf, isSecret } from "./secrets.js";
import { CODE_TAGS } from "./text.js";
import { childrenOf, isFolded } from "./tree.js";
import { spelledOut } from "./typeset.js";

/** @import { Output } from "./text.js" */

const VOID_TAGS = words("area base br col embed hr img input link meta source track wbr");
const INLINE_TAGS = words("a b cite code em i label small span strong time");

/** @param {string} text */
export const escaped = (text) =>
  text.replace(/[&<>"]/g, (char) => ({ "&": "&amp;", "<": "&lt;", ">": "&gt;" })[char] ?? "&quot;");

/** @param {string} tag @param {Iterable<string[]>} attributes @param {Output} out @param {() => void} writeContent */
export function writeTag(tag, attributes, out, writeContent) {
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
  if (element.localName === "math") attributes.set("alttext", spelledOut(element) ?? "");
  const absent = style.display === "none" || isFolded(element, style);
  if ((absent || style.visibility !== "visible") && !element.closest("head"))
    attributes.set("hidden", absent ? "" : "invisible");
  return attributes;
}

/** @param {Element} element @param {Output} out */
export function writeHtml(element, out) {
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
