import * as host from "tabwright:plugin/navigation@0.1.0";
import { act, type Effects } from "./effects.ts";
import { options, text } from "./lower.ts";

/** Loads a URL, which may be relative to the current page. A new tab becomes the active one. */
export function open(url: string | URL, how: { newTab?: boolean } = {}): Effects {
  return act(host.open, text(String(url)), options(how));
}

/** Goes one entry back in the tab's history. */
export function back(): Effects {
  return act(host.back);
}

/** Goes one entry forward in the tab's history. */
export function forward(): Effects {
  return act(host.forward);
}

/** Loads the current page again. */
export function reload(): Effects {
  return act(host.reload);
}

/** Closes the newest tab that this call opened, and makes its opener active again. */
export function closeTab(): Effects {
  return act(host.closeTab);
}
