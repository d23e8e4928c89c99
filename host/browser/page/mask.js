// Hiding from a capture what the caller may not read. Animations do it without touching the DOM.

import { painted } from "./pointer.js";
import { elementOf, Refusal } from "./refs.js";
import { allSecretFields, isPassword } from "./secrets.js";
import { frameIds, isFrame, isVisible, selectAll } from "./tree.js";

/** @type {Animation[]} */
let masks = [];

/** @param {{ everything: boolean, shown_frames: string[] | null }} request With a list, all other frames are masked. */
export async function mask({ everything, shown_frames }) {
  const foreign = (/** @type {Element} */ owner) =>
    isFrame(owner) && shown_frames?.includes(frameIds.get(owner) ?? "") === false;
  const hidden = everything
    ? [document.documentElement, ...selectAll(":modal, :popover-open")]
    : [
        ...allSecretFields().filter((field) => !isPassword(field)),
        ...selectAll("iframe, frame, object, embed").filter(foreign),
      ];
  const frame = everything ? { opacity: 0 } : { filter: "contrast(0)" };
  for (const element of hidden) {
    // Grey ink on a grey ground still shows its shape where the ground is transparent.
    const blank = { ...frame, backgroundColor: "gray", color: "transparent" };
    masks.push(element.animate([blank, blank], { duration: 120_000 }));
  }
  // A frame in another process is captured as it was last drawn.
  if (hidden.length > 0 && window !== window.top) await painted();
}

export function unmask() {
  for (const each of masks) each.cancel();
  masks = [];
}

/** The corners of an element in the viewport, after bringing it into view. @param {{ id: number }} request */
export function corners({ id }) {
  const element = elementOf(id);
  if (!isVisible(element)) throw new Refusal("hidden", "is not visible; open what reveals it");
  element.scrollIntoViewIfNeeded(true);
  const { left, top, right, bottom } = element.getBoundingClientRect();
  return [
    { x: left, y: top },
    { x: right, y: top },
    { x: left, y: bottom },
    { x: right, y: bottom },
  ];
}
