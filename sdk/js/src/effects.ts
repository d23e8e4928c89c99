import type * as wit from "tabwright:plugin/types@0.1.0";
import { call } from "./failure.ts";

/** What an input or a navigation caused, once the page had settled. */
export interface Effects {
  /** The address of the active tab. */
  url: string;
  /** Whether the tab now shows another page. */
  navigated: boolean;
  /** The message of a dialog that waits for `input.answerDialog`. */
  dialog: string | null;
  /** Downloads that finished, by their names in `files`. */
  downloads: string[];
  /** The HTTP status of the page that was loaded. */
  status: number | null;
  /** Whether a tab opened, and is now the active one. */
  openedTab: boolean;
  /** Caveats, such as a field that holds other text than was typed. */
  notes: string[];
  /** After a scroll, the pixels that the pane moved rightwards and downwards. */
  moved: [number, number] | null;
  /** After a scroll, the pixels above the pane's visible part. */
  above: number | null;
  /** After a scroll, the pixels below the pane's visible part. */
  below: number | null;
}

export function act<A extends unknown[]>(imported: (...args: A) => wit.Effects, ...args: A): Effects {
  const { extra, ...effects } = call(imported, ...args);
  const { status = null, opened_tab, notes, moved = null, above = null, below = null } = JSON.parse(extra ?? "{}");
  return { ...effects, status, openedTab: opened_tab ?? false, notes: notes ?? [], moved, above, below };
}
