// The page may replace any built-in, so the hook keeps the originals.

export const { apply, construct, defineProperty, getOwnPropertyDescriptor } = Reflect;
export const { addEventListener: listen, dispatchEvent: dispatch } = EventTarget.prototype;
export const { setTimeout: later, clearTimeout: cancel, Proxy: Wrapper, performance: channel } = window;
export const { then } = Promise.prototype;
export const { toString: sourceOf } = Function.prototype;
export const now = channel.now.bind(channel);
const { CustomEvent } = window;
const { preventDefault } = Event.prototype;

/** @param {Event} event */
export const affirm = (event) => apply(preventDefault, event, []);

/** @param {EventTarget} target @param {string} type @param {(event: Event) => void} listener */
export const on = (target, type, listener) =>
  apply(listen, target, [type, listener, { capture: true, passive: false }]);

/** @param {string} name @param {unknown} [detail] */
export const tell = (name, detail) =>
  !apply(dispatch, channel, [new CustomEvent(TOKEN + name, { cancelable: true, detail })]);

/** @typedef {(native: Function, self: any, args: any[]) => unknown} Around Runs in place of a built-in. */

/**
 * Proxies keep a function's name, length and source text.
 * @param {any} owner @param {string} name @param {Around} around
 */
export function wrap(owner, name, around) {
  if (typeof owner?.[name] === "function") owner[name] = new Wrapper(owner[name], { apply: around });
}

/** @param {object} owner @param {string} name @param {"get" | "set"} half @param {Around} around */
export function wrapAccessor(owner, name, half, around) {
  const property = getOwnPropertyDescriptor(owner, name);
  wrap(property, half, around);
  if (property) defineProperty(owner, name, property);
}

/** @param {string} name @param {(create: () => any, args: any[]) => object} around */
export function wrapClass(name, around) {
  const global = /** @type {any} */ (window);
  global[name] = new Wrapper(global[name], {
    construct: (native, args, derived) => around(() => construct(native, args, derived), args),
  });
}
