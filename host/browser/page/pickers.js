// Fields that are set whole or stepped, not typed into: dates, times, colours, ranges and sliders.

import { ariaOf } from "./aria.js";
import { announceChange, focus, requireUsable } from "./fields.js";
import { elementOf, Refusal } from "./refs.js";
import { begin } from "./settle.js";

/** An example of the form that each type of input takes. @type {Record<string, string>} */
export const PICKERS = {
  date: "2030-12-31",
  "datetime-local": "2030-12-31T23:59",
  month: "2030-12",
  week: "2030-W52",
  time: "23:59",
  color: "#ff8800",
  range: "50",
};

/** Ends the watch that `setPicker` began, and says whether to press the keys again. @type {() => boolean} */
let endNudge = () => false;

/**
 * Sets a date, a time, a range or a colour. Events from a script are untrusted, so the host then steps the
 * value away and back with two arrow keys, and the page hears only of the step that ends on the value.
 * @param {{ id: number, text: string }} request @returns {string[]} The keys to press.
 */
export function setPicker({ id, text }) {
  const field = /** @type {HTMLInputElement} */ (elementOf(id));
  requireUsable(field);
  const trial = /** @type {HTMLInputElement} */ (field.cloneNode());
  trial.value = text.trim();
  const wanted = trial.value;
  const fits =
    field.type === "range"
      ? Number(wanted) === Number(text)
      : field.type === "color"
        ? /^#[0-9a-f]{6}$/i.test(text.trim())
        : wanted !== "" || text === "";
  if (!fits) {
    const range = `a number from ${field.min || 0} to ${field.max || 100} in steps of ${field.step || 1}`;
    throw new Refusal(
      "rejected",
      `takes ${field.type === "range" ? range : `a value like ${PICKERS[field.type]}`}, and was left as it was`,
    );
  }
  begin();
  focus(field);
  field.value = wanted;
  let told = false;
  const filter = (/** @type {Event} */ event) => {
    if (field.value === wanted) told = true;
    else event.stopImmediatePropagation();
  };
  const watch = new AbortController();
  for (const root of [window, field.getRootNode()]) {
    for (const type of ["input", "change"])
      root.addEventListener(type, filter, { capture: true, signal: watch.signal });
  }
  endNudge = () => {
    watch.abort();
    if (!told) field.value = wanted;
    if (!told) announceChange(field);
    endNudge = () => false;
    // A slider that takes the keys for itself stepped from its old value, and commits only what keys have set.
    return !told && field.type === "range";
  };
  if (field.type === "color" || wanted === "") return [];
  return field.type === "range" && Number(wanted) > Number(field.min || 0)
    ? ["ArrowDown", "ArrowUp"]
    : ["ArrowUp", "ArrowDown"];
}

/** Focuses a slider that is made of plain elements, and returns its value. @param {{ id: number }} request */
export function grabSlider({ id }) {
  const slider = elementOf(id);
  requireUsable(slider);
  begin();
  focus(slider);
  return Number.parseFloat(ariaOf(slider, "aria-valuenow") ?? "");
}

export const finishPicker = () => endNudge();
