// The ways to carry a cause across a wait: for a promise, an event or a callback.

import { cause, track } from "./cause.js";
import { apply, cancel, later, listen, then, wrap } from "./natives.js";

/** @import { Resume } from "./cause.js" */
/** @import { Around } from "./natives.js" */

/** How long a socket or a worker gets to answer, since it may have nothing to say. */
const REPLY_TIME = 300;
/** A database always answers, but on a busy disk it is slow to. */
const DISK_TIME = 3000;

/** @param {unknown} promise @param {Resume} resume */
export function resumeAfter(promise, resume) {
  const fulfilled = (/** @type {unknown} */ value) => {
    resume();
    return value;
  };
  const rejected = (/** @type {unknown} */ error) => {
    resume();
    throw error;
  };
  return apply(then, promise, [fulfilled, rejected]);
}

/** For a method whose promise the browser itself settles. @type {Around} */
export const read = (native, self, args) => resumeAfter(apply(native, self, args), track("read"));

/** Waits for the first of the events that answer a call. @param {EventTarget} target @param {string[]} types @param {number} patience */
export function expect(target, types, patience) {
  if (!cause) return;
  const resume = track("hop", () => types.join());
  const timer = later(resume, patience, false);
  const answered = () => {
    cancel(timer);
    resume();
  };
  for (const type of types) apply(listen, target, [type, answered, { once: true }]);
}

/** For a method that an event on its object may answer. @param {string} type @param {EventTarget} [sender] @returns {Around} */
export const answeredBy = (type, sender) => (native, self, args) => {
  const result = apply(native, self, args);
  expect(sender ?? self, [type], REPLY_TIME);
  return result;
};

/** For a method whose result is sure to end with one of these events. @param {string[]} types @returns {Around} */
export const endsWith = (types) => (native, self, args) => {
  const result = apply(native, self, args);
  expect(result, types, DISK_TIME);
  return result;
};

/** For a method that calls back when its turn comes, which may be never. @param {number} position @returns {Around} */
export const startsSoon = (position) => (native, self, args) => {
  if (cause) {
    const resume = track("hop");
    later(resume, REPLY_TIME, false);
    wrap(args, String(position < 0 ? args.length + position : position), (callback, owner, given) => {
      resume();
      return apply(callback, owner, given);
    });
  }
  return apply(native, self, args);
};
