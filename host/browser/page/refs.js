// Numbers for elements, kept out of the DOM. The host turns them into refs that no other document shares.

/** @type {WeakMap<Element, number>} */
const ids = new WeakMap();
/** @type {Map<number, WeakRef<Element>>} */
const elements = new Map();
const collected = new FinalizationRegistry((/** @type {number} */ id) => elements.delete(id));
let nextId = 0;

/** A reason not to act, which the host turns into a failure. */
export class Refusal extends Error {
  /** @param {string} code @param {string} message @param {Element | null} [culprit] Named after the message. */
  constructor(code, message, culprit) {
    super(message);
    this.code = code;
    this.culprit = culprit;
  }
}

/** @param {Element} element */
export function idOf(element) {
  let id = ids.get(element);
  if (id === undefined) {
    id = nextId++;
    ids.set(element, id);
    elements.set(id, new WeakRef(element));
    collected.register(element, id);
  }
  return id;
}

/** @param {number} id */
export function isLive(id) {
  const element = elements.get(id)?.deref();
  return element?.isConnected === true && element.ownerDocument === document;
}

/** @param {number} id */
export function elementOf(id) {
  const element = elements.get(id)?.deref();
  if (element && isLive(id)) return element;
  throw new Refusal("stale", "is no longer on the page; take a snapshot for current refs");
}

/** @param {number | null} id */
export const scopeOf = (id) => (id === null ? document : elementOf(id));
