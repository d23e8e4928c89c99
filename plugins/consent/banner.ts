// Tells a cookie banner, and its buttons, from the rest of a page.

import { page } from "tabwright-plugin";
import * as words from "./words.ts";

export interface Banner {
  target: string;
  accept?: page.Element;
  decline?: page.Element;
  manage?: page.Element;
  save?: page.Element;
}

const BUTTON = "button, a, input[type=button], input[type=submit], [role=button], [onclick]";
/** What may be a button by a listener alone. */
const LEAF = ":is(span, div):not(:has(*))";
const SURELY = namedAfter("cookie");
const PERHAPS = namedAfter("consent", "gdpr", "cmp", "privacy");
const DIALOG = "dialog, [role=dialog], [role=alertdialog], [aria-modal=true]";
/** Boxes that hold a button, and none of the page's own content. */
const PLAIN =
  `:is(div, section, aside, footer, form):has(> :is(${BUTTON}), > * > :is(${BUTTON}), > * > * > button)` +
  ":not(:has(main, article, h1, nav, table))";
/** A vendor's frame holds nothing but the banner. */
const FRAME = "iframe";
const MAX_PLAIN_CHARS = 3_000;

/** Boxes whose id, class or label has one of these words. */
function namedAfter(...names: string[]): string {
  const tests = names.flatMap((word) => ["id", "class", "aria-label"].map((name) => `[${name}*=${word} i]`));
  return `:is(${tests}):not(html, body, main, article, a, button):not(:has(main, article, nav))`;
}

export function visible(target: string, within?: string): page.Element[] {
  return page.find(target, { within }).filter(({ states }) => states.includes("visible"));
}

export function findBanner(): Banner | undefined {
  const known = vendorBanner();
  if (known) return known;
  const banners = candidates(words.ABOUT_COOKIES).filter(
    ({ accept, decline, manage, text }) =>
      accept || decline || (manage?.tag === "button" && words.ABOUT_COOKIES.test(text)),
  );
  return banners.find(({ decline }) => decline) ?? banners.find(({ manage }) => manage) ?? banners[0];
}

function vendorBanner(): Banner | undefined {
  const [decline] = visible(words.VENDOR_DECLINE);
  return decline && { target: decline.target, decline };
}

/** Every button that shows now, by its target. */
export function shownButtons(): Set<string> {
  return new Set(page.rows(`:is(${BUTTON}) >> visible`, []).map(({ target }) => target));
}

/** The settings behind a banner. They may speak only of purposes, so only buttons that are new count. */
export function findPanel(earlier: Set<string>): Banner | undefined {
  const isNew = (button: page.Element | undefined): boolean => button !== undefined && !earlier.has(button.target);
  const known = vendorBanner();
  if (known) return known;
  const panels = candidates(/cookie|consent|analyti|statisti|marketing|advertis|purposes|partners|tracking/i);
  // The widest one with the Save button has all the switches.
  const saving = panels.findLast(({ save }) => isNew(save));
  return panels.find(({ decline }) => isNew(decline)) ?? (saving && { ...saving, decline: undefined });
}

/** The visible boxes whose text is on the topic, smallest first. */
function candidates(topic: RegExp): (Banner & Box)[] {
  const boxes = (target: string, fits: (text: string) => boolean, within?: string): Box[] =>
    page
      .rows(target, [""], { within })
      .map(({ target, values }) => ({ target, text: values[0] ?? "" }))
      .filter(({ text }) => fits(text));
  const isShort = (text: string): boolean => text.length < MAX_PLAIN_CHARS && topic.test(text);
  const found = [
    ...boxes(SURELY, (text) => text !== ""),
    ...boxes(
      PERHAPS,
      (text) => topic.test(text) || words.MENTIONS_COOKIES.test(text) || words.MENTIONS_PRIVACY.test(text),
    ),
    ...boxes(DIALOG, (text) => topic.test(text) || words.MENTIONS_COOKIES.test(text)),
    ...visible(FRAME).flatMap(({ target }) => boxes("body", isShort, target)),
  ].map(inspect);
  const plain = boxes(PLAIN, isShort).sort(bySize).map(inspect);
  // Whatever lies around the smallest plain box with an answer in it is the page, and not the banner.
  const answers = ({ accept, decline, save }: Banner): unknown => accept ?? decline ?? save;
  const inner = plain.filter(answers);
  const outer = (box: Banner & Box): boolean =>
    [...inner, ...found.filter(answers)].some(({ text }) => text.length < box.text.length && box.text.includes(text));
  return [...found, ...inner.filter((box) => !outer(box))].sort(bySize);
}

interface Box {
  target: string;
  text: string;
}

function bySize(a: Box, b: Box): number {
  return a.text.length - b.text.length;
}

function inspect(box: Box): Banner & Box {
  const answers = answersAmong(visible(BUTTON, box.target));
  const isAnswered = Object.values(answers).some(Boolean);
  return { ...box, ...(isAnswered ? answers : answersAmong(visible(LEAF, box.target))) };
}

function answersAmong(found: page.Element[]): Omit<Banner, "target"> {
  const buttons = found.filter(({ states }) => !states.includes("disabled"));
  // A link in the banner's sentence, such as "our cookie settings", is the last resort.
  buttons.sort((a, b) => Number(a.tag === "a") - Number(b.tag === "a"));
  const named = (wording: RegExp): page.Element | undefined =>
    buttons.find(({ name, text }) => {
      const labels = [name, text].map(plainLabel);
      const isFree = !labels.some((label) => words.NOT_FREE.test(label));
      return isFree && labels.some((label) => label.length < 60 && wording.test(label));
    });
  return {
    accept: named(words.ACCEPT),
    decline: named(words.DECLINE),
    manage: named(words.MANAGE),
    save: named(words.SAVE),
  };
}

function plainLabel(label: string): string {
  return label
    .toLowerCase()
    .replace(/[’`]/g, "'")
    .replace(/^[^\p{L}]+|[^\p{L}]+$/gu, "");
}

export function labelOf({ name, text }: page.Element): string {
  return name || text;
}
