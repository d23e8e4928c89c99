// The tree as it is rendered: shadow roots, open or closed, in place of their hosts' children.

import { boundsOf, imageOf } from "./maps.js";

/** @type {WeakMap<Element, ShadowRoot>} */
export const shadowRoots = new WeakMap();

/** The host's id of the frame that each `iframe` shows. @type {WeakMap<Element, string>} */
export const frameIds = new WeakMap();

/** The members that this script uses on any element. */
const MEMBERS = `attributes checkVisibility closest dispatchEvent firstChild firstElementChild getAttribute
  getAttributeNames getBoundingClientRect getClientRects getRootNode hasAttribute isConnected lastChild localName matches
  nextSibling parentElement parentNode querySelector querySelectorAll shadowRoot`.split(/\s+/);

/**
 * A form's fields shadow its members, even in an isolated world. Such a form is passed over, and its
 * content counts as its parent's.
 * @param {Node | null} node
 */
const isShadowed = (node) => node instanceof HTMLFormElement && MEMBERS.some((name) => Object.hasOwn(node, name));

/** @param {Node} node @param {"firstChild" | "nextSibling" | "parentNode"} key @returns {Node | null} */
const link = (node, key) => (node instanceof HTMLFormElement ? Reflect.get(Node.prototype, key, node) : node[key]);

/** Most pages have no shadow root, and their queries need not look at every element for one. */
let hasShadows = false;

export function expectShadows() {
  hasShadows = true;
}

/** @param {Element} element */
export function shadowOf(element) {
  const open = element.shadowRoot;
  // A form's field may have that name.
  if (!(open instanceof ShadowRoot)) return hasShadows ? shadowRoots.get(element) : undefined;
  hasShadows = true;
  return open;
}

/** @param {Element} element @returns {Node[]} */
export function childrenOf(element) {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  if (assigned.length > 0) return assigned;
  return collectChildren(shadowOf(element) ?? element, assigned);
}

/** @param {Node} parent @param {Node[]} children */
function collectChildren(parent, children) {
  for (let child = link(parent, "firstChild"); child; child = link(child, "nextSibling")) {
    if (!isShadowed(child)) children.push(child);
    else if (getComputedStyle(/** @type {Element} */ (child)).display !== "none") collectChildren(child, children);
  }
  return children;
}

/** @param {Element} element @returns {Element | null} */
export function parentOf(element) {
  const parent = link(element, "parentNode");
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  if (isShadowed(parent)) return parentOf(parent);
  // `assignedSlot` keeps quiet about closed trees.
  const slots = shadowOf(parent)?.querySelectorAll("slot") ?? [];
  return [...slots].find((slot) => slot.name === element.slot) ?? parent;
}

/** The element, then each element above it. @param {Element | null} element */
export function ancestors(element) {
  const chain = [];
  for (let each = element; each; each = parentOf(each)) chain.push(each);
  return chain;
}

/** @param {Element} outer @param {Element | null} inner */
export const holds = (outer, inner) => ancestors(inner).includes(outer);

/** The scope, and every shadow root below it. @param {Element | Document} scope */
export function rootsUnder(scope) {
  /** @type {(Element | Document | ShadowRoot)[]} */
  const roots = [scope];
  const own = scope instanceof Element && shadowOf(scope);
  if (own) roots.push(own);
  for (const root of hasShadows ? roots : []) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    while (walker.nextNode()) {
      const shadow = shadowOf(/** @type {Element} */ (walker.currentNode));
      if (shadow) roots.push(shadow);
    }
  }
  return roots;
}

/** `querySelectorAll` in every tree under the scope. @param {string} selector @param {Element | Document} [scope] */
export const selectAll = (selector, scope = document) =>
  rootsUnder(scope).flatMap((root) => [...root.querySelectorAll(selector)].filter((each) => !isShadowed(each)));

/** The labels of each tree by their controls, for as long as this script keeps running. @type {Map<Node, Map<Element | null, Element[]>>} */
const labelIndex = new Map();

/** `element.labels` walks the whole document, once for each element. @param {Element} element @returns {Element[]} */
export function labelsOf(element) {
  if (!("labels" in element) && !element.localName.includes("-")) return [];
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  if (labelIndex.size === 0) queueMicrotask(() => labelIndex.clear());
  const index = labelIndex.get(root) ?? Map.groupBy(root.querySelectorAll("label"), (label) => label.control);
  labelIndex.set(root, index);
  const own = index.get(element);
  if (own || !(root instanceof ShadowRoot)) return own ?? [];
  // A label outside a custom element names the one field inside it.
  const fields = root.querySelectorAll("button, input, select, textarea");
  return fields.length === 1 && fields[0] === element ? labelsOf(root.host) : [];
}

/** The label beside a field that its author did not tie to it. @param {Element} element */
export function looseLabelOf(element) {
  const isToggle = element.matches("input[type=checkbox], input[type=radio]");
  const label = isToggle ? element.nextElementSibling : element.previousElementSibling;
  if (!("labels" in element && label instanceof HTMLLabelElement) || label.control) return null;
  // Where labels stand on the other side, this one is the neighbour's.
  const first = element.parentElement?.querySelector(":scope > :is(label, input:not([type=hidden]), select, textarea)");
  return first instanceof HTMLLabelElement === isToggle ? null : label;
}

/** @param {Point} point */
export function elementAt({ x, y }) {
  let hit = document.elementFromPoint(x, y);
  for (;;) {
    if (hit && isShadowed(hit)) return parentOf(hit);
    const inner = hit && shadowOf(hit)?.elementFromPoint(x, y);
    if (!inner || inner === hit || inner.getRootNode() !== (hit && shadowOf(hit))) return hit;
    hit = inner;
  }
}

export function focusedElement() {
  let focused = document.activeElement;
  for (;;) {
    const inner = focused && shadowOf(focused)?.activeElement;
    if (!inner) return focused;
    focused = inner;
  }
}

/** @param {Element} element */
export const isFrame = (element) =>
  element.localName === "iframe" || element.localName === "frame" || frameIds.has(element);

/** Such an editor's own element may have no size. @param {Element} element */
export const drawsItself = (element) => element instanceof HTMLElement && element.editContext instanceof EditContext;

/** Whether it is closed though displayed: faded out, or cut off like a folded panel. @param {Element} element @param {CSSStyleDeclaration} style */
export function isFolded(element, style) {
  // A field may be transparent under its styled stand-in, and what is fading in is not closed.
  if (style.opacity === "0" && style.pointerEvents === "none" && !("labels" in element)) {
    return !element
      .getAnimations()
      .some(({ effect }) => effect instanceof KeyframeEffect && effect.getKeyframes().at(-1)?.opacity !== "0");
  }
  if (style.overflow === "visible" || style.display === "inline" || style.display === "contents") return false;
  if (element === document.body || element === document.documentElement || !(element instanceof HTMLElement))
    return false;
  if (drawsItself(element)) return false;
  const isFlat = element.clientHeight === 0 && style.overflowY !== "visible";
  if (!isFlat && !(element.clientWidth === 0 && style.overflowX !== "visible")) return false;
  // What is fixed escapes it, and an empty box is a common place to mount a toast or a dialog.
  const mounted = element.querySelectorAll(":scope > *, :scope > * > :first-child");
  // It is also where a code editor keeps the field that takes its keys.
  const escapes = (/** @type {Element} */ each) =>
    getComputedStyle(each).position === "fixed" ||
    (each instanceof HTMLTextAreaElement && getComputedStyle(each).position === "absolute");
  return ![...mounted].slice(0, 10).some(escapes);
}

const UNDRAWN = /^(title|desc|defs|style|script|symbol|metadata)$/;

/** @param {Element} element @param {CSSStyleDeclaration} style */
function hidesContent(element, style) {
  const replaced = element instanceof HTMLMediaElement || element.localName === "noscript" || isFrame(element);
  const undrawn = element instanceof SVGElement && UNDRAWN.test(element.localName);
  return replaced || undrawn || style.contentVisibility === "hidden";
}

/** The children that a displayed element shows. @param {Element} element @param {CSSStyleDeclaration} style */
export function shownChildren(element, style) {
  if (element instanceof HTMLDetailsElement && !element.open) return [...element.querySelectorAll(":scope > summary")];
  return hidesContent(element, style) ? [] : childrenOf(element);
}

/** The same with texts as strings, since each node that a script touches costs an object. @param {Element} element @param {CSSStyleDeclaration} style */
export function shownContent(element, style) {
  const isLeaf = !element.firstElementChild && !shadowOf(element) && !/^(details|slot)$/.test(element.localName);
  if (isLeaf) return hidesContent(element, style) ? [] : [element.textContent];
  return shownChildren(element, style).map((child) => (child instanceof Text ? child.data : child));
}

/** The boxes that the element or, if it has none, its content takes up. @param {Element} element @returns {DOMRect[]} */
export function boxesOf(element) {
  if (element instanceof HTMLAreaElement) return [boundsOf(element)];
  const solid = (/** @type {DOMRectList} */ boxes) => [...boxes].filter((box) => box.width > 0 && box.height > 0);
  const own = solid(element.getClientRects());
  if (own.length > 0) return own;
  const style = getComputedStyle(element);
  if (style.display === "none") return [];
  return shownChildren(element, style).flatMap((child) => {
    if (child instanceof Element) return boxesOf(child);
    const range = new Range();
    range.selectNodeContents(child);
    return solid(range.getClientRects());
  });
}

/** @param {Element} element @returns {boolean} */
export function isVisible(element) {
  if (element instanceof HTMLAreaElement) return [imageOf(element)].some((image) => image && isVisible(image));
  const style = getComputedStyle(element);
  if (style.visibility !== "visible" || (style.display !== "contents" && !element.checkVisibility())) return false;
  if (boxesOf(element).length === 0 && !drawsItself(element)) return false;
  let escapes = false;
  for (const each of ancestors(element)) {
    const eachStyle = getComputedStyle(each);
    if ((!escapes || eachStyle.opacity === "0") && isFolded(each, eachStyle)) return false;
    escapes ||= eachStyle.position === "fixed" || eachStyle.position === "absolute";
  }
  return true;
}

/** What a user sees of a control: itself, or the label or image that stands in for it. @param {Element} element */
export function surfacesOf(element) {
  if (element instanceof HTMLAreaElement) return [element, imageOf(element) ?? element].filter(isVisible);
  const standsIn = element instanceof HTMLInputElement && ["checkbox", "radio", "file"].includes(element.type);
  return [element, ...(standsIn ? labelsOf(element) : [])].filter(isVisible);
}
