import * as host from "tabwright:plugin/network@0.1.0";
import { call } from "./failure.ts";
import { options, text } from "./lower.ts";
import { decode, encode } from "./utf8.ts";

export interface RequestOptions {
  /** GET, or POST when there is a body. */
  method?: string;
  /** `<secret>NAME</secret>` in a value sends that secret, given `secret:NAME`. */
  headers?: Record<string, string>;
  body?: string | Uint8Array;
  /** A JSON body, sent with its content type. */
  json?: unknown;
  /** Give up sooner than the call's own deadline. */
  timeoutMs?: number;
  /** True by default. */
  followRedirects?: boolean;
}

/** A server's answer, whatever its status. */
export interface Response {
  /** The address that answered, after redirects. */
  url: string;
  status: number;
  /** Whether the status is 2xx. */
  ok: boolean;
  /** With names in lower case, and without `set-cookie`. */
  headers: Record<string, string>;
  body: Uint8Array;
  /** The body as UTF-8. */
  text(): string;
  /** The body as JSON. */
  json<T = unknown>(): T;
}

/**
 * Sends a request as the logged-in user; the URL may be relative to the current page.
 * Needs `fetch` for GET and HEAD, and `fetch-write` for any other method.
 */
export function fetch(url: string | URL, request: RequestOptions = {}): Response {
  return exchange(host.fetch, String(url), request);
}

/** Sends a request with no cookies. Needs an `http:PATTERN` that matches the URL. */
export function send(url: string | URL, request: RequestOptions = {}): Response {
  return exchange(host.send, String(url), request);
}

function exchange(via: typeof host.fetch, url: string, request: RequestOptions): Response {
  const {
    json,
    body = json === undefined ? undefined : JSON.stringify(json),
    method,
    headers: given = {},
    ...how
  } = request;
  const headers = Object.entries(given).map(([name, value]): [string, string] => [text(name), text(value)]);
  if (json !== undefined && !headers.some(([name]) => name.toLowerCase() === "content-type")) {
    headers.push(["content-type", "application/json"]);
  }
  const verb = text(method ?? (body === undefined ? "GET" : "POST"));
  const response = call(via, { method: verb, url: text(url), headers, body: encode(body ?? "") }, options(how));
  const joined = new Map<string, string>();
  for (const [name, value] of response.headers) {
    joined.set(name, joined.has(name) ? `${joined.get(name)}, ${value}` : value);
  }
  return {
    ...response,
    ok: response.status >= 200 && response.status < 300,
    headers: Object.fromEntries(joined),
    text: () => decode(response.body),
    json: () => JSON.parse(decode(response.body)),
  };
}
