// The options of a dropdown: a native one, an ARIA one, or a styled list with no roles at all.

import { ariaOf, checkedOf, isDisabled, nameOf, referenced, roleOf, squash } from "./aria.js";
import { announceChange } from "./fields.js";
import { elementOf, idOf, isLive, Refusal } from "./refs.js";
import { isPane } from "./scroll.js";
import { begin } from "./settle.js";
import { textOf } from "./text.js";
import { ancestors, childrenOf, elementAt, holds, isVisible, selectAll } from "./tree.js";

const OPTIONS = "[role=option], [role=menuitem], [role=menuitemradio], [role=menuitemcheckbox], [role=treeitem]";

/** What showed before a dropdown was opened, so that its options can be told by being new. @type {WeakSet<Element>} */
let shownBefore = new WeakSet();

const shownTexts = () =>
  selectAll("body *, :host *").filter(
    (element) =>
      childrenOf(element).some((child) => child instanceof Text && child.data.trim()) &&
      element.checkVisibility() &&
      isVisible(element),
  );

/** @param {Element} menu @param {boolean} opened @returns {Element[]} */
function optionElements(menu, opened) {
  if (menu instanceof HTMLSelectElement) return [...menu.options];
  if (menu instanceof HTMLInputElement && menu.list) return [...menu.list.options];
  const owners = [
    menu,
    ...selectAll("[aria-controls], [aria-owns]", menu),
    ...ancestors(menu).filter((each) => roleOf(each) === "combobox"),
  ];
  const lists = owners.flatMap((owner) => [
    owner,
    ...referenced(owner, "aria-controls"),
    ...referenced(owner, "aria-owns"),
  ]);
  const selector = roleOf(menu) === "radiogroup" ? "[role=radio], input[type=radio]" : OPTIONS;
  const own = [...new Set(lists.flatMap((list) => selectAll(selector, list)))].filter(isVisible);
  const before = shownBefore;
  // A closed dropdown may show its value as a list of the chosen options.
  if (menu.ariaExpanded === "false" && own.every((option) => option.ariaSelected === "true") && !opened) return [];
  if (own.length > 0 || !opened) return own;
  const fresh = selectAll(OPTIONS).filter((option) => !before.has(option) && isVisible(option));
  if (fresh.length > 0) return fresh;
  const plain = shownTexts().filter(
    (element) => !before.has(element) && !element.closest("[aria-live], [role=status]"),
  );
  const items = new Set(
    plain.map((element) => (element.closest("li")?.querySelector("li") ? element : (element.closest("li") ?? element))),
  );
  return [...items].filter(
    (element) =>
      !holds(element, menu) &&
      !ancestors(element)
        .slice(1)
        .some((above) => items.has(above)),
  );
}

/** @param {Element} option */
function choiceOf(option) {
  const native = option instanceof HTMLOptionElement;
  const label = squash(native ? option.label || option.value : nameOf(option) || textOf(option));
  return {
    id: idOf(option),
    label,
    value: native ? option.value : (option.getAttribute("data-value") ?? option.getAttribute("value") ?? label),
    selected: native ? option.selected : ariaOf(option, "aria-selected") === "true" || checkedOf(option) === true,
    disabled: isDisabled(option),
  };
}

/** @param {{ id: number, opened: boolean }} request */
export function options({ id, opened }) {
  // Opening a dropdown may have drawn its button anew.
  const menu = opened && !isLive(id) ? document.createElement("div") : elementOf(id);
  return optionElements(menu, opened).map(choiceOf);
}

/** Call before opening a dropdown. */
export function noteShown() {
  shownBefore = new WeakSet([...shownTexts(), ...selectAll(OPTIONS).filter(isVisible)]);
}

/** The field, or the first box around it that is large enough to click and holds what lies over it. @param {{ id: number }} request */
export function opener({ id }) {
  const field = elementOf(id);
  if (!(field instanceof HTMLInputElement && field.checkVisibility())) return id;
  const boxes = ancestors(field).filter(
    (each) =>
      each.getBoundingClientRect().width >= 10 && getComputedStyle(each).pointerEvents !== "none" && isVisible(each),
  );
  field.scrollIntoViewIfNeeded(true);
  const { x, y, width, height } = field.getBoundingClientRect();
  const cover = elementAt({ x: x + width / 2, y: y + height / 2 });
  const isSnug = (/** @type {Element} */ box) => box.getBoundingClientRect().height < 2 * height + 20;
  return idOf(boxes.find((box) => isSnug(box) && holds(box, cover)) ?? boxes[0] ?? field);
}

/** Scrolls a list that draws only the options in view, and says whether it moved. @param {{ id: number, rewind: boolean }} request */
export function scrollOptions({ id, rewind }) {
  const around = ancestors(elementOf(id)).slice(1, 6);
  // Some lists hide their overflow and draw a scroll bar of their own.
  const isCut = (/** @type {Element} */ each) =>
    each.scrollHeight > 1.5 * each.clientHeight && getComputedStyle(each).overflowY === "hidden";
  const list = around.find((each) => isPane(each)) ?? around.find(isCut);
  if (!list) return false;
  begin("scroll");
  const before = list.scrollTop;
  list.scrollTo({ top: rewind ? 0 : before + list.clientHeight * 0.9, behavior: "instant" });
  return list.scrollTop !== before;
}

/** @param {{ id: number, chosen: number[] }} request */
export function selectNative({ id, chosen }) {
  const select = /** @type {HTMLSelectElement} */ (elementOf(id));
  // A styled dropdown often hides the native one that it drives, but not what is around it.
  if (!ancestors(select).slice(0, 2).some(isVisible))
    throw new Refusal("hidden", "is not visible; open what reveals it");
  const wanted = new Set(chosen.map(elementOf));
  begin();
  select.scrollIntoViewIfNeeded(true);
  select.focus({ preventScroll: true });
  for (const option of select.options) if (select.multiple || wanted.has(option)) option.selected = wanted.has(option);
  announceChange(select);
}
