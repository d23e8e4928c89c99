import * as host from "tabwright:plugin/input@0.1.0";
import { act, type Effects } from "./effects.ts";
import { maybeText, options, text, texts } from "./lower.ts";

export interface ClickOptions {
  button?: "left" | "right" | "middle";
  /** 2 is a double click. */
  count?: number;
  /** Keys held down. */
  modifiers?: ("Alt" | "Control" | "Meta" | "Shift")[];
}

export interface FillOptions {
  /** Replace what the field holds, as it does by default. */
  clear?: boolean;
  /** Press Enter afterwards. */
  submit?: boolean;
}

/** Clicks an element, once it can take the click. */
export function click(target: string, how: ClickOptions = {}): Effects {
  return act(host.click, text(target), options(how));
}

/** Moves the pointer onto an element. */
export function hover(target: string): Effects {
  return act(host.hover, text(target));
}

/** Types into a field. `<secret>NAME</secret>` types that secret, given `secret:NAME`. */
export function fill(target: string, value: string, how: FillOptions = {}): Effects {
  return act(host.fill, text(target), text(value), options(how));
}

/** Picks options of a native or ARIA dropdown, each by its label or value. */
export function select(target: string, ...choices: string[]): Effects {
  return act(host.select, text(target), texts(choices));
}

/** Brings a checkbox, radio button or switch into the given state. */
export function setChecked(target: string, checked = true): Effects {
  return act(host.setChecked, text(target), Boolean(checked));
}

/** Presses a key or a chord, such as `Enter` or `Control+a`, on the focused element. */
export function press(keys: string): Effects {
  return act(host.press, text(keys));
}

/** Scrolls by pixels, rightwards and downwards: the pane at `within`, or else the main one. */
export function scroll({ x = 0, y = 0, within }: { x?: number; y?: number; within?: string }): Effects {
  return act(host.scroll, maybeText(within), Math.round(x), Math.round(y));
}

/** Scrolls whichever panes it takes to bring an element into view. */
export function scrollTo(target: string): Effects {
  return act(host.scrollTo, text(target));
}

/** Drags one element onto another. */
export function drag(source: string, destination: string): Effects {
  return act(host.drag, text(source), text(destination));
}

/** Gives some of the plugin's `files` to a file input, or to the button that opens one. */
export function upload(target: string, ...names: string[]): Effects {
  return act(host.upload, text(target), texts(names));
}

/** Accepts or dismisses the waiting dialog. `answer` is for a prompt. */
export function answerDialog(accept: boolean, answer?: string): Effects {
  return act(host.answerDialog, Boolean(accept), maybeText(answer));
}
