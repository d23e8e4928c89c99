// The imports of world.wit, as componentize-qjs presents them. A failed call throws an Error whose
// `payload` is the failure.

declare module "tabwright:plugin/types@0.1.0" {
  export type Effects = {
    url: string;
    navigated: boolean;
    dialog: string | null;
    downloads: string[];
    extra: string | null;
  };
  export type Failure = { code: string; message: string; extra: string | null };
}

declare module "tabwright:plugin/context@0.1.0" {
  export function settings(): string;
  export function progress(message: string, fraction: number | null): void;
  export function timeLeftMs(): number;
}

declare module "tabwright:plugin/page@0.1.0" {
  type Within = string | null;
  type Column = { selector: string; attribute: string | null };
  type Element = Record<"ref" | "tag" | "role" | "name" | "text", string> & {
    value: string | null;
    attributes: [string, string][];
    states: string[];
    bounds: Record<"x" | "y" | "width" | "height", number>;
  };
  type Row = { ref: string; values: (string | null)[] };
  export function current(): { url: string; title: string };
  export function content(format: string, within: Within, options: string | null): string;
  export function find(target: string, within: Within, limit: number): Element[];
  export function rows(target: string, within: Within, columns: Column[], limit: number): Row[];
  export function choices(target: string): { label: string; value: string; selected: boolean; disabled: boolean }[];
  export function waitFor(conditions: string[], timeoutMs: number | null): number;
  export function capture(format: string, options: string): Uint8Array;
}

declare module "tabwright:plugin/input@0.1.0" {
  import type { Effects } from "tabwright:plugin/types@0.1.0";
  export function click(target: string, options: string): Effects;
  export function hover(target: string): Effects;
  export function fill(target: string, text: string, options: string): Effects;
  export function select(target: string, choices: string[]): Effects;
  export function setChecked(target: string, checked: boolean): Effects;
  export function press(keys: string): Effects;
  export function scroll(within: string | null, x: number, y: number): Effects;
  export function scrollTo(target: string): Effects;
  export function drag(source: string, destination: string): Effects;
  export function upload(target: string, names: string[]): Effects;
  export function answerDialog(accept: boolean, text: string | null): Effects;
}

declare module "tabwright:plugin/navigation@0.1.0" {
  import type { Effects } from "tabwright:plugin/types@0.1.0";
  export function open(url: string, options: string): Effects;
  export function back(): Effects;
  export function forward(): Effects;
  export function reload(): Effects;
  export function closeTab(): Effects;
}

declare module "tabwright:plugin/network@0.1.0" {
  export type Request = { method: string; url: string; headers: [string, string][]; body: Uint8Array };
  export type Response = { url: string; status: number; headers: [string, string][]; body: Uint8Array };
  export function fetch(request: Request, options: string): Response;
  export function send(request: Request, options: string): Response;
}

declare module "tabwright:plugin/script@0.1.0" {
  export function evaluate(source: string, argument: string, options: null): string;
}

declare module "tabwright:plugin/storage@0.1.0" {
  export function keys(): string[];
  export function get(key: string): Uint8Array | null;
  export function set(key: string, value: Uint8Array | null): void;
}

declare module "tabwright:plugin/files@0.1.0" {
  export function names(): string[];
  export function read(name: string): Uint8Array;
  export function write(name: string, content: Uint8Array, append: boolean): void;
  export function remove(name: string): void;
}

declare module "wasi:cli/stderr@0.2.0" {
  export function getStderr(): { blockingWriteAndFlush(bytes: Uint8Array): void } & Disposable;
}

declare module "wasi:clocks/monotonic-clock@0.2.0" {
  export function subscribeDuration(nanoseconds: bigint): { block(): void } & Disposable;
}

declare module "wasi:random/random@0.2.0" {
  export function getRandomBytes(count: bigint): Uint8Array;
}

declare module "core-js-pure/actual/*";
