import * as host from "tabwright:plugin/files@0.1.0";
import { call } from "./failure.ts";
import { text } from "./lower.ts";
import { decode, encode } from "./utf8.ts";

/** All names, sorted. */
export function names(): string[] {
  return call(host.names);
}

/** The whole of a file. */
export function read(name: string): Uint8Array {
  return call(host.read, text(name));
}

/** The whole of a file, as UTF-8. */
export function readText(name: string): string {
  return decode(read(name));
}

/** Creates or replaces a file. A name is one path segment. */
export function write(name: string, content: string | Uint8Array): void {
  call(host.write, text(name), encode(content), false);
}

/** Adds to the end of a file, which need not exist yet. */
export function append(name: string, content: string | Uint8Array): void {
  call(host.write, text(name), encode(content), true);
}

/** Deletes a file, if there is one. */
export function remove(name: string): void {
  call(host.remove, text(name));
}
