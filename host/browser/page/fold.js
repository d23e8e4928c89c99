// Making a snapshot's items short: what one line can say gets one line, and nothing is said twice.

import { CELL_ROLES, CONTROL_ROLES, contentOf, hintOf } from "./aria.js";
import { listens } from "./channel.js";
import { isSecret } from "./secrets.js";
import { isVisible } from "./tree.js";

export const LONGEST_NAME = 200;

/** @param {string} role @param {string} [text] @returns {Item} */
export const item = (role, text = "") => ({ role, name: "", text, states: [], children: [] });

/**
 * A listener on a container mostly serves what is inside it. This passes it on to the entries of a list,
 * and says whether the container is then no target itself.
 * @param {Element} element @param {Item} line @param {boolean} hasPointer
 */
export function shareListener(element, { children }, hasPointer) {
  if (children.length === 0) return !hasPointer && !isVisible(element);
  const actsInside = children.some((child) => child.acts);
  if (children.length === 1 && children[0]?.element && actsInside && children[0].children.length === 0) return true;
  // A framework's root listens for everything.
  if (listens(element, "key") && (actsInside || children.length > 6)) return true;
  const entries = children.filter(
    (child) => !child.element && child.source?.localName === children.at(-1)?.source?.localName,
  );
  const isList = entries.length > 2 || entries.some((entry) => entry.role === "listitem" || entry.role === "row");
  if (isList && entries.length >= children.length - 1 && entries.every((entry) => entry.source)) {
    for (const entry of entries.filter((each) => !each.states.includes("header"))) {
      if (entry.role === "text") Object.assign(entry, { role: "generic", name: entry.text, text: "" });
      Object.assign(entry, { element: entry.source, acts: true, states: [...entry.states, "clickable"] });
    }
    return !hasPointer;
  }
  return !hasPointer && (children.length > 6 || children.every((child) => child.acts));
}

/** @param {Item} line @returns {string} */
const flatText = (line) => [line.name, line.text, ...line.children.map(flatText)].filter(Boolean).join(" ");

/** @param {Element} element @param {Item} cell @param {boolean} actsInside */
export function foldCell(element, cell, actsInside) {
  if (!actsInside && !cell.children.some((child) => child.role === "table")) {
    cell.text = cell.children.map(flatText).join(" ");
    cell.children = [];
  }
  for (const span of ["colspan", "rowspan"]) {
    const count = Number(element.getAttribute(span));
    if (count > 1) cell.states.push(`${span}=${count}`);
  }
  return [cell];
}

/** Neighbouring plain cells share a line. @param {Item} row */
export function foldRow(row) {
  const cells = row.children;
  if (cells.length > 0 && cells.every((cell) => cell.role === "columnheader")) row.states.unshift("header");
  row.children = [];
  /** @type {string[]} */
  let run = [];
  const endRun = () => {
    const text = run.join(" | ").trim();
    if (row.children.length === 0) row.text = text;
    else if (text) row.children.push(item("cell", text));
    run = [];
  };
  for (const cell of cells) {
    if (!cell.element && cell.children.length === 0) {
      run.push([cell.text.replaceAll("|", "\\|"), ...cell.states.map((state) => `[${state}]`)].join(" ").trim());
      continue;
    }
    endRun();
    const bare = CELL_ROLES.has(cell.role) && !cell.element && cell.states.length === 0 && cell.children.length === 1;
    row.children.push(...(bare ? cell.children : [cell]));
  }
  endRun();
  return row.element || row.children.length > 0 || /[^| ]/.test(row.text) ? [row] : [];
}

/** Content that the name spells out already needs no lines, unless it can be acted on. @param {Item} line */
export function dropRepeatedName(line) {
  // A space between digits is the one that matters.
  const bare = (/** @type {string} */ text) => text.replace(/(?<!\d) | (?!\d)/g, "").toLowerCase();
  const name = bare(line.name);
  line.children = line.children.filter((child) => child.acts || !name.includes(bare(flatText(child))));
  const [only] = line.children;
  if (line.children.length !== 1 || only?.name !== line.name) return;
  if (line.role === "heading") line.name = "";
  else if (only.role === "link") line.children = [];
}

/** @param {Element} element @param {Item} line @returns {Item[]} */
export function tidy(element, line) {
  if (line.children[0]?.role === "text" && line.children[0].text === line.name) line.children.shift();
  const [first] = line.children;
  if (first?.role === "text" && !line.text && (line.children.length === 1 || line.role === "listitem")) {
    line.children.shift();
    const asName =
      line.role === "generic" && !line.name && first.text.length <= LONGEST_NAME && line.states.join() === "clickable";
    line[asName ? "name" : "text"] = first.text;
  }
  const empty = !line.name && !line.text && line.children.length === 0;
  if (!line.element) {
    if (empty || (line.role === "group" && !line.text && line.children.length === 0)) return [];
    if (line.role === "listitem" && !line.text && line.children.length === 1 && line.states.length === 0)
      return line.children;
  } else if (
    !line.name &&
    (empty || (CONTROL_ROLES.has(line.role) && contentOf(element) !== null) || isSecret(element))
  ) {
    const hint = hintOf(element);
    if (hint) line.states.push(hint);
  }
  return [line];
}
