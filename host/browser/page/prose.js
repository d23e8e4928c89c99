// What an element shows, as the plain HTML from which the host makes Markdown.

import { CELL_ROLES, contentOf, roleOf, words } from "./aria.js";
import { Grid, isGrid } from "./grid.js";
import { escaped, writeTag } from "./html.js";
import { resolved } from "./read.js";
import { isSecret } from "./secrets.js";
import { CODE_TAGS } from "./text.js";
import { isFolded, shownContent } from "./tree.js";
import { enclosed, isInLine, isStruck, spelledOut } from "./typeset.js";

/** @import { Output } from "./text.js" */
/** @typedef {{ links: boolean, images: boolean, struck: boolean, grid: Grid | null }} Setting `grid` is set between a table and its cells. */

const PROSE_TAGS = words("h1 h2 h3 h4 h5 h6 p pre code ul ol li blockquote br hr img b i em strong");
/** @type {Record<string, string[]>} */
const PROSE_ATTRIBUTES = { a: ["href"], img: ["src", "alt"], ol: ["start"], code: ["class"], pre: ["class"] };

/** @param {Element} element @param {Output} out @param {Setting} outer */
export function writeProse(element, out, outer) {
  const { localName } = element;
  const style = getComputedStyle(element);
  const { display } = style;
  const isLeftOut = CODE_TAGS.has(localName) || (localName === "img" && !outer.images);
  if (isLeftOut || display === "none" || isFolded(element, style)) return;
  if (/^(svg|input|select|textarea)$/.test(localName) || isSecret(element)) {
    const texts =
      localName === "svg"
        ? [...element.querySelectorAll("text")].map((each) => each.textContent)
        : [contentOf(element)];
    out.text += ` ${escaped(texts.join(" "))} `;
    return;
  }
  out.frame(element);
  const setting = !outer.struck && isStruck(style) ? { ...outer, struck: true } : outer;
  const writeContent = (/** @type {Grid | null} */ grid) => {
    const inner = grid === setting.grid ? setting : { ...setting, grid };
    const spelled = spelledOut(element);
    out.seams.start(style, display);
    for (const child of spelled === null ? shownContent(element, style) : [spelled]) {
      if (child instanceof Element) writeProse(child, out, inner);
      else if (typeof child === "string" && style.visibility === "visible") {
        const text = escaped(child).replaceAll("\u00ad", "");
        out.text += out.seams.before(child) + (inner.struck ? enclosed(text, "<del>", "</del>") : text);
      }
    }
    out.seams.end(style, display);
  };

  const { grid } = setting;
  const role = localName === "table" || element.hasAttribute("role") ? roleOf(element) : "";
  if (isGrid(element, role)) return writeTag("table", [], out, () => writeContent(new Grid(out)));
  if (grid && (localName === "tr" || role === "row")) return grid.row(element, () => writeContent(grid));
  if (grid && (localName === "td" || localName === "th" || CELL_ROLES.has(role)))
    return grid.cell(element, () => writeContent(null));
  if (grid && localName === "caption") return writeTag("caption", [], out, () => writeContent(null));

  const isKept = PROSE_TAGS.has(localName) || (localName === "a" && setting.links);
  const tag = isKept ? localName : grid || isInLine(element, display) ? "" : "div";
  const attributes = (PROSE_ATTRIBUTES[tag] ?? []).flatMap((name) => {
    const value = element.getAttribute(name);
    return value && !value.startsWith("data:") ? [[name, resolved(element, name, value)]] : [];
  });
  const gap = display.startsWith("inline-") ? " " : "";
  out.text += gap;
  if (tag) writeTag(tag, attributes, out, () => writeContent(grid));
  else writeContent(grid);
  out.text += gap;
}
