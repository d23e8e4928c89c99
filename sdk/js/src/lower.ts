// Readies values for the bindings, which trap, with no stack, on a wrong type or half a surrogate pair.

function mistyped(wanted: string, value: unknown): TypeError {
  const isElement = typeof value === "object" && value !== null && "target" in value;
  const given = isElement ? "an element; pass its `target`" : String(JSON.stringify(value)).slice(0, 80);
  return new TypeError(`expected ${wanted}, but got ${given}`);
}

export function text(value: string): string {
  if (typeof value !== "string") throw mistyped("a string", value);
  return value.toWellFormed();
}

export function maybeText(value: string | null | undefined): string | null {
  return value === undefined || value === null ? null : text(value);
}

export function list<T>(values: T[]): T[] {
  if (!Array.isArray(values)) throw mistyped("an array", values);
  return values;
}

export function texts(values: string[]): string[] {
  return list(values).map(text);
}

export function bytes(value: Uint8Array): Uint8Array {
  if (!(value instanceof Uint8Array)) throw mistyped("a string or a Uint8Array", value);
  return value;
}

/** A whole number that a `u32` holds. */
export function count(value: number): number {
  if (typeof value !== "number") throw mistyped("a number", value);
  return Math.min(Math.max(Math.round(value), 0), 0x7fff_ffff);
}

/** Options under the host's names for them. The host refuses those that it does not know. */
export function options(given: object): string {
  const snakeCase = (name: string): string => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  return JSON.stringify(Object.fromEntries(Object.entries(given).map(([name, value]) => [snakeCase(name), value])));
}

/** `others` is what a destructuring left over, where a misspelt key would go unnoticed. */
export function refuseOthers(owner: string, others: object): void {
  const [key] = Object.keys(others);
  if (key === undefined) return;
  throw new TypeError(`${owner} has no key "${key}"${key.includes("_") ? "; keys are in camelCase" : ""}`);
}
