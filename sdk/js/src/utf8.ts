// QuickJS has no TextEncoder, but its URI functions do the same work natively.

import { bytes } from "./lower.ts";

export function encode(content: string | Uint8Array): Uint8Array {
  if (typeof content !== "string") return bytes(content);
  const binary = unescape(encodeURIComponent(content.toWellFormed()));
  const encoded = new Uint8Array(binary.length);
  for (let index = 0; index < encoded.length; index++) encoded[index] = binary.charCodeAt(index);
  return encoded;
}

/** Arguments to one call are limited by the stack. */
const CHUNK = 8192;

export function decode(encoded: Uint8Array): string {
  const chunks: string[] = [];
  for (let start = 0; start < encoded.length; start += CHUNK) {
    chunks.push(Reflect.apply(String.fromCharCode, null, encoded.subarray(start, start + CHUNK)));
  }
  const text = chunks.join("").replace(/[\x80-\xff]+/g, (run) => {
    try {
      return decodeURIComponent(escape(run));
    } catch {
      return "\ufffd";
    }
  });
  return text.replace(/^\ufeff/, "");
}
