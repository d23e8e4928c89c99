// Installs the globals of ambient.d.ts, before any of the plugin's code runs.

import "./loop.ts";
import { getStderr } from "wasi:cli/stderr@0.2.0";
import { getRandomBytes } from "wasi:random/random@0.2.0";
import QueuedPromise from "core-js-pure/actual/promise/index.js";
import URL from "core-js-pure/actual/url/index.js";
import URLSearchParams from "core-js-pure/actual/url-search-params/index.js";
import { decode, encode } from "./utf8.ts";

/** The most that WASI takes in one blocking write. */
const WRITE_BYTES = 4096;

function show(value: unknown): string {
  if (value instanceof Error) return `${value}\n${value.stack}`.trimEnd();
  try {
    return typeof value === "object" ? JSON.stringify(value) : String(value);
  } catch {
    return String(value);
  }
}

function log(...values: unknown[]): void {
  const line = encode(`${values.map(show).join(" ")}\n`);
  using stream = getStderr();
  for (let start = 0; start < line.length; start += WRITE_BYTES) {
    stream.blockingWriteAndFlush(line.slice(start, start + WRITE_BYTES));
  }
}

function getRandomValues<T extends ArrayBufferView>(array: T): T {
  new Uint8Array(array.buffer, array.byteOffset).set(getRandomBytes(BigInt(array.byteLength)));
  return array;
}

// The engine's own seed is frozen in the snapshot, so every call would draw the same numbers.
Math.random = (): number => Number((getRandomValues(new BigUint64Array(1))[0] ?? 0n) >> 11n) / 2 ** 53;

Object.assign(globalThis, {
  console: { log, info: log, warn: log, error: log, debug: log },
  crypto: { getRandomValues },
  Promise: QueuedPromise,
  URL,
  URLSearchParams,
  TextEncoder: class {
    encode(text = ""): Uint8Array {
      return encode(text);
    }
  },
  TextDecoder: class {
    decode(bytes: Uint8Array | ArrayBuffer = new Uint8Array()): string {
      return decode(new Uint8Array(bytes));
    }
  },
});
