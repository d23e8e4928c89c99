// Wraps the timers, frames and animations by which a page puts work off, so that the work keeps its cause.

import { cause, clearCause, LONGEST_ANIMATION, LONGEST_TIMER, round, track } from "./cause.js";
import { apply, later, on, sourceOf, then, Wrapper, wrap, wrapAccessor, wrapClass } from "./natives.js";
import { expect } from "./waits.js";

/** @import { Resume } from "./cause.js" */
/** @import { Around } from "./natives.js" */

/** Timers up to this, frames and messages are steps of one rendering or animation. */
const TICK = 50;

/** @param {string} start @param {string[]} stops @param {Map<unknown, Resume>} waiting @param {number} longest */
function wrapScheduler(start, stops, waiting, longest) {
  const repeating = start === "setInterval";
  wrap(window, start, (native, self, args) => {
    const callback = args[0];
    if (typeof callback !== "function") return apply(native, self, args);
    const delay = +args[1] || 0;
    if (delay > longest || (repeating && round?.load)) {
      args[0] = new Wrapper(callback, { apply: runUncaused });
      return apply(native, self, args);
    }
    const schedule = () => track(delay > TICK ? "hop" : "tick", () => delay + apply(sourceOf, callback, []));
    args[0] = (/** @type {unknown[]} */ ...given) => {
      waiting.get(id)?.();
      if (repeating) waiting.set(id, schedule());
      else waiting.delete(id);
      return apply(callback, window, given);
    };
    const id = apply(native, self, args);
    waiting.set(id, schedule());
    return id;
  });
  for (const stop of stops) {
    wrap(window, stop, (native, self, args) => {
      waiting.get(args[0])?.(false);
      waiting.delete(args[0]);
      return apply(native, self, args);
    });
  }
}

/** @param {Function} callback @param {unknown} self @param {unknown[]} args */
function runUncaused(callback, self, args) {
  clearCause();
  return apply(callback, self, args);
}

export function trackTimers() {
  const timers = new Map();
  wrapScheduler("setTimeout", ["clearTimeout", "clearInterval"], timers, LONGEST_TIMER);
  wrapScheduler("setInterval", [], timers, LONGEST_TIMER);
  wrapScheduler("requestAnimationFrame", ["cancelAnimationFrame"], new Map(), 0);
  // React and other schedulers yield through a channel of their own.
  /** @type {WeakMap<MessagePort, Resume[]>} */
  const sent = new WeakMap();
  wrapClass("MessageChannel", (create) => {
    const pair = create();
    /** @type {Resume[]} */
    const queue = [];
    sent.set(pair.port2, queue);
    on(pair.port1, "message", () => {
      clearCause();
      queue.shift()?.();
    });
    return pair;
  });
  wrap(MessagePort.prototype, "postMessage", (native, self, args) => {
    const queue = cause && sent.get(self);
    if (queue) {
      const resume = track("tick");
      // The other end may have been handed to a worker.
      later(resume, TICK, false);
      if (queue.push(resume) > 16) queue.shift();
    }
    return apply(native, self, args);
  });
  wrap(Document.prototype, "startViewTransition", (native, self, args) => {
    const transition = apply(native, self, args);
    const resume = track("read");
    apply(then, transition.updateCallbackDone, [() => resume(), () => resume()]);
    return transition;
  });
}

/** A script that asks for the end of a short animation has more to do then, such as removing a dialog. */
export function trackAnimations() {
  const awaitEnd = (/** @type {Animation} */ animation) => {
    const length = cause ? Number(animation.effect?.getComputedTiming().endTime) : Number.NaN;
    if (length <= LONGEST_ANIMATION && animation.playState !== "finished") expect(animation, ["finish"], length + TICK);
  };
  /** @type {Around} */
  const asking = (native, self, args) => {
    if (args[0] !== null) awaitEnd(self);
    return apply(native, self, args);
  };
  wrapAccessor(Animation.prototype, "finished", "get", asking);
  wrapAccessor(Animation.prototype, "onfinish", "set", asking);
}
