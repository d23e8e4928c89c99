import * as host from "tabwright:plugin/storage@0.1.0";
import { call } from "./failure.ts";
import { text } from "./lower.ts";
import { decode, encode } from "./utf8.ts";

/** All keys, sorted. */
export function keys(): string[] {
  return call(host.keys);
}

/** The value of a key, if it has one. */
export function get<T = unknown>(key: string): T | undefined {
  const json = call(host.get, text(key));
  return json ? JSON.parse(decode(json)) : undefined;
}

/** Stores a value at once, even if the action fails later. */
export function set(key: string, value: unknown): void {
  call(host.set, text(key), encode(JSON.stringify(value ?? null)));
}

/** Deletes a key, if there is one. */
export function remove(key: string): void {
  call(host.set, text(key), null);
}
