// Code editors. They answer keys with brackets and indents of their own, and most keep their text
// outside the field that has the focus, so they are given text as a paste.

import { ask, isHeard } from "./channel.js";
import { elementOf } from "./refs.js";
import { drawsItself } from "./tree.js";

/** A terminal looks like one, but says that it has one line. @param {Element} field */
export function isCodeEditor(field) {
  if (!(field instanceof HTMLElement) || field instanceof HTMLInputElement) return false;
  const isVerbatim = drawsItself(field) || (!field.spellcheck && field.autocapitalize === "none");
  return isVerbatim && field.ariaMultiLine !== "false" && isHeard(field, "key");
}

/** Says whether the editor took it. The clipboard is not involved. @param {{ id: number, text: string }} request */
export function paste({ id, text }) {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  ask("resume");
  const event = new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true });
  return !elementOf(id).dispatchEvent(event);
}
