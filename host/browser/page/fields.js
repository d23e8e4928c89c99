// Getting a field ready for the keys that the host then sends, and reading back what it made of them.

import {
  briefOf,
  CONTROL_ROLES,
  checkedOf,
  contentOf,
  editorText,
  isDisabled,
  isEditor,
  roleOf,
  squash,
} from "./aria.js";
import { ask, isHeard } from "./channel.js";
import { isCodeEditor } from "./code.js";
import { expectText } from "./guard.js";
import { PICKERS } from "./pickers.js";
import { elementOf, idOf, Refusal } from "./refs.js";
import { isPassword, isSecret, markSecret } from "./secrets.js";
import { begin, hasChanged, nextFrame } from "./settle.js";
import { ancestors, focusedElement, frameIds, holds, isFrame, isVisible, selectAll } from "./tree.js";

const FIELDS = "input:not([type=hidden]), textarea, select, [contenteditable]:not([contenteditable=false])";

/** What each field held before we typed, which stays in the page since it may be a password. @type {WeakMap<Element, string>} */
const previous = new WeakMap();

/** @param {Element} element @returns {element is HTMLInputElement | HTMLTextAreaElement} */
export const isBox = (element) => element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;

/** @param {Element} field */
const rawContent = (field) => (isBox(field) ? field.value : editorText(/** @type {HTMLElement} */ (field)));

/** The field that a label, a wrapper or a paragraph of an editor stands for. @param {Element} element */
export function fieldOf(element) {
  if (element instanceof HTMLLabelElement && element.control) return element.control;
  if (element.matches(FIELDS) || checkedOf(element) !== null) return element;
  const editor = element instanceof HTMLElement && element.isContentEditable && ancestors(element).find(isEditor);
  if (editor) return editor;
  const inner = selectAll(FIELDS, element);
  const shown = inner.length > 1 ? inner.filter(isVisible) : inner;
  return shown.length === 1 && shown[0] && element !== document.body ? shown[0] : element;
}

/** @param {Element} field */
function kindOf(field) {
  if (field instanceof HTMLSelectElement) return "select";
  if (checkedOf(field) !== null) return "toggle";
  if (field instanceof HTMLInputElement && field.type === "file") return "file";
  if (field instanceof HTMLInputElement && field.type in PICKERS) return "picker";
  if (!isBox(field) && /^(slider|spinbutton)$/.test(roleOf(field)) && !isEditor(field)) return "slider";
  if (isEditor(field) || (isBox(field) && roleOf(field) !== "button")) return "text";
  return /combobox|listbox|radiogroup/.test(roleOf(field)) || field.hasAttribute("aria-haspopup") ? "menu" : "other";
}

/** @param {{ id: number }} request */
export function inspect({ id }) {
  const element = elementOf(id);
  const field = fieldOf(element);
  const kind = kindOf(field);
  return {
    subject: briefOf(field),
    kind,
    checked: checkedOf(field) === true,
    password:
      isPassword(field) || (field instanceof HTMLInputElement && /(current|new)-password/.test(field.autocomplete)),
    choices_only: field.hasAttribute("readonly"),
    multiple: field.hasAttribute("multiple") || field.getAttribute("aria-multiselectable") === "true",
    disabled: isDisabled(field),
    suggests: field instanceof HTMLInputElement && field.list !== null,
    // To choose a search's suggestion is to leave the page.
    completes:
      kind === "text" &&
      field.getAttribute("role") === "combobox" &&
      !field.hasAttribute("list") &&
      !field.closest("search, [role=search]"),
    opens: /text|menu/.test(kind) || field.hasAttribute("aria-expanded") || !CONTROL_ROLES.has(roleOf(field)),
  };
}

/** @param {Element} field */
export function requireUsable(field) {
  if (isDisabled(field)) throw new Refusal("disabled", "is disabled");
  if (!isVisible(field)) throw new Refusal("hidden", "is not visible; open what reveals it");
  const isReadOnly = () => field.matches('[readonly], [aria-readonly="true"]');
  // To keep autofill out, some fields are read-only until they have the focus.
  if (isReadOnly() && field instanceof HTMLElement) field.focus({ preventScroll: true });
  if (isReadOnly()) throw new Refusal("disabled", "is read-only; if it opens a picker, click it and choose there");
}

/** Focuses the field, and returns the one that has the focus then: some pages pass it on. @param {Element} field */
export function focus(field) {
  field.scrollIntoViewIfNeeded(true);
  const before = focusedElement();
  if (field instanceof HTMLElement) field.focus({ preventScroll: true });
  const focused = focusedElement();
  if (focused === field || (focused && focused !== before && kindOf(focused) === "text"))
    return /** @type {HTMLElement} */ (focused);
  const modal = selectAll(':modal, [aria-modal="true"]').find(isVisible);
  throw modal ? new Refusal("covered", "is covered by", modal) : new Refusal("disabled", "does not take the focus");
}

/** @param {{ id: number, text: string, clear: boolean, secret: boolean }} request */
export function prepare({ id, text, clear, secret }) {
  const target = elementOf(id);
  requireUsable(target);
  if (target instanceof HTMLInputElement && /[\r\n]/.test(text)) {
    throw new Refusal("rejected", "holds one line, and the text has a line break; to press Enter, pass submit");
  }
  if (
    target instanceof HTMLInputElement &&
    target.type === "number" &&
    !/^(-?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?)?$/i.test(text)
  ) {
    throw new Refusal("rejected", "takes only a number, such as 12 or 3.5");
  }
  const [keys, input] = [isHeard(target, "key"), isHeard(target, "input")];
  const limit = isBox(target) && target.maxLength >= 0 ? target.maxLength : Number.POSITIVE_INFINITY;
  const overflows = (clear ? 0 : rawContent(target).length) + text.length > limit;
  const tooLong = `takes at most ${limit} characters, and was left as it was`;
  // Only a script could carry the rest into the next field, or strip it to fit.
  if (overflows && !keys && !input) throw new Refusal("rejected", tooLong);

  begin();
  const field = focus(target);
  if (secret && field !== target)
    throw new Refusal("rejected", "passes the focus to another field; type the secret there");
  if (secret) markSecret(field);
  const content = rawContent(field);
  previous.set(field, content);
  if (isBox(field)) {
    field.select();
    // Email and number fields have no `setSelectionRange`.
    if (!clear) getSelection()?.modify("move", "forward", "documentboundary");
  } else {
    getSelection()?.selectAllChildren(field);
    if (!clear) getSelection()?.modify("move", "forward", "documentboundary");
  }
  // Masks and split codes work a character at a time, and they are all about digits.
  const stepwise = keys || overflows || (input && /^[^a-z]*\d[^a-z]*$/.test(text));
  const code = isCodeEditor(field);
  // Digits replace what a part of a date shows.
  const isSegment = roleOf(field) === "spinbutton";
  expectText();
  return {
    id: idOf(field),
    stepwise,
    at_once: !stepwise && isBox(field) && text !== "" && ask("present"),
    too_long: overflows ? tooLong : null,
    filled: code || (!isSegment && content.trim() !== "") || (isBox(field) && content !== ""),
    editor: !isBox(field),
    code,
  };
}

/** Backspace in one box of several may move the focus to the box before. @param {{ id: number }} request */
export function refocus({ id }) {
  const field = elementOf(id);
  if (field instanceof HTMLElement && focusedElement() !== field) field.focus({ preventScroll: true });
}

/** A list or a calendar may be open only because the field that we typed into still has the focus. @param {Element} cover */
export function leaveField(cover) {
  const field = focusedElement();
  if (field instanceof HTMLElement && previous.has(field) && !holds(cover, field)) field.blur();
}

/** Compares the field with what was typed. @param {{ id: number, text: string, clear: boolean }} request */
export function readBack({ id, text, clear }) {
  const field = elementOf(id);
  const before = previous.get(field) ?? "";
  const content = rawContent(field);
  const expected = ((clear ? "" : before) + text).replace(/\r\n?/g, "\n");
  const bare = (/** @type {string} */ each) => each.split("\n").map(squash).filter(Boolean).join("\n");
  const essence = (/** @type {string} */ each) => each.replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();
  // Code editors and fields for tags empty themselves into what is around them.
  const lines = text.split("\n").map(essence).filter(Boolean);
  const samples = [...lines.slice(0, 1), ...lines.slice(-1)].map((line) => line.slice(0, 20));
  const shows = (/** @type {Element} */ each) =>
    hasChanged(each) && samples.some((sample) => essence(each.textContent).includes(sample));
  const isPassedOn = () => ancestors(field).slice(1, 4).some(shows);
  // Such a field holds a line or two of the code, and the editor shows the rest.
  const same =
    (isBox(field) ? content === expected : bare(content) === bare(expected)) ||
    (isCodeEditor(field) && !field.matches("[contenteditable]") && isPassedOn());
  const focused = focusedElement();
  return {
    same,
    content: contentOf(field),
    focused: focused === field,
    cut: essence(content).length < essence(expected).length,
    ignored: !same && (content === before || content === "") && essence(content) !== essence(expected) && !isPassedOn(),
  };
}

/** Puts back what the field held before. @param {{ id: number }} request */
export function restore({ id }) {
  const field = elementOf(id);
  const before = previous.get(field) ?? "";
  if (rawContent(field) === before) return;
  begin();
  focus(field);
  document.execCommand("selectAll");
  document.execCommand(before ? "insertText" : "delete", false, before);
}

/** @param {Element} field */
export function announceChange(field) {
  ask("resume");
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

/** Where keys go: into a frame, or to an element here. */
export function focusInfo() {
  const focused = focusedElement();
  const frame = focused && frameIds.get(focused);
  if (frame) return { frame };
  begin("scroll");
  return {
    subject: focused && focused !== document.body ? briefOf(focused) : null,
    secret: focused !== null && isSecret(focused),
  };
}

/** Whether keys would go to this document, and not to a frame in it or to another. */
export function hasFocus() {
  const focused = focusedElement();
  return document.hasFocus() && !(focused && isFrame(focused));
}

/** Gives the page its turn to move the focus to the next box of a code. @param {{ secret: boolean }} request */
export async function afterKey({ secret }) {
  await nextFrame();
  const focused = focusedElement();
  if (secret && focused && isBox(focused)) markSecret(focused);
}
