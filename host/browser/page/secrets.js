// Fields whose content no read may return: password fields, also after "show password", and fields that
// were given a secret.

import { Refusal } from "./refs.js";
import { selectAll } from "./tree.js";

/** @type {WeakSet<Element>} */
const secretFields = new WeakSet();
/** "Show password" may copy the value into a new field. @type {Set<string>} */
const knownPasswords = new Set();

const typeChanges = new MutationObserver(noteTypeChanges);

/** @param {MutationRecord[]} records */
function noteTypeChanges(records) {
  for (const { target, oldValue } of records) {
    if (oldValue?.toLowerCase() === "password") secretFields.add(/** @type {Element} */ (target));
  }
}

/** @param {Document | ShadowRoot} root */
export function watchPasswords(root) {
  typeChanges.observe(root, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });
  const remember = () => {
    for (const field of root.querySelectorAll("input"))
      if (field.value && isPassword(field)) knownPasswords.add(field.value);
  };
  for (const type of ["pointerdown", "click"]) root.addEventListener(type, remember, true);
}

/** @param {Element} element */
export const markSecret = (element) => secretFields.add(element);

/** @param {Element} element */
export function isPassword(element) {
  if (!(element instanceof HTMLInputElement)) return false;
  return (
    element.type === "password" ||
    (getComputedStyle(element).getPropertyValue("-webkit-text-security") !== "none" && element.checkVisibility())
  );
}

/** @param {Element} element */
export function isSecret(element) {
  if (secretFields.has(element)) return true;
  if (!(element instanceof HTMLInputElement)) return false;
  const mirrors = () =>
    element.value !== "" &&
    [...document.querySelectorAll("input[type=password]")].some(
      (other) => "value" in other && other.value === element.value,
    );
  const holdsText = !["checkbox", "radio", "submit", "button", "reset"].includes(element.type);
  const secret =
    isPassword(element) ||
    /(current|new)-password/.test(element.autocomplete) ||
    (holdsText && (knownPasswords.has(element.value) || mirrors()));
  if (secret) secretFields.add(element);
  return secret;
}

export const allSecretFields = () => selectAll("input, textarea, [contenteditable]").filter(isSecret);

/** Frameworks mirror a field's value into attributes. @param {Element} field @param {Attr} attribute */
function reveals(field, { name, value }) {
  const content = "value" in field ? String(field.value) : "";
  if (name === "value" || name.includes("value")) return value !== "";
  return content !== "" && !["type", "id", "name", "class"].includes(name) && value.includes(content);
}

/** @param {Element} element @returns {[string, string][]} */
export function attributesOf(element) {
  const secret = isSecret(element);
  const shown = [...element.attributes].filter((each) => each.name !== "srcdoc" && !(secret && reveals(element, each)));
  return shown.map(({ name, value }) => [name, value]);
}

/** Refuses a selector that could test a secret a character at a time. @param {string} selector */
export function refuseProbing(selector) {
  if (!selector.includes("=")) return;
  // Read as text, not parsed: parts of a selector are also tried alone, where comments and strings end elsewhere.
  const decode = (/** @type {string} */ _, /** @type {string} */ hex, /** @type {string} */ itself) =>
    itself ?? String.fromCodePoint(Math.min(Number.parseInt(hex, 16), 0x10ffff));
  const plain = selector.replace(/\\(?:([\da-f]{1,6})(?:\r\n|[ \t\r\n\f])?|(.))/gis, decode).toLowerCase();
  const isTested = (/** @type {Attr} */ { localName }) =>
    plain
      .split(localName.toLowerCase())
      .slice(1)
      .some((rest) => /^\s*([~|^$*]?=|[~|^$*]?\/\*)/.test(rest));
  const probes = (/** @type {Element} */ field) =>
    [...field.attributes].some((each) => isTested(each) && reveals(field, each));
  if (allSecretFields().some(probes)) {
    throw new Refusal("denied", "the selector tests an attribute in which this page keeps a password or a secret");
  }
}
