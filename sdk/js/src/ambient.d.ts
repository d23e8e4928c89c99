// The globals that a plugin has beyond the language's own.

declare var console: Record<"log" | "info" | "warn" | "error" | "debug", (...values: unknown[]) => void>;
declare var crypto: { getRandomValues<T extends ArrayBufferView>(array: T): T };
declare function atob(base64: string): string;
declare function btoa(binary: string): string;
declare function queueMicrotask(job: () => void): void;
declare function setTimeout<A extends unknown[]>(job: (...args: A) => void, milliseconds?: number, ...args: A): number;
declare function clearTimeout(timer: number | undefined): void;

declare class TextEncoder {
  encode(text?: string): Uint8Array;
}

/** Reads UTF-8 only. */
declare class TextDecoder {
  decode(bytes?: Uint8Array | ArrayBuffer): string;
}

declare class URL {
  constructor(url: string | URL, base?: string | URL);
  static canParse(url: string | URL, base?: string | URL): boolean;
  readonly origin: string;
  readonly searchParams: URLSearchParams;
  hash: string;
  host: string;
  hostname: string;
  href: string;
  pathname: string;
  port: string;
  protocol: string;
  search: string;
}

declare class URLSearchParams {
  constructor(init?: string | Record<string, string> | [string, string][]);
  append(name: string, value: string): void;
  delete(name: string): void;
  get(name: string): string | null;
  getAll(name: string): string[];
  has(name: string): boolean;
  set(name: string, value: string): void;
  [Symbol.iterator](): IterableIterator<[string, string]>;
}
