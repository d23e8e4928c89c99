// Questions to the hook. Events are all that crosses worlds, and `performance` is an event target whose
// listeners outlive `document.open`.

import { ancestors } from "./tree.js";

/** @param {string} name */
export const ask = (name) => !performance.dispatchEvent(new Event(TOKEN + name, { cancelable: true }));

/** @param {string} name @param {(event: Event) => void} listener @param {boolean} [once] */
export const hear = (name, listener, once) => performance.addEventListener(TOKEN + name, listener, { once });

/** Whether the element itself has a listener of a kind that the hook knows. @param {Element} element @param {string} kind */
export function listens(element, kind) {
  // The hook flags each HTML element that gets a listener.
  if (element instanceof HTMLElement && !element.nonce) return false;
  return !element.dispatchEvent(new Event(TOKEN + kind, { cancelable: true }));
}

/** What a custom element's internals say in place of an attribute. @param {Element} element @param {string} name */
export function internalOf(element, name) {
  if (!element.localName.includes("-") || !(element instanceof HTMLElement && element.nonce)) return null;
  /** @type {string | null} */
  let value = null;
  const note = (/** @type {Event} */ answer) => {
    if (answer instanceof CustomEvent && typeof answer.detail === "string") value = answer.detail;
  };
  hear("internal", note);
  element.dispatchEvent(new CustomEvent(`${TOKEN}internal`, { detail: name }));
  performance.removeEventListener(`${TOKEN}internal`, note);
  return /** @type {string | null} */ (value);
}

/** Whether an event of that kind, sent to the element, may reach a listener. @param {Element} element @param {string} kind */
export function isHeard(element, kind) {
  const inline = (/** @type {Element} */ each) => each.getAttributeNames().some((name) => name.startsWith(`on${kind}`));
  const question = new Event(TOKEN + kind, { cancelable: true, bubbles: true, composed: true });
  return !ask("saw-start") || !element.dispatchEvent(question) || ancestors(element).some(inline);
}
