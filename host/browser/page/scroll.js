// Which pane scrolls, and how far.

import { briefOf } from "./aria.js";
import { isHeard } from "./channel.js";
import { elementOf, Refusal } from "./refs.js";
import { begin } from "./settle.js";
import { ancestors, elementAt, focusedElement, frameIds, isVisible, selectAll } from "./tree.js";

/** @param {string} overflow */
const scrolls = (overflow) => overflow === "auto" || overflow === "scroll";

export const rootPane = () => document.scrollingElement ?? document.documentElement;

/** Whether a user can scroll the element, the page's root aside. @param {Element} element @param {CSSStyleDeclaration} [style] */
export function isPane(element, style = getComputedStyle(element)) {
  if (style.overflow === "visible" || element === document.documentElement || element === rootPane()) return false;
  // The body's overflow belongs to the viewport, unless the root has its own.
  if (element === document.body && getComputedStyle(document.documentElement).overflow === "visible") return false;
  return (
    (scrolls(style.overflowY) && element.scrollHeight > element.clientHeight + 1) ||
    (scrolls(style.overflowX) && element.scrollWidth > element.clientWidth + 1)
  );
}

/** How many pixels are out of view on each side. @param {Element | null} pane */
export function extentOf(pane) {
  if (!pane) return { above: 0, below: 0, left: 0, right: 0 };
  /** Reversed and right-to-left panes count from their far end. @param {number} offset @param {number} range @param {boolean} reversed */
  const sides = (offset, range, reversed) => {
    const before = Math.round(reversed || offset < 0 ? range + offset : offset);
    return [Math.max(0, before), Math.max(0, range - before)];
  };
  const style = getComputedStyle(pane);
  const [above = 0, below = 0] = sides(
    pane.scrollTop,
    pane.scrollHeight - pane.clientHeight,
    style.flexDirection === "column-reverse",
  );
  const [left = 0, right = 0] = sides(
    pane.scrollLeft,
    pane.scrollWidth - pane.clientWidth,
    style.direction === "rtl" || style.writingMode === "vertical-rl",
  );
  return { above, below, left, right };
}

/** The pane that a user who asks to scroll means, or the frame in which to ask again. @param {Element | null} target @param {boolean} sideways */
function choosePane(target, sideways) {
  const hasRange = (/** @type {Element} */ pane) =>
    (sideways ? pane.scrollWidth - pane.clientWidth : pane.scrollHeight - pane.clientHeight) > 1;
  const fits = (/** @type {Element} */ element) => frameIds.has(element) || (isPane(element) && hasRange(element));
  const area = (/** @type {Element} */ element) => element.clientWidth * element.clientHeight;
  const largestIn = (/** @type {Element | Document} */ scope) =>
    selectAll("*", scope)
      .filter((each) => fits(each) && isVisible(each))
      .sort((a, b) => area(b) - area(a))[0];
  if (target)
    return (
      (fits(target) ? target : null) ??
      (target.matches("html, body") ? undefined : (largestIn(target) ?? ancestors(target).find(fits))) ??
      rootPane()
    );

  const middle = ancestors(elementAt({ x: innerWidth / 2, y: innerHeight / 2 }));
  const layer = middle.findLast(
    (each) => each.matches(':modal, [aria-modal="true"]') || getComputedStyle(each).position === "fixed",
  );
  const inLayer = layer && (middle.slice(0, middle.indexOf(layer) + 1).find(fits) ?? largestIn(layer));
  if (inLayer) return inLayer;
  const root = rootPane();
  const locked = [document.documentElement, document.body].some(
    (each) => each && /hidden|clip/.test(getComputedStyle(each)[sideways ? "overflowX" : "overflowY"]),
  );
  // A root that overflows by a margin's width is not what holds the content.
  if (!locked && (sideways ? hasRange(root) : root.scrollHeight > root.clientHeight + 50)) return root;
  const focusedPane = ancestors(focusedElement()).find(
    (each) => fits(each) && area(each) > (innerWidth * innerHeight) / 3,
  );
  return focusedPane ?? largestIn(document) ?? root;
}

/** @param {{ id: number | null, x: number, y: number, in_pages: boolean }} request */
export function scroll({ id, x, y, in_pages }) {
  const target = id === null ? null : elementOf(id);
  const pane = choosePane(target, x !== 0 && y === 0);
  const frame = frameIds.get(pane);
  if (frame) return { frame };
  begin("scroll");
  const before = { x: pane.scrollLeft, y: pane.scrollTop };
  const [left, top] = in_pages ? [x * pane.clientWidth, y * pane.clientHeight] : [x, y];
  pane.scrollBy({ left, top, behavior: "instant" });
  const extent = extentOf(pane);
  // Maps and drawn grids have nothing that scrolls, and move on the wheel.
  const box = target?.getBoundingClientRect() ?? new DOMRect(0, 0, innerWidth, innerHeight);
  const point = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  const under = Object.values(extent).every((side) => side === 0) ? elementAt(point) : null;
  return {
    moved: [Math.round(pane.scrollLeft - before.x), Math.round(pane.scrollTop - before.y)],
    pane: pane === rootPane() ? null : briefOf(pane),
    wheel: under && window === window.top && isHeard(under, "wheel") ? [point, { x: left, y: top }] : null,
  };
}

/** @param {{ id: number }} request */
export function reveal({ id }) {
  const element = elementOf(id);
  if (!isVisible(element)) throw new Refusal("hidden", "is not visible; open what reveals it");
  begin("scroll");
  element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  return briefOf(element);
}
