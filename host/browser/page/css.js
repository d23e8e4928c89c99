// CSS selectors, across shadow boundaries and with the test for text that other tools add.

import { squash } from "./aria.js";
import { Refusal } from "./refs.js";
import { textOf } from "./text.js";
import { rootsUnder } from "./tree.js";

const HAS_TEXT = /:(?:has-text|contains)\(_*\)/;

/** @param {string} selector */
const testsText = (selector) => /:(has-text|contains)\(/.test(selector);

/** The selector with what is quoted or in brackets blanked, so that only its structure shows. @param {string} selector */
function skeleton(selector) {
  let depth = 0;
  return selector
    .replace(/"(\\.|[^"])*"|'(\\.|[^'])*'|\\./g, (part) => "_".repeat(part.length))
    .replace(/./gs, (char) => {
      if (")]".includes(char)) depth -= 1;
      const shown = depth > 0 ? "_".repeat(char.length) : char;
      if ("([".includes(char)) depth += 1;
      return shown;
    });
}

/** @param {string} selector @param {Element | Document} scope @returns {Element[]} */
export function byCss(selector, scope) {
  try {
    return testsText(selector) ? withText(selector, scope) : acrossShadows(selector, scope);
  } catch {
    const forms = 'a ref (e12), text=…, label=…, role=button[name="…"] or a CSS selector';
    throw new Refusal("invalid", `${JSON.stringify(selector)} is not a valid CSS selector; a target is ${forms}`);
  }
}

/** @param {string} selector @param {Element} scope */
export const firstByCss = (selector, scope) =>
  (testsText(selector) ? null : scope.querySelector(selector)) ?? byCss(selector, scope)[0];

/** @param {string} selector @param {Element | Document} scope @returns {Element[]} */
function withText(selector, scope) {
  const shape = skeleton(selector);
  const comma = shape.indexOf(",");
  if (comma >= 0)
    return [...new Set([selector.slice(0, comma), selector.slice(comma + 1)].flatMap((part) => withText(part, scope)))];
  const test = HAS_TEXT.exec(shape);
  if (!test) return acrossShadows(selector, scope);
  const [start, end] = [test.index, test.index + test[0].length];
  const quoted = selector.slice(selector.indexOf("(", start) + 1, end - 1).trim();
  const wanted = squash(quoted.replace(/^(["'])(.*)\1$/s, "$2").replace(/\\(.)/g, "$1")).toLowerCase();
  const holders = acrossShadows(selector.slice(0, start).replace(/(^|[\s>+~])$/, "$1*"), scope).filter((each) =>
    squash(textOf(each)).toLowerCase().includes(wanted),
  );
  const rest = selector.slice(end).trimEnd();
  if (/^\s*[+~]/.test(rest)) throw new SyntaxError("no sibling is looked for");
  if (/^[\s>]/.test(rest))
    return [...new Set(holders.flatMap((holder) => withText(rest.replace(/^\s*>/, ":scope >"), holder)))];
  const also = rest ? new Set(withText(`*${rest}`, scope)) : null;
  if (/[\s>+~]/.test(skeleton(rest))) throw new SyntaxError("the test for text must end its part of the selector");
  return holders.filter((holder) => also?.has(holder) ?? true);
}

/** @param {string} selector @param {Element | Document} scope @returns {Element[]} */
function acrossShadows(selector, scope) {
  const roots = rootsUnder(scope);
  const found = roots.flatMap((root) => [...root.querySelectorAll(selector)]);
  if (found.length > 0 || roots.length === 1) return found;
  // CSS stops at a shadow boundary, so try each descendant combinator as the place of one.
  const shape = skeleton(selector);
  if (shape.includes(",")) return [];
  for (const { index } of shape.matchAll(/(?<=[^\s>+~])\s+(?=[^\s>+~])/g)) {
    const hosts = roots.flatMap((root) => [...root.querySelectorAll(selector.slice(0, index))]);
    const inside = hosts.flatMap((host) => acrossShadows(selector.slice(index).trim(), host));
    if (inside.length > 0) return [...new Set(inside)];
  }
  return [];
}
