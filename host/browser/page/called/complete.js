/**
 * Awaits what a script gave, calls it if it is a function, and copies it into plain data. The protocol would
 * return a date, a map or a framework's reactive state as `{}`.
 * @this {unknown} @param {unknown} argument
 */
export async function complete(argument) {
  /** @param {any} value @param {unknown[]} above @returns {unknown} */
  const plain = (value, above) => {
    if (typeof value !== "object" || value === null || above.includes(value)) return value;
    const inner = (/** @type {unknown} */ each) => plain(each, [...above, value]);
    if (Array.isArray(value) || value instanceof Set || value instanceof Map) return Array.from(value, inner);
    if (Object.getPrototypeOf(value) !== Object.prototype) return value.toJSON?.() ?? value;
    return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, inner(each)]));
  };
  const awaited = await this;
  const value = await (typeof awaited === "function" ? awaited(argument) : awaited);
  try {
    return plain(value, []);
  } catch {
    // The page has replaced a built-in, or the value is another origin's window.
    return value;
  }
}
