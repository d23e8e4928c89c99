// What an element shows, as the plain HTML from which the host makes Markdown.

import { CELL_ROLES, captionOf, contentOf, labelOf, roleOf, words } from "./aria.js";
import { Grid, isGrid } from "./grid.js";
import { escaped, writeTag } from "./html.js";
import { resolved } from "./read.js";
import { isSecret } from "./secrets.js";
import { CODE_TAGS, linesOf } from "./text.js";
import { isFolded, shownContent } from "./tree.js";
import { enclosed, isInLine, isStruck, spelledOut } from "./typeset.js";

/** @import { Output } from "./text.js" */

/**
 * @typedef {object} Setting
 * @property {boolean} links Whether to keep addresses.
 * @property {boolean} images
 * @property {boolean} [struck]
 * @property {boolean} [oneLine] In a link, a heading or a cell, where Markdown allows no paragraphs.
 * @property {Grid} [grid] Between a table and its cells.
 */

const PHRASE_TAGS = words("code img b i em strong");
const BLOCK_TAGS = words("h1 h2 h3 h4 h5 h6 p ul ol li blockquote br hr");
/** @type {Record<string, string[]>} */
const PROSE_ATTRIBUTES = { a: ["href"], img: ["src", "alt"], ol: ["start"] };

/** @param {Element} element @param {Output} out @param {Setting} outer */
export function writeProse(element, out, outer) {
  const { localName } = element;
  const style = getComputedStyle(element);
  const { display } = style;
  if (CODE_TAGS.has(localName) || display === "none" || isFolded(element, style)) return;
  const standIn = standInFor(element, outer);
  if (standIn !== null) {
    if (style.visibility === "visible") out.text += ` ${escaped(standIn)} `;
    return;
  }
  if (localName === "img" && style.visibility !== "visible") return;
  out.frame(element);
  const setting = !outer.struck && isStruck(style) ? { ...outer, struck: true } : outer;
  const { grid, oneLine, links } = setting;
  const writeContent = (inner = setting) => {
    out.seams.start(style, display);
    writeChildren(element, style, out, inner);
    out.seams.end(style, display);
  };

  const role = localName === "table" || element.hasAttribute("role") ? roleOf(element) : "";
  if (!oneLine && isGrid(element, role))
    return writeTag("table", [], out, () => writeContent({ ...setting, grid: new Grid(out) }));
  if (grid) {
    const writeCell = () => writeContent({ ...setting, grid: undefined, oneLine: true });
    if (localName === "tr" || role === "row") return grid.row(element, writeContent);
    if (localName === "td" || localName === "th" || CELL_ROLES.has(role)) return grid.cell(element, writeCell);
    if (localName === "caption") return writeTag("caption", [], out, writeCell);
  }
  // A code block can hold no links, and a server's list of files is little else.
  if (localName === "pre" && !oneLine && !(links && element.querySelector("a[href]")))
    return writeCode(element, style, out);

  const isApart = localName === "br" || !isInLine(element, display);
  const isKept = PHRASE_TAGS.has(localName) || (localName === "a" && links) || (BLOCK_TAGS.has(localName) && !oneLine);
  const tag = isKept ? localName : isApart && !oneLine && !grid ? "div" : "";
  const attributes = (PROSE_ATTRIBUTES[tag] ?? []).flatMap((name) => {
    const value = element.getAttribute(name);
    return value && !value.startsWith("data:") ? [[name, resolved(element, name, value)]] : [];
  });
  const inner = localName === "svg" || (tag && /^(a|h\d)$/.test(tag)) ? { ...setting, oneLine: true } : setting;
  const gap = isApart || display.startsWith("inline-") ? " " : "";
  out.text += gap;
  if (tag) writeTag(tag, attributes, out, () => writeContent(inner));
  else writeContent(inner);
  out.text += gap;
}

/** @param {Element} element @param {CSSStyleDeclaration} style @param {Output} out @param {Setting} setting */
function writeChildren(element, style, out, setting) {
  const spelled = spelledOut(element);
  for (const child of spelled === null ? shownContent(element, style) : [spelled]) {
    if (child instanceof Element) writeProse(child, out, setting);
    if (typeof child !== "string" || style.visibility !== "visible") continue;
    const keepsLines = !setting.oneLine && child.includes("\n") && style.whiteSpaceCollapse !== "collapse";
    const plain = escaped(child).replaceAll("\u00ad", "");
    const text = keepsLines ? plain.replaceAll("\n", "<br>") : plain;
    out.text += out.seams.before(child) + (setting.struck ? enclosed(text, "<del>", "</del>") : text);
  }
}

/** The class names the language. @param {Element} pre @param {CSSStyleDeclaration} style @param {Output} out */
function writeCode(pre, style, out) {
  const classes = [pre, pre.querySelector("code")].map((each) => each?.getAttribute("class") ?? "").join(" ");
  const code = linesOf(pre, style, false).replace(/^\n+/, "").trimEnd();
  if (code) out.text += `<pre><code class="${escaped(classes)}">${escaped(code)}</code></pre>`;
}

/** The words for an element whose content is not walked, or null. @param {Element} element @param {Setting} setting */
function standInFor(element, { images, oneLine }) {
  const { localName } = element;
  // In a link or a cell, a picture is often all there is.
  if (localName === "img") return images ? null : oneLine ? labelOf(element) : "";
  if (localName === "svg") return element.querySelector("text, foreignObject") ? null : oneLine ? labelOf(element) : "";
  if (element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type))
    return element.checked ? "☑" : "☐";
  if (!/^(input|select|textarea)$/.test(localName) && !isSecret(element)) return null;
  return contentOf(element) ?? captionOf(element);
}
