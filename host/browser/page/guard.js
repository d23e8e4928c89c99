// The last check on input. A page can move between our look and the browser's delivery, so events are
// checked as they arrive, and those that went astray are stopped before the page sees them.

import { ask } from "./channel.js";
import { isSecret } from "./secrets.js";
import { elementAt, focusedElement, shadowOf } from "./tree.js";

const PRESSES = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"];
const OTHER_INPUT = `keydown keypress keyup beforeinput textInput paste wheel dragstart dragenter dragover drop
  pointerover pointerenter pointermove mouseover mouseenter mousemove`.split(/\s+/);

/** Says whether a press that hit an element reaches the target. @type {((hit: Element | null) => boolean) | null} */
let accepts = null;
/** @type {"hit" | "missed" | "unseen"} */
let outcome = "unseen";
/** @type {Element | null} */
let pressed = null;
let shielded = false;
let dragging = false;
/** @type {Event | null} */
let dragStart = null;
let onText = () => {};
/** Resolves as the text that was last expected arrives. @type {Promise<true> | null} */
export let textArrival = null;

/** @param {Event} event */
function stop(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** @param {MouseEvent} event */
function hitOf(event) {
  const [first] = event.composedPath();
  if (!(first instanceof Element)) return null;
  // Seen from here, the path of an event ends at the host of a closed shadow tree.
  return shadowOf(first) && !accepts?.(first) ? elementAt({ x: event.clientX, y: event.clientY }) : first;
}

/**
 * An icon has no width while its hover image loads, so the release, and with it the click, goes to its parent.
 * That ends the hover, and the icon may be back already.
 * @param {PointerEvent} release
 */
function slippedOff(release) {
  const hit = hitOf(release);
  if (accepts?.(hit) || hit?.hasPointerCapture(release.pointerId) || !pressed?.checkVisibility()) return false;
  return !pressed.getBoundingClientRect().width || elementAt({ x: release.clientX, y: release.clientY }) === pressed;
}

/** @param {Event} event */
function onEvent(event) {
  if (!event.isTrusted) return;
  if (shielded) {
    // Cancelling `dragover` is how a page accepts a drop.
    return /^drag(over|enter)/.test(event.type) ? event.stopImmediatePropagation() : stop(event);
  }
  if (event.type === "beforeinput") onText();
  if (dragging && event.type === "dragstart") {
    dragStart = event;
    // Dragging a selection would carry a password into a field that can be read.
    const source = focusedElement();
    if (source && isSecret(source)) stop(event);
  }
  if (!accepts || !(event instanceof MouseEvent) || !PRESSES.includes(event.type)) return;
  if (outcome === "unseen") {
    pressed = hitOf(event);
    outcome = accepts(pressed) ? "hit" : "missed";
  } else if (event instanceof PointerEvent && event.type === "pointerup" && slippedOff(event)) outcome = "missed";
  if (outcome === "missed") stop(event);
}

/** Ours must be the first listeners. `document.open` drops them, so each use adds them again. */
export function installGuard() {
  for (const type of [...PRESSES, ...OTHER_INPUT]) {
    if (type !== "wheel" || shielded) addEventListener(type, onEvent, { capture: true, passive: false });
  }
}

/** @param {(hit: Element | null) => boolean} test */
export function expectPress(test) {
  installGuard();
  accepts = test;
  // Where scripts are off, no listener runs, not even ours.
  outcome = ask("present") ? "unseen" : "hit";
}

export function expectText() {
  installGuard();
  textArrival = new Promise((resolve) => {
    onText = () => resolve(true);
  });
}

/** Where the expected press landed, if one was expected. */
export function verdict() {
  const expected = accepts !== null;
  accepts = null;
  // In a page that loaded before we attached, its own listeners come first and may hide the press from ours.
  return expected ? (outcome === "unseen" && !ask("saw-start") ? "hit" : outcome) : null;
}

/** Keeps all input from this document. */
export function shield() {
  shielded = true;
  installGuard();
}

export function guardDrag() {
  dragging = true;
  dragStart = null;
  installGuard();
}

/** Whether the page has let an HTML drag begin since this was last asked. */
export function takeDragStart() {
  const hasBegun = dragStart?.defaultPrevented === false;
  dragStart = null;
  return hasBegun;
}

/** Ends every kind of guard. */
export function release() {
  accepts = null;
  shielded = false;
  dragging = false;
}
