// From a target to the elements of this document that it names.

import {
  bearersOf,
  briefOf,
  CONTROL_ROLES,
  captionOf,
  controlAround,
  labelOf,
  nameOf,
  roleOf,
  squash,
  withInternals,
  words,
} from "./aria.js";
import { byCss } from "./css.js";
import { Refusal, scopeOf } from "./refs.js";
import { isSecret, refuseProbing } from "./secrets.js";
import { textOf } from "./text.js";
import { childrenOf, frameIds, looseLabelOf, parentOf, rootsUnder, selectAll, surfacesOf } from "./tree.js";

/** @typedef {{ element: Element, rank: number }} Match A lower rank is a closer match. */

const UNSEEN_TAGS = words("head script style noscript template textarea");
/** From so many siblings on, most hold no match, and it pays to look at the text of each before its parts. */
const MANY_SIBLINGS = 8;

/** A text as a person might type it. @param {string} text */
const folded = (text) =>
  /[^ -~]/.test(text)
    ? text
        .normalize()
        .replace(/[‘’]/g, "'")
        .replace(/[“”„]/g, '"')
        .replace(/[‐-—−]/g, "-")
        .toLowerCase()
    : text.toLowerCase();

/** 0 for the same text, 1 but for case and typography, 2 for a part of it, and -1 for no match. @param {string} text @param {Needle} needle */
function rankOf(text, needle) {
  const wanted = squash(needle.text);
  if (text === wanted) return 0;
  const [lower, wantedLower] = [folded(text), folded(wanted)];
  if (lower === wantedLower) return 1;
  return !needle.exact && lower.includes(wantedLower) ? 2 : -1;
}

/** @param {string} path @param {Element | Document} scope */
function byXpath(path, scope) {
  try {
    const found = document.evaluate(path, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
    return Array.from({ length: found.snapshotLength }, (_, index) => found.snapshotItem(index)).filter(
      (node) => node instanceof Element,
    );
  } catch {
    throw new Refusal("invalid", `${JSON.stringify(path)} is not an XPath that selects elements`);
  }
}

/** The elements whose `textContent` is not the text that a search sees in them. @param {Element | Document} scope */
function irregulars(scope) {
  const roots = rootsUnder(scope);
  const hosts = roots.flatMap((root) => (root instanceof ShadowRoot ? root.host : []));
  const odd = [...UNSEEN_TAGS, "form, slot, [contenteditable], input:is([role], [type]):not([type=checkbox])"].join();
  /** @type {Set<Element>} */
  const found = new Set();
  for (const element of [...hosts, ...roots.flatMap((root) => [...root.querySelectorAll(odd)])]) {
    /** @type {Element | null} */
    let each = element;
    for (; each && !found.has(each); each = parentOf(each)) found.add(each);
  }
  return found;
}

/** The smallest elements that hold the text. @param {Needle} needle @param {Element | Document} scope */
function byText(needle, scope) {
  const bare = (/** @type {string} */ text) => folded(text.replace(/[\s^\u00ad\u200b\ufeff]+/g, ""));
  const wanted = bare(needle.text);
  /** @type {Map<Element, number>} */
  const ranks = new Map();
  const irregular = irregulars(scope);
  /** As much of a text as could be part of a match that goes on beside it. @param {string} text */
  const ends = (text) =>
    text.length > 2 * wanted.length ? `${text.slice(0, wanted.length)}\0${text.slice(-wanted.length)}` : text;
  /** @param {Element} element */
  const skim = (element) => {
    const text = irregular.has(element) ? wanted : bare(element.textContent);
    return text.includes(wanted) ? visit(element) : ends(text);
  };
  /** Ranks the matches in the element, and returns the ends of its text. @param {Element} element @returns {string} */
  const visit = (element) => {
    if (UNSEEN_TAGS.has(element.localName) || (element.hasAttribute("contenteditable") && isSecret(element))) return "";
    const caption = captionOf(element);
    let text = bare(caption);
    const children = childrenOf(element);
    const read = children.length < MANY_SIBLINGS ? visit : skim;
    for (const child of children)
      text += child instanceof Text ? bare(child.data) : child instanceof Element ? read(child) : "";
    const rank = text.includes(wanted) ? rankOf(caption || squash(textOf(element)), needle) : -1;
    if (rank >= 0) {
      const control = controlAround(element);
      const match = control && rankOf(squash(textOf(control)), needle) === rank ? control : element;
      ranks.set(match, Math.min(rank, ranks.get(match) ?? rank));
    }
    // What matched here must not match again in every ancestor.
    return text.includes(wanted) ? "\0" : ends(text);
  };
  const root = scope instanceof Element ? scope : document.documentElement;
  if (root) visit(root);
  return [...ranks].map(([element, rank]) => ({ element, rank }));
}

/** @param {Needle} needle @param {Element | Document} scope @returns {Match[]} */
function byLabel(needle, scope) {
  const unmarked = (/** @type {string} */ text) => text.replace(/\s*[:*]+$/, "");
  const wanted = { ...needle, text: unmarked(needle.text) };
  const labelled = `input, select, textarea, meter, output, progress, button[id], label button, [contenteditable], [role],
    [aria-label], [aria-labelledby], ${withInternals()}`;
  return selectAll(labelled, scope).flatMap((element) => {
    const loose = looseLabelOf(element);
    const names = [
      element.matches("button:not([role])") ? labelOf(element) : nameOf(element, ""),
      loose && textOf(loose),
    ];
    const ranks = names.map((name) => (name ? rankOf(unmarked(squash(name)), wanted) : -1)).filter((rank) => rank >= 0);
    // A field outranks the section that has the same name.
    return ranks.length > 0
      ? { element, rank: Math.min(...ranks) * 2 + (CONTROL_ROLES.has(roleOf(element)) ? 0 : 1) }
      : [];
  });
}

/** @param {Query} query @param {Element | Document} scope @param {boolean} confined @returns {Match[]} */
export function matches(query, scope, confined) {
  /** @param {Element[]} elements @param {(element: Element) => number} rank */
  const ranked = (elements, rank = () => 0) =>
    elements.map((element) => ({ element, rank: rank(element) })).filter((match) => match.rank >= 0);
  switch (query.by) {
    case "css":
      if (confined) refuseProbing(query.selector);
      return ranked(byCss(query.selector, scope));
    case "xpath":
      if (confined)
        throw new Refusal(
          "denied",
          "XPath can test the content of password fields, so plugins cannot use it; use CSS or text=",
        );
      return ranked(byXpath(query.selector, scope));
    case "text":
      return byText(query.text, scope);
    case "label":
      return byLabel(query.text, scope);
    case "role": {
      const { role, name } = query;
      const withRole = selectAll(bearersOf(role), scope).filter((element) => roleOf(element) === role);
      const found = ranked(withRole, (element) => (name ? rankOf(nameOf(element, role), name) : 0));
      return found.map(({ element, rank }) => ({ element, rank: rank * 2 + (element.ariaHidden === "true" ? 1 : 0) }));
    }
  }
}

/** The frames below the scope, and whether each shows. @param {Element | Document} scope @returns {[string, boolean][]} */
export function framesUnder(scope) {
  const owners = [...(scope instanceof Element ? [scope] : []), ...selectAll("iframe, frame, object, embed", scope)];
  return owners.flatMap((owner) => {
    const frame = frameIds.get(owner);
    return frame ? [/** @type {[string, boolean]} */ ([frame, surfacesOf(owner).length > 0])] : [];
  });
}

/** The closest matches, visible ones if there are any. @param {{ query: Query, within: number | null, confined: boolean, limit: number }} request */
export function locate({ query, within, confined, limit }) {
  const all = matches(query, scopeOf(within), confined).sort((a, b) => a.rank - b.rank);
  const visible = [];
  for (const match of all) {
    if (visible.length > limit || match.rank > (visible[0]?.rank ?? match.rank)) break;
    if (surfacesOf(match.element).length > 0) visible.push(match);
  }
  const best = visible.length > 0 ? visible : all.filter((match) => match.rank === all[0]?.rank);
  return {
    visible: visible.length > 0,
    rank: best[0]?.rank ?? 0,
    count: best.length,
    first: best.slice(0, limit).map((match) => briefOf(match.element)),
  };
}
