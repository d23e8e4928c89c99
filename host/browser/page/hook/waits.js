// The ways to carry a cause across a wait: for a promise, an event or a callback.

import { cause, track } from "./cause.js";
import { apply, cancel, later, listen, then, wrap } from "./natives.js";

/** @import { Resume } from "./cause.js" */
/** @import { Around } from "./natives.js" */

/** How long a socket, a worker or a database gets to answer. */
const REPLY_TIME = 300;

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

/** Waits for the event that answers a call, where none may ever come. @param {EventTarget} target @param {string} type @param {number} patience */
export function expect(target, type, patience) {
  if (!cause) return;
  const resume = track("hop", () => type);
  const timer = later(resume, patience, false);
  const answered = () => {
    cancel(timer);
    resume();
  };
  apply(listen, target, [type, answered, { once: true }]);
}

/**
 * For a method that an event answers, on its own object unless `senderOf` names another.
 * @param {string} type @param {(self: any, result: any) => EventTarget} [senderOf] @returns {Around}
 */
export function answeredBy(type, senderOf = (self) => self) {
  return (native, self, args) => {
    const result = apply(native, self, args);
    expect(senderOf(self, result), type, REPLY_TIME);
    return result;
  };
}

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
