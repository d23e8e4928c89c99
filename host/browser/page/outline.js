// The snapshot of one document: a tree of what matters to a reader, without the wrappers between.

import {
  ariaOf,
  CELL_ROLES,
  CONTROL_ROLES,
  clip,
  contentOf,
  isEditor,
  labelOf,
  NAMED_BY_CONTENT,
  nameOf,
  roleOf,
  squash,
  statesOf,
  words,
} from "./aria.js";
import { listens } from "./channel.js";
import { isBox } from "./fields.js";
import { dropRepeatedName, foldCell, foldRow, item, LONGEST_NAME, shareListener, tidy } from "./fold.js";
import { areasOf } from "./maps.js";
import { elementOf, idOf } from "./refs.js";
import { extentOf, isPane, rootPane } from "./scroll.js";
import { isSecret } from "./secrets.js";
import { frameIds, isFolded, shownChildren } from "./tree.js";
import { enclosed, isInLine, isStruck, Seams, spelledOut } from "./typeset.js";
import { Viewport } from "./viewport.js";

/** Roles that get a ref though they are no controls, since reads and hovers aim at them. */
const ADDRESSED = words("alertdialog audio canvas dialog grid heading iframe img table treegrid video");
/** Roles that say nothing which their content does not. */
const SILENT = words(
  "list paragraph rowgroup separator text document strong emphasis code time term definition caption",
);
const ONLY_IF_NAMED = words("figure form group img region");
const LONGEST_VALUE = 1000;
const LISTED_OPTIONS = 25;
/** Stands for `~~` until neighbouring struck texts are joined. */
const STRIKE = "\ufdd1";

/** @typedef {{ cursor: string, shown: boolean, muted: boolean, code: boolean, struck: boolean, overflows: boolean }} Inherited */

/** Collects siblings, joining neighbouring text into one item. */
class Siblings {
  /** @type {Item[]} */
  items = [];
  text = "";
  seams = new Seams();

  /** @param {string} text @param {boolean} struck */
  write(text, struck) {
    this.text += this.seams.before(text) + (struck ? enclosed(text, STRIKE, STRIKE) : text);
  }

  /** @param {Item[]} items */
  add(items = []) {
    const text = squash(this.text)
      .replace(/^⏎ ?| ⏎$/g, "")
      .replace(/\ufdd1(?:( ?)\ufdd1)?/g, (_, between) => between ?? "~~");
    this.seams.before(" ");
    // Punctuation between links is all that such a line would hold.
    const glue = /^[,.;:()|·•]$/.test(text) && (items.length > 0 || this.items.length > 0);
    if (text && !glue) this.items.push(item("text", text));
    this.text = "";
    for (const each of items) this.items.push(each);
    return this.items;
  }
}

class Walk {
  /** Never more than the rendered length, so that a walk which stops has filled its budget. */
  size = 0;

  /** @param {number} budget @param {Viewport | null} viewport */
  constructor(budget, viewport) {
    this.budget = budget;
    this.viewport = viewport;
  }

  /** @param {Element} element @param {CSSStyleDeclaration} style @param {Inherited} inherited @param {Siblings} out */
  children(element, style, inherited, out) {
    const spelled = spelledOut(element);
    for (const child of spelled === null ? shownChildren(element, style) : [new Text(spelled)]) {
      if (this.size > this.budget) return;
      if (child instanceof Element) this.element(child, inherited, out);
      else if (child instanceof Text && inherited.shown && !inherited.muted) {
        const text =
          inherited.overflows && this.viewport && child.isConnected ? this.viewport.textOf(child) : child.data;
        const lined = inherited.code ? text.replace(/\n\s*/g, " ⏎ ") : text;
        const kept = lined.length > 80 ? lined.replace(/\s+/g, " ").slice(0, this.budget + 1) : lined;
        out.write(kept, inherited.struck);
        this.size += kept.length > 80 ? kept.length - 2 : squash(kept).length;
      }
    }
  }

  /** @param {Element} element @param {Inherited} parent @param {Siblings} out */
  element(element, parent, out) {
    const place = this.viewport?.placeOf(element);
    if (place === "outside") return;
    const style = getComputedStyle(element);
    const display = style.display;
    if (display === "none" || isFolded(element, style) || element instanceof HTMLAreaElement) return;
    if (element instanceof HTMLImageElement && element.useMap && style.visibility === "visible")
      out.add(areasOf(element).flatMap((area) => this.area(area, style, parent)));

    // Libraries keep a second, unseen field for the form to submit.
    if (isBox(element) && element.tabIndex < 0 && element.ariaHidden === "true" && roleOf(element) === "textbox")
      return;

    const here = {
      cursor: style.cursor,
      shown: style.visibility === "visible",
      muted: parent.muted,
      code: parent.code || element.localName === "pre",
      struck: parent.struck || isStruck(style),
      overflows: place === "across",
    };
    if (element instanceof HTMLLabelElement && element.control)
      return this.label(element, element.control, style, here, out);
    const stated = here.shown ? roleOf(element) : "";
    const role = SILENT.has(stated) || (ONLY_IF_NAMED.has(stated) && !nameOf(element, stated)) ? "" : stated;
    const traits = here.shown && !CONTROL_ROLES.has(role) ? traitsOf(element, here.cursor, parent.cursor) : [];
    if (traits.length > 0 && style.pointerEvents === "none") traits.length = 0;
    if (here.shown && isPane(element, style) && role !== "textbox" && !(element instanceof HTMLSelectElement)) {
      traits.push(scrollState(element));
    }
    if (role || traits.length > 0) {
      const line = this.line(element, role || (stated === "img" ? "img" : "generic"), style, here, traits);
      if (line.length > 0) out.add(line);
      return;
    }
    const breaks = element.localName === "br" || element instanceof SVGTextElement || !isInLine(element, display);
    const gap = display.startsWith("inline-") ? " " : "";
    const before = breaks ? out.add().length : 0;
    out.text += gap;
    out.seams.start(style, display);
    this.children(element, style, here, out);
    out.seams.end(style, display);
    out.text += gap;
    const only = breaks && out.add().length === before + 1 ? out.items[before] : undefined;
    if (only?.role === "text") only.source = element;
  }

  /** @param {HTMLAreaElement} area @param {CSSStyleDeclaration} style Its image's. @param {Inherited} here */
  area(area, style, here) {
    const [role, traits] = [roleOf(area), traitsOf(area, "", "")];
    return role || traits.length > 0 ? this.line(area, role || "generic", style, here, role ? [] : traits) : [];
  }

  /**
   * A label's text is its control's name already. Where it stands in for a hidden control, it shows as that.
   * @param {HTMLLabelElement} label @param {HTMLElement} control @param {CSSStyleDeclaration} style @param {Inherited} here @param {Siblings} out
   */
  label(label, control, style, here, out) {
    const inside = new Siblings();
    const controlStyle = getComputedStyle(control);
    const rendered = control.checkVisibility({ visibilityProperty: true });
    const standsIn = !rendered && here.shown && /^(checkbox|radio|button)$/.test(roleOf(control));
    if (standsIn) inside.add(this.line(control, roleOf(control), controlStyle, here, []));
    const name = rendered || standsIn ? labelOf(control) : "";
    const muted = name !== "" && name.length <= LONGEST_NAME && !control.matches("[aria-label], [aria-labelledby]");
    this.children(label, style, { ...here, muted, cursor: "pointer" }, inside);
    out.add(inside.add());
  }

  /**
   * @param {Element} element @param {string} role @param {CSSStyleDeclaration} style @param {Inherited} here
   * @param {string[]} traits @returns {Item[]} The element's item, or what takes its place.
   */
  line(element, role, style, here, traits) {
    const isControl = CONTROL_ROLES.has(role);
    const line = item(role);
    line.source = element;
    const name = CELL_ROLES.has(role) || role === "row" ? "" : nameOf(element, role);
    line.name = clip(name, LONGEST_NAME);
    line.states = [...statesOf(element, role), ...traits];
    line.acts = isControl || traits.length > 0 || role === "iframe";
    if (line.acts || ADDRESSED.has(role)) line.element = element;
    if (isControl) this.size += role.length + 10;

    if (!describeField(element, line)) {
      const inside = new Siblings();
      this.children(element, style, { ...here, muted: false, cursor: isControl ? "pointer" : here.cursor }, inside);
      line.children = inside.add();
    }
    const actsInside = line.children.some((child) => child.acts);
    line.acts ||= actsInside;
    const mayShare =
      traits.join() === "clickable" && !/^(row|listitem|img|heading|canvas)$/.test(role) && !CELL_ROLES.has(role);
    if (mayShare && shareListener(element, line, here.cursor === "pointer")) {
      if (role === "generic") return line.children;
      line.states = line.states.filter((state) => state !== "clickable");
      if (!ADDRESSED.has(role)) line.element = undefined;
    }
    if (role === "row") return foldRow(line);
    if (CELL_ROLES.has(role)) return foldCell(element, line, actsInside);
    if (NAMED_BY_CONTENT.has(role) && name === line.name) dropRepeatedName(line);
    return tidy(element, line);
  }
}

/** How an element that is no control shows that it can be used. @param {Element} element @param {string} cursor @param {string} parentCursor */
function traitsOf(element, cursor, parentCursor) {
  if (element === document.body || element === document.documentElement) return [];
  const ownCursor = cursor === parentCursor ? "" : cursor;
  if (element.getAttribute("draggable") === "true" || /^(move|grab|.*-resize)$/.test(ownCursor)) return ["draggable"];
  if (element.hasAttribute("ondrop") || (listens(element, "drop") && !listens(element, "key"))) return ["droppable"];
  const inline =
    element.hasAttribute("onclick") || element.hasAttribute("onmousedown") || element.hasAttribute("ondblclick");
  const focusable = element.getAttribute("tabindex") === "0" && ariaOf(element, "role") === null;
  const isClickable = ownCursor === "pointer" || inline || focusable || listens(element, "click");
  return isClickable && !isPartOfButton(element) ? ["clickable"] : [];
}

/** The insides of a custom button have listeners, and are no targets of their own. @param {Element} element */
function isPartOfButton(element) {
  const root = element.getRootNode();
  return root instanceof ShadowRoot && /^(button|link)$/.test(roleOf(root.host));
}

/** @param {Element} pane */
function scrollState(pane) {
  const { above, below, left, right } = extentOf(pane);
  return `scrollable${above + below ? ` above=${above} below=${below}` : ""}${left + right ? ` left=${left} right=${right}` : ""}`;
}

/** Fills in a field's value, and says whether that is all there is to it. @param {Element} element @param {Item} line */
function describeField(element, line) {
  if (isSecret(element)) {
    if ("value" in element ? element.value : element.textContent) line.text = "••••";
    return true;
  }
  const content = contentOf(element);
  if (content === null) return element instanceof HTMLInputElement;
  line.text = clip(squash(content.trim().replace(/\n+/g, " ⏎ ")), LONGEST_VALUE);
  const placeholder = squash(element.getAttribute("placeholder") ?? "");
  if (!content && placeholder && placeholder !== line.name)
    line.states.push(`placeholder=${JSON.stringify(clip(placeholder, 60))}`);
  if (element instanceof HTMLSelectElement) {
    const labels = [...element.options].slice(0, LISTED_OPTIONS).map((option) => clip(squash(option.label), 60));
    const more = element.options.length - labels.length;
    line.children = [item("options", labels.join(" | ") + (more > 0 ? ` | … ${more} more` : ""))];
  }
  return ariaOf(element, "aria-valuenow") === null || element instanceof HTMLInputElement || isEditor(element);
}

/** @typedef {[number, string, string, string[], number | null, string, string | null]} Line Depth, role, name, states, id, text, frame. */

/** @param {Item[]} items @param {number} depth @param {Line[]} lines */
function flatten(items, depth, lines) {
  for (const { role, name, states, element, text, children } of items) {
    lines.push([
      depth,
      role,
      name,
      states,
      element ? idOf(element) : null,
      text,
      (element && frameIds.get(element)) ?? null,
    ]);
    flatten(children, depth + 1, lines);
  }
  return lines;
}

/** About as many characters as the host will make of the items. @param {Item[]} items @param {number} depth @returns {number} */
function lengthOf(items, depth) {
  let length = 0;
  for (const { role, name, states, element, text, children } of items) {
    length += 2 * depth + 3 + role.length + (name ? 3 + name.length : 0) + (text ? 2 + text.length : 0);
    length += states.join("").length + 3 * states.length + (element ? 9 : 0) + lengthOf(children, depth + 1);
  }
  return length;
}

/** @param {Element | null} root @param {number} budget @param {boolean} viewport */
function walkFrom(root, budget, viewport) {
  const walk = new Walk(budget, viewport ? new Viewport() : null);
  const out = new Siblings();
  if (root)
    walk.element(
      root,
      { cursor: "auto", shown: true, muted: false, code: false, struck: false, overflows: false },
      out,
    );
  return { items: out.add(), cut: walk.size > budget };
}

const elementCount = () => document.getElementsByTagName("*").length;
export const isSmall = () => elementCount() < 10_000;
const bulk = () => ({ height: rootPane()?.scrollHeight ?? 0, count: elementCount() });
/** The page's bulk when it last did not fit. Until it shrinks, there is no use in trying again. @type {ReturnType<typeof bulk> | null} */
let tooLarge = null;

function isStillTooLarge() {
  if (!tooLarge) return false;
  const { height, count } = bulk();
  return height > 2 * innerHeight && height >= 0.98 * tooLarge.height && count >= 0.98 * tooLarge.count;
}

/** @param {{ within: number | null, extent: "auto" | "viewport" | "page", budget: number }} request */
export function outline({ within, extent, budget }) {
  const root = within === null ? document.documentElement : elementOf(within);
  let partial = extent === "viewport" || (extent === "auto" && within === null && isStillTooLarge());
  let { items, cut } = walkFrom(root, budget, partial);
  if (extent === "auto" && !partial && (cut || lengthOf(items, 0) > budget)) {
    if (within === null) tooLarge = bulk();
    partial = true;
    ({ items, cut } = walkFrom(root, budget, true));
  }
  return { lines: flatten(items, 0, []), cut, partial, title: document.title, scroll: extentOf(rootPane()) };
}
