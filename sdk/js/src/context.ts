import * as host from "tabwright:plugin/context@0.1.0";
import { text } from "./lower.ts";
import { parse, type Schema } from "./schema.ts";

export { sleep } from "./loop.ts";

/** The operator's settings, read by the schema that the plugin declares under `settings`. */
export function settings<T>(schema: Schema<T>): T {
  return parse(schema, host.settings());
}

/** Tells the caller how the action is getting on. `fraction` runs from 0 to 1. */
export function progress(message: string, fraction?: number): void {
  host.progress(text(message), typeof fraction === "number" ? fraction : null);
}

/** The time until the host stops this call. */
export function timeLeftMs(): number {
  return host.timeLeftMs();
}
