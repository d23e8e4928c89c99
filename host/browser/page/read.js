// Reading the elements that a query matches: whole, or as rows of values.

import { clip, contentOf, nameOf, roleOf, statesOf, words } from "./aria.js";
import { byCss, firstByCss } from "./css.js";
import { matches } from "./locate.js";
import { idOf, scopeOf } from "./refs.js";
import { attributesOf, isSecret, refuseProbing } from "./secrets.js";
import { textOf } from "./text.js";
import { isVisible } from "./tree.js";

const ADDRESSES = words("href src action poster");

/** An attribute's value, in full if it is an address. @param {Element} element @param {string} name @param {string} value */
export const resolved = (element, name, value) =>
  ADDRESSES.has(name) ? (URL.parse(value, element.baseURI)?.href ?? value) : value;

/** @typedef {{ query: Query | null, within: number | null, confined: boolean, visible: boolean, limit: number }} Search With no query, `within` itself. */

/** @param {Search} search */
function search({ query, within, confined, visible }) {
  const scope = scopeOf(within);
  if (query)
    return matches(query, scope, confined)
      .map((match) => match.element)
      .filter((element) => !visible || isVisible(element));
  return scope instanceof Element ? [scope] : [];
}

/** @param {Search} request */
export function find(request) {
  const found = search(request);
  const items = found.slice(0, request.limit).map((element) => {
    const role = roleOf(element);
    const { x, y, width, height } = element.getBoundingClientRect();
    const described = {
      tag: element.localName,
      role,
      name: nameOf(element, role),
      text: clip(textOf(element), 100_000),
      value: contentOf(element),
      attributes: attributesOf(element),
      states: [isVisible(element) ? "visible" : "hidden", ...statesOf(element, role)],
      bounds: [x, y, width, height],
    };
    return [idOf(element), described];
  });
  return { total: found.length, items };
}

/** @param {Element} element @param {string} name */
function attributeOf(element, name) {
  if (name === "value" && contentOf(element) !== null && "value" in element) return String(element.value);
  const value =
    isSecret(element) || name === "srcdoc" ? new Map(attributesOf(element)).get(name) : element.getAttribute(name);
  return typeof value === "string" ? resolved(element, name, value) : null;
}

/** @param {Search & { columns: { selector: string, attribute: string | null }[] }} request */
export function rows(request) {
  for (const { selector } of request.columns) {
    if (request.confined) refuseProbing(selector);
    // Names a bad selector even where there are no rows.
    if (selector) byCss(selector, document.createElement("div"));
  }
  const found = search(request);
  const items = found.slice(0, request.limit).map((row) => {
    const values = request.columns.map(({ selector, attribute }) => {
      const cell = selector ? firstByCss(selector, row) : row;
      if (!cell) return null;
      return attribute ? attributeOf(cell, attribute.toLowerCase()) : textOf(cell);
    });
    return [idOf(row), values];
  });
  return { total: found.length, items };
}
