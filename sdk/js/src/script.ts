import * as host from "tabwright:plugin/script@0.1.0";
import { call } from "./failure.ts";
import { text } from "./lower.ts";

/** Calls the function in `source`, such as `"(n) => n + 1"`, with `argument`, and awaits its result. */
export function evaluate<T = unknown>(source: string, argument: unknown = null): T {
  return JSON.parse(call(host.evaluate, text(source), JSON.stringify(argument), null));
}
