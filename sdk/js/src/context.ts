import * as host from "tabwright:plugin/context@0.1.0";
import { subscribeDuration } from "wasi:clocks/monotonic-clock@0.2.0";
import { call } from "./failure.ts";
import { parse, type Schema } from "./schema.ts";

/** The operator's settings, read by the schema that the plugin declares under `settings`. */
export function settings<T>(schema: Schema<T>): T {
  return parse(schema, host.settings());
}

/** Tells the caller how the action is getting on. `fraction` runs from 0 to 1. */
export function progress(message: string, fraction?: number): void {
  call(host.progress, message, fraction ?? null);
}

/** The time until the host stops this call. */
export function timeLeftMs(): number {
  return host.timeLeftMs();
}

/** Pauses. To wait for the page, use `page.waitFor`, which returns as soon as it can. */
export function sleep(milliseconds: number): void {
  using timer = subscribeDuration(BigInt(Math.round(Math.max(milliseconds, 0) * 1e6)));
  timer.block();
}
