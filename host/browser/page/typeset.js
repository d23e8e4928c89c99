// What the looks of a text say and its characters do not: gaps, raised digits, struck-out prices and formulas.

/** Whether an element's content runs on with the text around it. @param {string} display */
const runsOn = (display) => display === "inline" || display === "contents" || display === "ruby";

/** Whether an element shares its line with the text around it. @param {Element} element @param {string} display */
export const isInLine = (element, display) =>
  runsOn(display) || display.startsWith("inline") || display === "math" || element.localName === "rt";

/** @param {CSSStyleDeclaration} style */
export const isStruck = (style) => style.textDecorationLine.includes("line-through");

/** Puts marks around a text, inside its outer spaces. @param {string} text @param {string} open @param {string} close */
export const enclosed = (text, open, close) => text.replace(/\S(.*\S)?/s, (core) => open + core + close);

/** @param {CSSStyleDeclaration} style */
const isRaised = ({ verticalAlign, position, top }) =>
  /^(super|top|text-top|[1-9])/.test(verticalAlign) || (position === "relative" && top.startsWith("-"));

/** A highlight inside a word has a little padding. @param {string} margin @param {string} padding */
const isGap = (margin, padding) => Number.parseFloat(margin) >= 2 || Number.parseFloat(padding) >= 5;

/** Keeps 5 and 7 from reading as 57 where only a style sets them apart. */
export class Seams {
  #last = "";
  /** The elements that have started since the last text. @type {CSSStyleDeclaration[]} */
  #starts = [];
  /** @type {CSSStyleDeclaration[]} */
  #ends = [];

  /** @param {CSSStyleDeclaration} style @param {string} display */
  start(style, display) {
    if (!runsOn(display)) this.#last = "";
    else if (this.#last) this.#starts.push(style);
  }

  /** @param {CSSStyleDeclaration} style @param {string} display */
  end(style, display) {
    if (!runsOn(display)) this.#last = "";
    else if (this.#last && !this.#starts.pop()) this.#ends.push(style);
  }

  /** What belongs between the last text and this one. @param {string} text */
  before(text) {
    if (!text) return "";
    const crosses = this.#starts.length + this.#ends.length > 0;
    const seam = crosses && this.#last ? this.#seam(this.#last + text.slice(0, 2)) : "";
    if (crosses) [this.#starts, this.#ends] = [[], []];
    this.#last = text.charAt(text.length - 1);
    return seam;
  }

  /** @param {string} around The character before the seam, and two after it. */
  #seam(around) {
    if (/^\d[-−]?\d/.test(around) && this.#starts.some(isRaised) && !this.#ends.some(isRaised)) return "^";
    if (!/^[\p{L}\p{N}]{2}/u.test(around)) return "";
    const isApart =
      this.#starts.some((style) => isGap(style.marginInlineStart, style.paddingInlineStart)) ||
      this.#ends.some((style) => isGap(style.marginInlineEnd, style.paddingInlineEnd));
    return isApart ? " " : "";
  }
}

/** The signs between the parts of a formula. @type {Record<string, string>} */
const SIGNS = { mfrac: "/", msub: "_", msup: "^", msubsup: "_^", munder: "_", mover: "^", munderover: "_^", mtr: "," };

/** @param {Element} element @returns {string} */
function formulaOf(element) {
  const { localName, children } = element;
  if (children.length === 0) return element.textContent.trim();
  const parts = [...children].filter((child) => !child.localName.startsWith("annotation")).map(formulaOf);
  const whole = (/** @type {string} */ part) => (/^(.|[\p{L}\p{N}.]*|\([^()]*\))$/u.test(part) ? part : `(${part})`);
  if (localName === "msqrt") return `√${whole(parts.join(""))}`;
  if (localName === "mroot") return `${parts.map(whole).join("^(1/")})`;
  const signs = SIGNS[localName];
  if (!signs) return parts.join(localName === "mtable" ? "; " : "");
  return parts.map(whole).reduce((text, part, index) => text + (signs[index - 1] ?? signs) + part);
}

/** A formula or a reading aid as one line of text, and null for any other element. @param {Element} element */
export function spelledOut(element) {
  const { localName } = element;
  if (localName === "rt") return `(${element.textContent.trim()})`;
  return localName === "math" ? element.getAttribute("alttext") || formulaOf(element) : null;
}
