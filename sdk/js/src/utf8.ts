// QuickJS has no TextEncoder, but its URI functions do the same work natively.

export function encode(content: string | Uint8Array): Uint8Array {
  if (typeof content !== "string") return content;
  const binary = unescape(encodeURIComponent(content.toWellFormed()));
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}

/** Arguments to one call are limited by the stack. */
const CHUNK = 8192;

export function decode(bytes: Uint8Array): string {
  const chunks: string[] = [];
  for (let start = 0; start < bytes.length; start += CHUNK) {
    chunks.push(Reflect.apply(String.fromCharCode, null, bytes.subarray(start, start + CHUNK)));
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
