/**
 * Write a Tabwright plugin in JavaScript or TypeScript.
 *
 * Each namespace is one interface of the host. Calls return when they are done, so they need no
 * `await`, and they throw a {@link Failure}. A *target* names an element: a ref (`e12`),
 * `text=Sign in`, `label=Email`, `role=button[name="Save"]` or a CSS selector.
 * @module
 */

/// <reference path="./ambient.d.ts" />
/// <reference path="./host.d.ts" />

/** Facts about the running call. Needs no permission. */
export * as context from "./context.ts";
export type { Effects } from "./effects.ts";
export { Failure } from "./failure.ts";
/** The files that this plugin wrote or downloaded. Needs `files`. */
export * as files from "./files.ts";
/** The mouse and the keyboard. Needs `input`. */
export * as input from "./input.ts";
/** Moves the active tab, inside the granted origins. Needs `navigate`. */
export * as navigation from "./navigation.ts";
/** HTTP requests. */
export * as network from "./network.ts";
export { Outcome } from "./outcome.ts";
/** Reads the active tab. Needs `read`. */
export * as page from "./page.ts";
export { type Action, action, type Plugin, plugin } from "./plugin.ts";
export type { Schema } from "./schema.ts";
/** JavaScript in the page, which is full control of the granted sites. Needs `script`. */
export * as script from "./script.ts";
/** JSON values that outlive the call. Needs `storage`. */
export * as storage from "./storage.ts";
