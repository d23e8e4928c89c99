// Where to point so that the pointer reaches an element.

import { briefOf, controlAround, isDisabled } from "./aria.js";
import { ask } from "./channel.js";
import { leaveField } from "./fields.js";
import { expectPress } from "./guard.js";
import { elementOf, idOf, Refusal } from "./refs.js";
import { isPane, rootPane } from "./scroll.js";
import { begin, nextFrame } from "./settle.js";
import {
  ancestors,
  boxesOf,
  elementAt,
  frameIds,
  holds,
  isFrame,
  labelsOf,
  looseLabelOf,
  selectAll,
  surfacesOf,
} from "./tree.js";

/** The middle first; then the places that a badge, a sticky bar or a nested button may leave free. */
const SPOTS = [0.5, 0.15, 0.85].flatMap((y) => [0.5, 0.15, 0.85, 0.03, 0.97].map((x) => ({ x, y })));
const MOVING = /^(transform|translate|scale|rotate|top|left|right|bottom|inset|margin|height|width|max)/;

/** @param {Element} element */
function isSliding(element) {
  const chain = ancestors(element);
  return document.getAnimations().some(({ effect, playState }) => {
    if (playState !== "running" || !(effect instanceof KeyframeEffect) || effect.pseudoElement) return false;
    const { endTime, localTime } = effect.getComputedTiming();
    const moves = () => effect.getKeyframes().some((frame) => Object.keys(frame).some((key) => MOVING.test(key)));
    return effect.target && chain.includes(effect.target) && Number(endTime) - Number(localTime) < 1500 && moves();
  });
}

/** Whether a press on a given element counts as one on the target. @param {Element} target @returns {(hit: Element | null) => boolean} */
function reaches(target) {
  const labels = [...labelsOf(target), ...[looseLabelOf(target)].filter((label) => label !== null)];
  // The text or icon of a button may let the pointer through to the button.
  const around = getComputedStyle(target).pointerEvents === "none" ? controlAround(target) : undefined;
  const control = target instanceof HTMLLabelElement ? target.control : null;
  return (hit) => {
    if (holds(target, hit) || (around && holds(around, hit)) || (control && hit === control)) return true;
    // A link inside a label takes the click for itself.
    return labels.some((label) => holds(label, hit) && !holds(label, controlAround(hit) ?? null));
  };
}

/** @param {DOMRect} box */
const area = (box) => box.width * box.height;

/** @param {Element[]} surfaces @param {(hit: Element | null) => boolean} accepts @returns {{ point?: Point, cover?: Element }} */
function findSpot(surfaces, accepts) {
  let nested;
  let cover;
  for (const surface of surfaces) {
    for (const box of boxesOf(surface).slice(0, 4)) {
      const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
      const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
      if (width < 1 || height < 1) continue;
      for (const spot of SPOTS) {
        const point = { x: left + width * spot.x, y: top + height * spot.y };
        const hit = elementAt(point);
        if (!hit) continue;
        if (!accepts(hit)) {
          cover ??= hit;
          continue;
        }
        // A click on a row must not land on the row's own delete button.
        const control = isFrame(hit) ? hit : controlAround(hit);
        if (!control || control === surface || !holds(surface, control) || surface instanceof HTMLLabelElement)
          return { point };
        // A tab or a card may be little more than a frame around its link.
        if (area(control.getBoundingClientRect()) > 0.7 * area(box)) return { point };
        nested ??= point;
      }
    }
  }
  return { point: nested, cover };
}

/**
 * When a list pops up under the resting pointer, jQuery UI's autocomplete spends the next move on the item
 * that was there. So the pointer crosses a neighbour first, as a hand does. Returns how far below that is, or 0.
 * @param {Point} point
 */
function approach({ x, y }) {
  const item = elementAt({ x, y })?.closest("ul > li");
  const list = item?.parentElement;
  if (!item || !list?.matches(":hover") || item.matches(":hover")) return 0;
  if (getComputedStyle(list).position !== "absolute" || list.querySelector("ul")) return 0;
  const { top, bottom } = item.getBoundingClientRect();
  const across = [top - 3, bottom + 3].find((edge) => elementAt({ x, y: edge })?.closest("li")?.parentElement === list);
  return across === undefined ? 0 : across - y;
}

/** Names the whole banner or dialog, not the paragraph of it that was hit. @param {Element} target @param {Element | undefined} cover */
function coveredBy(target, cover) {
  if (!cover) return new Refusal("hidden", "lies outside the part of the page that can be scrolled into view");
  if (ancestors(target).some((each) => each.hasAttribute("inert")))
    return new Refusal("disabled", "is in an inert part of the page");
  if (getComputedStyle(target).pointerEvents === "none" && holds(cover, target))
    return new Refusal("disabled", "takes no pointer input (pointer-events: none)");
  const layers = ancestors(cover).filter(
    (each) => !holds(each, target) && getComputedStyle(each).position !== "static",
  );
  return new Refusal("covered", "is covered by", layers.at(-1) ?? cover);
}

/** @param {{ id: number, at: Point | null, press: boolean, still: boolean, fresh: boolean }} request */
export function aim({ id, at, press, still, fresh }) {
  const target = elementOf(id);
  const surfaces = surfacesOf(target);
  if (!at && surfaces.length === 0) {
    const advice =
      target instanceof HTMLOptionElement ? "use select_dropdown on its list" : "open or hover over what reveals it";
    throw new Refusal("hidden", `is not visible; ${advice}`);
  }
  const control = target instanceof HTMLLabelElement ? target.control : controlAround(target);
  if (press && isDisabled(control ?? target)) throw new Refusal("disabled", "is disabled");
  if (still && isSliding(target)) throw new Refusal("covered", "keeps moving");

  // A marker that lets the pointer through is still a place to hover or drop.
  const isPlace = at !== null || (!press && getComputedStyle(target).pointerEvents === "none");
  const accepts = isPlace ? () => true : reaches(target);
  let { point, cover } = at ? { point: at, cover: undefined } : findSpot(surfaces, accepts);
  let scrolled = false;
  // A sticky header covers one alignment and a sticky footer another.
  for (const block of /** @type {const} */ (["center", "end", "start"])) {
    if (point) break;
    surfaces.at(-1)?.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
    scrolled = true;
    const again = findSpot(surfaces, accepts);
    point = again.point;
    if (block === "center") cover = again.cover;
  }
  if (!point) {
    const refusal = coveredBy(target, cover);
    if (press && refusal.culprit) leaveField(refusal.culprit);
    throw refusal;
  }
  if (fresh) begin("point");
  // What lands on a frame or on a disabled control fires no event in this document.
  const hit = elementAt(point);
  if (press && hit && !isFrame(hit) && !hit.closest(":disabled, embed, object")) expectPress(accepts);
  return {
    point,
    scrolled,
    approach: press ? approach(point) : 0,
    subject: briefOf(target),
    frame: hit && frameIds.get(hit),
  };
}

/** Maps a frame's viewport onto this one's, through any scaling and rotation above it. @param {Element} owner */
function frameMatrix(owner) {
  let linear = new DOMMatrix();
  for (const each of ancestors(owner)) {
    const { transform, scale, rotate, zoom } = getComputedStyle(each);
    const own = `${/^\S+deg$/.test(rotate) ? `rotate(${rotate})` : ""} ${scale === "none" ? "" : `scale(${scale.split(" ").slice(0, 2)})`} scale(${zoom})`;
    const { a, b, c, d } = new DOMMatrix(own.trim()).multiply(new DOMMatrix(transform));
    linear = new DOMMatrix([a, b, c, d, 0, 0]).multiply(linear);
  }
  // The middle of a transformed box is the middle of its bounds.
  const bounds = owner.getBoundingClientRect();
  const style = getComputedStyle(owner);
  const { offsetWidth, offsetHeight } = /** @type {HTMLElement} */ (owner);
  const inset = {
    x: owner.clientLeft + Number.parseFloat(style.paddingLeft),
    y: owner.clientTop + Number.parseFloat(style.paddingTop),
  };
  const middle = new DOMMatrix().translate(bounds.x + bounds.width / 2, bounds.y + bounds.height / 2);
  return middle.multiply(linear).translate(inset.x - offsetWidth / 2, inset.y - offsetHeight / 2);
}

/** @param {string} frame */
function ownerOf(frame) {
  const owner = selectAll("iframe, frame, object, embed").find((each) => frameIds.get(each) === frame);
  if (!owner) throw new Refusal("stale", "is in a frame that is no longer on the page");
  return owner;
}

/** Carries points of a frame into this document. @param {{ frame: string, points: Point[] }} request */
export function project({ frame, points }) {
  const matrix = frameMatrix(ownerOf(frame));
  return points.map((point) => matrix.transformPoint(point));
}

/** Like `aim`, for a point inside one of this document's frames. @param {{ frame: string, point: Point }} request */
export function aimThrough({ frame, point }) {
  const owner = ownerOf(frame);
  if (surfacesOf(owner).length === 0) throw new Refusal("hidden", "is in a frame that is not visible");
  if (isSliding(owner)) throw new Refusal("covered", "is in a frame that keeps moving");
  const here = () => frameMatrix(owner).transformPoint(point);
  const scrolled = elementAt(here()) !== owner;
  for (const pane of scrolled ? [...ancestors(owner).filter((each) => isPane(each)), rootPane()] : []) {
    const box = pane === rootPane() ? new DOMRect(0, 0, innerWidth, innerHeight) : pane.getBoundingClientRect();
    const { x, y } = here();
    pane.scrollBy({ left: x - box.x - box.width / 2, top: y - box.y - box.height / 2, behavior: "instant" });
  }
  const hit = elementAt(here());
  if (hit !== owner) throw coveredBy(owner, hit ?? undefined);
  // The frame may pass the news of the input on to this document.
  begin();
  return { point: here(), scrolled };
}

/** The browser routes input between processes by the last frame drawn. */
export async function painted() {
  if (!ask("present")) return;
  await nextFrame();
  await nextFrame();
}

/** What lies at a point: an element, or a frame and the point within it. @param {{ point: Point }} request */
export function pick({ point }) {
  const hit = elementAt(point);
  if (!hit)
    throw new Refusal(
      "invalid",
      `(${point.x}, ${point.y}) is outside the viewport, which is ${innerWidth} by ${innerHeight}`,
    );
  const frame = frameIds.get(hit);
  return { id: idOf(hit), frame, point: frame ? frameMatrix(hit).inverse().transformPoint(point) : point };
}
