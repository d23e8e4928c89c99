// The text that an element shows. It never includes a secret field's content.

import { captionOf, contentOf, words } from "./aria.js";
import { isSecret } from "./secrets.js";
import { frameIds, isFolded, shownContent } from "./tree.js";
import { isInLine, Seams, spelledOut } from "./typeset.js";

export const CODE_TAGS = words("script style noscript template");

/** Text, with a marker where a frame's content belongs. @typedef {(string | { frame: string })[]} Parts */

export class Output {
  /** @type {Parts} */
  parts = [];
  text = "";
  seams = new Seams();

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
export function writeText(element, style, out, evenHidden) {
  if (element.localName === "br") out.text += "\n";
  if (CODE_TAGS.has(element.localName) || isSecret(element)) return;
  if (/^(input|select|textarea)$/.test(element.localName)) {
    const text = element.localName === "input" ? captionOf(element) : contentOf(element);
    if (evenHidden || style.visibility === "visible") out.text += ` ${text ?? ""} `;
    return;
  }
  out.frame(element);
  const spelled = spelledOut(element);
  for (const child of spelled === null ? shownContent(element, style) : [spelled]) {
    if (typeof child === "string" && child && (evenHidden || style.visibility === "visible")) {
      out.text += out.seams.before(child);
      const mayCollapse = /^\s|\s$|\s\s|[^\S ]/.test(child);
      if (!mayCollapse) out.text += child;
      else if (!/^(preserve|break-spaces)/.test(style.whiteSpaceCollapse)) out.text += child.replace(/\s+/g, " ");
      else out.text += child.replace(/[ \n\t]/g, (space) => KEPT[/** @type {" "} */ (space)]);
    }
    if (!(child instanceof Element)) continue;
    const childStyle = getComputedStyle(child);
    const { display } = childStyle;
    if (display === "none" || isFolded(child, childStyle)) continue;
    const gap = display === "table-cell" || display.startsWith("inline-") ? " " : isInLine(child, display) ? "" : "\n";
    out.text += gap;
    out.seams.start(childStyle, display);
    writeText(child, childStyle, out, evenHidden);
    out.seams.end(childStyle, display);
    out.text += display === "table-cell" ? "\t" : gap;
  }
}

/** @param {string} text */
export function tidyText(text) {
  const tidy = text
    .replaceAll("\u00ad", "")
    .replace(/[ \t\n]{2,}/g, (run) => (run.includes("\n") ? "\n" : run.includes("\t") ? run.replaceAll(" ", "") : " "));
  return tidy.replace(/[\ue000-\ue002]/g, (mark) => " \n\t".charAt(mark.charCodeAt(0) - 0xe000));
}

/** The text that the element shows, or would show if it were not hidden. @param {Element} element */
export function textOf(element) {
  const only = element.firstChild;
  if (
    only instanceof Text &&
    only === element.lastChild &&
    !/[\n\u00ad]/.test(only.data) &&
    !element.shadowRoot &&
    !(element instanceof HTMLTextAreaElement) &&
    !isSecret(element)
  ) {
    return only.data.trim();
  }
  if (element instanceof HTMLScriptElement) return element.type.includes("json") ? element.text : "";
  const style = getComputedStyle(element);
  return linesOf(element, style, style.visibility !== "visible").trim();
}

/** An element's text without that of its frames. @param {Element} element @param {CSSStyleDeclaration} style @param {boolean} evenHidden */
export function linesOf(element, style, evenHidden) {
  const out = new Output();
  writeText(element, style, out, evenHidden);
  return tidyText([...out.parts.filter((part) => typeof part === "string"), out.text].join(""));
}
