// Roles, names, values and states, after the ARIA and accessible-name specifications.

import { ask, internalOf } from "./channel.js";
import { idOf } from "./refs.js";
import { isSecret } from "./secrets.js";
import { ancestors, childrenOf, drawsItself, focusedElement, isFrame, labelsOf } from "./tree.js";

/** @param {string} list */
export const words = (list) => new Set(list.trim().split(/\s+/));

/** @param {string} list `key:value` pairs */
const table = (list) => new Map([...words(list)].map((pair) => /** @type {[string, string]} */ (pair.split(":"))));

const TAG_ROLES =
  table(`article:article aside:complementary audio:audio blockquote:blockquote button:button canvas:canvas
  dialog:dialog fieldset:group figure:figure form:form h1:heading h2:heading h3:heading h4:heading h5:heading h6:heading
  img:img li:listitem main:main menu:list meter:meter nav:navigation ol:list optgroup:group option:option output:status
  p:paragraph progress:progressbar search:search section:region summary:button svg:img table:table td:cell
  textarea:textbox th:columnheader tr:row ul:list video:video`);
/** The tags whose role depends on more than their name, and the roles that they may have. */
const VARIABLE_TAGS = table(`a:link area:link body:textbox embed:iframe footer:contentinfo frame:iframe header:banner
  iframe:iframe object:iframe`);
const INPUT_ROLES = table(`button:button checkbox:checkbox file:button image:button number:spinbutton radio:radio
  range:slider reset:button search:searchbox submit:button`);

export const CONTROL_ROLES = words(`button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option
  radio searchbox slider spinbutton switch tab textbox treeitem`);
export const NAMED_BY_CONTENT = words(`button checkbox heading link menuitem menuitemcheckbox menuitemradio option radio
  switch tab treeitem`);
export const CELL_ROLES = words("cell gridcell columnheader rowheader");
const SUBMENUS = words("group list menu");
const UNTYPED_INPUTS = words("text search checkbox radio range number button submit reset image");

/** One line, without the invisible characters that only cost a model tokens. @param {string} text */
export const squash = (text) =>
  text
    .replace(/[\u00ad\u200b\ufeff]/g, "")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();

/** The mark tells the host that the cut may have split a secret. It shows as an ellipsis. @param {string} text @param {number} length */
export const clip = (text, length) => (text.length > length ? `${text.slice(0, length)}\ufdd0` : text);

/** `role` or an `aria-` attribute, which a custom element may instead set on its internals. @param {Element} element @param {string} name */
export const ariaOf = (element, name) => element.getAttribute(name) ?? internalOf(element, name);

/** A selector for the elements that may have a role or a label with no attribute for it. */
export const withInternals = () => (ask("has-internals") ? ":defined" : ":not(*)");

/** @param {Element} element */
export function isEditor(element) {
  if (!(element instanceof HTMLElement)) return false;
  if (drawsItself(element)) return true;
  if (!element.isContentEditable) return false;
  return element === document.body || !element.parentElement?.isContentEditable;
}

/** @param {Element} element */
export function roleOf(element) {
  const stated = ariaOf(element, "role")?.trim().split(" ")[0]?.toLowerCase();
  const tag = element.localName;
  const erased = stated === "presentation" || stated === "none" || stated === "generic";
  if (isFrame(element)) return "iframe";
  if (stated && !erased) return stated === "image" ? "img" : stated;
  if (element instanceof HTMLInputElement)
    return element.list ? "combobox" : (INPUT_ROLES.get(element.type) ?? "textbox");
  if (element instanceof HTMLSelectElement) return element.multiple || element.size > 1 ? "listbox" : "combobox";
  if (tag === "a" || tag === "area") return element.hasAttribute("href") ? "link" : "";
  if ((tag === "body" || element.hasAttribute("contenteditable")) && isEditor(element)) return "textbox";
  if (erased && tag !== "button") return "";
  if (tag === "header" || tag === "footer") {
    return element.closest("article, aside, main, nav, section") ? "" : tag === "header" ? "banner" : "contentinfo";
  }
  if (tag === "tr" || tag === "td") {
    const layout = element.closest("table")?.getAttribute("role");
    if (layout === "presentation" || layout === "none") return "";
  }
  return TAG_ROLES.get(tag) ?? "";
}

/** A selector for every element to which `roleOf` could give the role. @param {string} role */
export function bearersOf(role) {
  const tags = [...TAG_ROLES, ...VARIABLE_TAGS].filter(([, each]) => each === role).map(([tag]) => tag);
  return [...tags, "[role], [contenteditable], input, select", withInternals()].join();
}

/** @param {Element} element @param {string} attribute */
export function referenced(element, attribute) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  return (element.getAttribute(attribute)?.split(/\s+/) ?? []).flatMap((id) => root.getElementById(id) ?? []);
}

/** The text inside an element as a name reads it. @param {Element} element @param {Element} named @returns {string} */
function contentName(element, named) {
  let name = "";
  for (const child of childrenOf(element)) {
    if (name.length > 1000) break;
    if (child instanceof Text) name += child.data;
    if (!(child instanceof Element) || child === named || child.getAttribute("aria-hidden") === "true") continue;
    const style = getComputedStyle(child);
    const isField = child instanceof HTMLSelectElement || child instanceof HTMLTextAreaElement || isSecret(child);
    if (style.display === "none" || style.visibility !== "visible" || isField || child.localName === "style") continue;
    if (SUBMENUS.has(roleOf(child)) && /item/.test(roleOf(named))) continue;
    const part = child.getAttribute("aria-label") || child.getAttribute("alt") || contentName(child, named);
    const joins = style.display.startsWith("inline") || style.display === "contents";
    name += joins && child.localName !== "br" && child.localName !== "img" ? part : ` ${part} `;
  }
  return name;
}

/** The name that the author gave, apart from the element's own content. @param {Element} element */
export function labelOf(element) {
  const join = (/** @type {Iterable<Element>} */ labels) =>
    squash(
      [...labels]
        .map((label) => label.getAttribute("aria-label") || (isSecret(label) ? "" : contentName(label, element)))
        .join(" "),
    );
  const stated = join(referenced(element, "aria-labelledby")) || squash(ariaOf(element, "aria-label") ?? "");
  if (stated) return stated;
  const labels = join(labelsOf(element));
  if (labels) return labels;
  if (
    element instanceof HTMLInputElement &&
    ["button", "submit", "reset"].includes(element.type) &&
    !isSecret(element)
  ) {
    return squash(element.value) || { submit: "Submit", reset: "Reset" }[element.type] || "";
  }
  const caption = { fieldset: "legend", table: "caption", svg: "title" }[element.localName];
  if (caption) return join([...element.children].slice(0, 3).filter((child) => child.localName === caption));
  return squash(element.getAttribute("alt") ?? element.getAttribute("label") ?? "");
}

/** The words on a button that is an `input`, which no text node holds. @param {Element} element */
export const captionOf = (element) =>
  element instanceof HTMLInputElement && roleOf(element) === "button" ? labelOf(element) : "";

/** @param {Element} element @param {string} [role] */
export function nameOf(element, role = roleOf(element)) {
  const fromContent = () =>
    NAMED_BY_CONTENT.has(role) || CELL_ROLES.has(role)
      ? squash(contentName(element, element)) || squash(generatedText(element))
      : "";
  return (
    labelOf(element) ||
    fromContent() ||
    squash(element.getAttribute("title") || element.getAttribute("placeholder") || "")
  );
}

/** An editor's paragraphs are its line breaks. @param {HTMLElement} editor */
// biome-ignore lint/performance/useDomNodeTextContent: `textContent` would run them together.
export const editorText = (editor) => editor.editContext?.text ?? editor.innerText;

/** What a field holds; null for what is no field, and for a secret. @param {Element} element */
export function contentOf(element) {
  if (isSecret(element)) return null;
  if (element instanceof HTMLSelectElement)
    return [...element.selectedOptions].map((option) => option.label).join(", ");
  if (element instanceof HTMLInputElement) {
    if (element.type === "file") return [...(element.files ?? [])].map((file) => file.name).join(", ");
    return ["button", "checkbox", "radio"].includes(INPUT_ROLES.get(element.type) ?? "") ? null : element.value;
  }
  if (element instanceof HTMLTextAreaElement) return element.value;
  if (element instanceof HTMLProgressElement && element.position < 0) return "indeterminate";
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) return String(element.value);
  if (element instanceof HTMLElement && isEditor(element)) return editorText(element);
  return ariaOf(element, "aria-valuetext") ?? ariaOf(element, "aria-valuenow");
}

/** @param {Element} element */
export const isDisabled = (element) =>
  element.matches(":disabled") ||
  element.closest('[aria-disabled="true"]') !== null ||
  internalOf(element, "aria-disabled") === "true";

/** @param {Element} element @returns {boolean | "mixed" | null} Null for what cannot be checked. */
export function checkedOf(element) {
  const stated = ariaOf(element, "aria-checked") ?? ariaOf(element, "aria-pressed");
  // A switch that cancels its clicks leaves the native state behind.
  const isNative = stated === null || element.getAttribute("role") !== "switch";
  if (isNative && element instanceof HTMLInputElement && (element.type === "checkbox" || element.type === "radio")) {
    return element.indeterminate ? "mixed" : element.checked;
  }
  if (stated === null) return /checkbox|radio$|switch/.test(roleOf(element)) ? false : null;
  return stated === "mixed" ? "mixed" : stated === "true";
}

/** @param {Element} element @param {string} role */
export function statesOf(element, role) {
  const states = [];
  const aria = (/** @type {string} */ name) => ariaOf(element, `aria-${name}`);
  if (role === "heading") states.push(`level=${aria("level") ?? element.localName.slice(1)}`);
  if (aria("selected") === "true" || (element instanceof HTMLOptionElement && element.selected))
    states.push("selected");
  if (aria("sort") && aria("sort") !== "none") states.push(`sort=${aria("sort")}`);
  if (aria("modal") === "true" || (role === "dialog" && element.matches(":modal"))) states.push("modal");
  const details = element.localName === "summary" ? element.parentElement?.hasAttribute("open") : undefined;
  const expanded = details ?? (aria("expanded") === null ? undefined : aria("expanded") === "true");
  if (expanded !== undefined) states.push(expanded ? "expanded" : "collapsed");
  if (role === "progressbar" || role === "meter") return [...states, ...rangeOf(element)];
  if (!CONTROL_ROLES.has(role)) return states;

  const checked = checkedOf(element);
  if (checked) states.push((aria("pressed") === null ? "checked" : "pressed") + (checked === "mixed" ? "=mixed" : ""));
  if (aria("current") && aria("current") !== "false") states.push("current");
  if (isDisabled(element)) states.push("disabled");
  if (NAMED_BY_CONTENT.has(role) && !(element instanceof HTMLInputElement)) return states;

  if (element instanceof HTMLInputElement && !UNTYPED_INPUTS.has(element.type)) states.push(`type=${element.type}`);
  for (const name of ["readonly", "required", "multiple"]) {
    if (element.hasAttribute(name) || aria(name) === "true") states.push(name);
  }
  if (aria("invalid") === "true" || element.matches(":user-invalid")) {
    // The browser shows this in a bubble, outside the page. It may quote the value.
    const objection = "validationMessage" in element && !isSecret(element) && squash(String(element.validationMessage));
    states.push(objection ? `invalid=${JSON.stringify(clip(objection, 200))}` : "invalid");
  }
  states.push(...rangeOf(element));
  if (element.matches(":read-write") && element === focusedElement()) states.push("focused");
  return states;
}

/** @param {Element} element */
const rangeOf = (element) =>
  ["min", "max"].flatMap((bound) => {
    const value = element.getAttribute(bound) ?? ariaOf(element, `aria-value${bound}`);
    return value ? `${bound}=${clip(squash(value), 20)}` : [];
  });

/** The control that a click on the element belongs to. @param {Element | null} element */
export const controlAround = (element) =>
  ancestors(element).find((each) => CONTROL_ROLES.has(roleOf(each)) && roleOf(each) !== "listbox");

/** What tells an element with no name from its neighbours. @param {Element} element */
export function hintOf(element) {
  const image = element instanceof HTMLImageElement ? element : element.querySelector("img");
  const address = element.getAttribute("href") ?? image?.getAttribute("src")?.split("/").pop();
  const [id, name] = [element.getAttribute("id"), element.getAttribute("name")];
  const sprite = element.querySelector("use")?.href?.baseVal.split("#")[1];
  const classes = squash(element.getAttribute("class") ?? element.firstElementChild?.getAttribute("class") ?? "");
  const hint =
    (id && `#${id}`) ||
    (name && `name=${name}`) ||
    (sprite && `icon=${sprite}`) ||
    (classes && `.${classes.replaceAll(" ", ".")}`) ||
    address ||
    element.getAttribute("fill") ||
    "";
  return clip(squash(hint), 40);
}

/** The words that CSS puts into an element. An icon font's characters are none. @param {Element} element */
function generatedText(element) {
  const parts = ["::before", "::after"].map(
    (part) => /(?:^|\/ )"([^"]*)"$/.exec(getComputedStyle(element, part).content)?.[1],
  );
  return parts.join(" ").replace(/\p{Co}/gu, "");
}

/** @param {Element} element @returns {Brief} */
export function briefOf(element) {
  const role = roleOf(element);
  const content = () => (isSecret(element) || CONTROL_ROLES.has(role) ? "" : squash(contentName(element, element)));
  const name = clip(nameOf(element, role) || content(), 60);
  const id = element.getAttribute("id");
  const tag =
    element.localName + (id ? `#${clip(squash(id), 40)}` : name ? "" : hintOf(element).replace(/^[^.].*/, ""));
  return { id: idOf(element), role: role || tag, name };
}
