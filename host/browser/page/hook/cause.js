// Which of the page's work an action caused, and how much of it is left.

import { apply, listen, now, on, tell } from "./natives.js";

/** @typedef {{ root: Cause, pending: number, load: boolean, watched: boolean }} Round One action, or the load. */
/** @typedef {{ depth: number, since: number, key: string, parent: Cause | null }} Cause */
/** @typedef {(ran?: boolean) => void} Resume Continues under the cause of a piece of work, and stops waiting for it. */

/** A longer timer is a schedule, not a reaction. */
export const LONGEST_TIMER = 500;
export const LONGEST_ANIMATION = 700;
const INPUT_EVENTS = `pointerover pointermove pointerdown pointerup click dblclick contextmenu wheel keydown keyup
  beforeinput input change submit dragstart dragover drop dragend popstate hashchange`.split(/\s+/);

const ownTasks = new MessageChannel();
const postOwnTask = ownTasks.port2.postMessage.bind(ownTasks.port2);

/** @type {Round | null} */
export let round = null;
/** Why the running code runs. It stays set through microtasks, until a callback with another cause. @type {Cause | null} */
export let cause = null;

/** @param {boolean} load */
export function begin(load) {
  cause = { depth: 0, since: now(), key: "", parent: null };
  round = { root: cause, pending: 0, load, watched: false };
  // Again each time, since `document.open` drops the window's listeners.
  for (const type of INPUT_EVENTS) apply(listen, window, [type, onInput, { capture: true, passive: true }]);
  on(window, "message", onEcho);
}

/** @param {Event} event */
function onInput(event) {
  if (event.isTrusted) resume();
}

/** Makes what runs next the direct doing of the action. */
export function resume() {
  if (round) round.root.since = now();
  cause = round?.root ?? null;
}

export function clearCause() {
  cause = null;
}

/** Has "idle" told once nothing is pending. */
export function watch() {
  if (round) round.watched = true;
  postOwnTask(0);
}

/** Scrolling, what it reveals and a frame's message come a little later, with no link to their cause. */
export function onEcho() {
  cause = round && now() - round.root.since < LONGEST_TIMER ? round.root : null;
}

/** Loops show as the same work twice in one chain of causes. @param {string} key */
function repeats(key) {
  let seen = 0;
  for (let link = cause; link; link = link.parent) if (link.key === key) seen += 1;
  return seen >= (round?.load ? 1 : 2);
}

/**
 * The cause of work that is being scheduled now, or null if the action should not wait for it.
 * @param {"tick" | "hop" | "read"} kind @param {() => string} keyOf @returns {Cause | null}
 */
function follow(kind, keyOf) {
  // The page's own scripts run between other callbacks, which may have left no cause.
  if (!cause && round?.load && document.readyState !== "complete") resume();
  if (!round || !cause) return null;
  if (kind === "read") return cause;
  if (kind === "tick" && now() - cause.since > LONGEST_ANIMATION) return null;
  if (kind === "tick" && !round.load) return cause;
  const key = keyOf();
  if (key && repeats(key)) return null;
  const depth = cause.depth + (kind === "hop" ? 1 : 0);
  return depth > (round.load ? 4 : 6) ? null : { depth, since: cause.since, key, parent: cause };
}

/** @param {"tick" | "hop" | "read"} kind @param {() => string} [keyOf] @returns {Resume} */
export function track(kind, keyOf = () => "") {
  const followed = follow(kind, keyOf);
  const owner = round;
  let held = followed !== null;
  if (owner && held) owner.pending += 1;
  return (ran = true) => {
    if (ran) cause = followed && owner === round ? followed : null;
    if (ran && cause && kind !== "tick") cause.since = now();
    if (!owner || !held) return;
    held = false;
    owner.pending -= 1;
    if (owner.watched && owner.pending === 0) postOwnTask(0);
  };
}

// A task later, so that the continuations of the last piece of work could schedule more.
ownTasks.port1.onmessage = () => {
  if (round && round.pending > 0) return;
  if (round) round.watched = false;
  tell("idle");
};
