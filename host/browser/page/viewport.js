// Which parts of a large page are in view.

import { ancestors, elementAt, focusedElement } from "./tree.js";

const LONG_TEXT = 1000;

export class Viewport {
  height = innerHeight;
  width = innerWidth;
  /** What holds something in view though it lies outside itself, as a footer may hold a fixed banner. @type {Set<Element>} */
  holders = new Set(ancestors(focusedElement()).slice(1));

  constructor() {
    for (const x of [0.05, 0.5, 0.95]) {
      for (const y of [0.03, 0.5, 0.95]) {
        for (const each of ancestors(elementAt({ x: x * this.width, y: y * this.height }))) this.holders.add(each);
      }
    }
  }

  /** @param {Element} element @returns {"inside" | "across" | "outside"} */
  placeOf(element) {
    const { top, bottom, left, right } = element.getBoundingClientRect();
    // A row is read whole, however wide.
    const aside = (right <= 0 || left >= this.width) && !(element instanceof HTMLTableCellElement);
    if (bottom > 0 && top < this.height && !aside) return top >= 0 && bottom <= this.height ? "inside" : "across";
    // A box with no height says nothing of where its content is.
    const spills = () => bottom <= 0 && top + element.scrollHeight > 0;
    const unknown =
      top === bottom &&
      (element.firstChild !== null ||
        element.localName === "br" ||
        element.localName.includes("-") ||
        element.localName === "slot");
    return unknown || this.holders.has(element) || spills() ? "across" : "outside";
  }

  /** The part of a text that is in view. @param {Text} text */
  textOf(text) {
    if (text.length < 20 && text.data.trim() === "") return " ";
    const range = new Range();
    /** @param {number} start @param {number} end */
    const box = (start, end) => {
      range.setStart(text, start);
      range.setEnd(text, Math.min(end, text.length));
      return range.getBoundingClientRect();
    };
    const whole = box(0, text.length);
    if (whole.bottom <= 0 || whole.top >= this.height) return "";
    if (text.length < LONG_TEXT) return text.data;
    /** The start of the word at which the text reaches `y`. @param {number} y */
    const offsetAt = (y) => {
      let [low, high] = [0, text.length];
      while (high - low > 40) {
        const middle = (low + high) >> 1;
        if (box(middle, middle + 40).bottom < y) low = middle;
        else high = middle;
      }
      return high === text.length ? high : text.data.lastIndexOf(" ", low) + 1;
    };
    return text.data.slice(whole.top < 0 ? offsetAt(0) : 0, offsetAt(this.height + 40) || text.length);
  }
}
