// Tells a cookie banner, and its buttons, from the rest of a page.

import { page } from "tabwright-plugin";
import { ABOUT_COOKIES, ACCEPT, DECLINE, MANAGE, MENTIONS_COOKIES, NOT_FREE, SAVE, VENDOR_DECLINE } from "./words.ts";

export interface Banner {
  target: string;
  accept?: page.Element;
  decline?: page.Element;
  manage?: page.Element;
  save?: page.Element;
}

const BUTTON = "button, a, input[type=button], input[type=submit], [role=button], [onclick]";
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
function namedAfter(...words: string[]): string {
  const tests = words.flatMap((word) => ["id", "class", "aria-label"].map((name) => `[${name}*=${word} i]`));
  return `:is(${tests}):not(html, body, main, article, a, button):not(:has(main, article, nav))`;
}

export function visible(target: string, within?: string): page.Element[] {
  return page.find(target, { within }).filter(({ states }) => states.includes("visible"));
}

export function findBanner(): Banner | undefined {
  const [decline] = visible(VENDOR_DECLINE);
  if (decline) return { target: decline.target, decline };
  const banners = candidates(ABOUT_COOKIES).filter(({ accept, decline }) => accept || decline);
  return banners.find(({ decline }) => decline) ?? banners.find(({ manage }) => manage) ?? banners[0];
}

/** Every button that shows now, by its target. */
export function shownButtons(): Set<string> {
  return new Set(page.rows(`:is(${BUTTON}) >> visible`, []).map(({ target }) => target));
}

/** The settings behind a banner. They may speak only of purposes, so only buttons that are new count. */
export function findPanel(earlier: Set<string>): Banner | undefined {
  const isNew = (button: page.Element | undefined): boolean => button !== undefined && !earlier.has(button.target);
  const [decline] = visible(VENDOR_DECLINE);
  if (decline) return { target: decline.target, decline };
  const panels = candidates(/cookie|consent|analyti|statisti|marketing|advertis|purposes|partners|tracking/i);
  // The widest one with the Save button has all the switches.
  const saving = panels.findLast(({ save }) => isNew(save));
  return panels.find(({ decline }) => isNew(decline)) ?? (saving && { ...saving, decline: undefined });
}

/** The visible boxes whose text is on the topic, smallest first. */
function candidates(topic: RegExp): Banner[] {
  const boxes = (target: string, fits: (text: string) => boolean, within?: string): Box[] =>
    page
      .rows(target, [""], { within })
      .map(({ target, values }) => ({ target, text: values[0] ?? "" }))
      .filter(({ text }) => fits(text));
  const isShort = (text: string): boolean => text.length < MAX_PLAIN_CHARS && topic.test(text);
  const found = [
    ...boxes(SURELY, (text) => text !== ""),
    ...boxes(PERHAPS, (text) => topic.test(text) || MENTIONS_COOKIES.test(text) || /privacy|datenschutz/i.test(text)),
    ...boxes(DIALOG, (text) => topic.test(text) || MENTIONS_COOKIES.test(text)),
    ...visible(FRAME).flatMap(({ target }) => boxes("body", isShort, target)),
  ].flatMap(inspect);
  const plain = boxes(PLAIN, isShort).sort(bySize).flatMap(inspect);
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

function inspect(box: Box): (Banner & Box)[] {
  const buttons = visible(BUTTON, box.target).filter(({ states }) => !states.includes("disabled"));
  // A link in the banner's sentence, such as "our cookie settings", is the last resort.
  buttons.sort((a, b) => Number(a.tag === "a") - Number(b.tag === "a"));
  const named = (words: RegExp): page.Element | undefined =>
    buttons.find(({ name, text }) => {
      const label = (name || text)
        .toLowerCase()
        .replace(/[’`]/g, "'")
        .replace(/^[^\p{L}]+|[^\p{L}]+$/gu, "");
      return label.length < 60 && words.test(label) && !NOT_FREE.test(label);
    });
  if (buttons.length === 0) return [];
  return [{ ...box, accept: named(ACCEPT), decline: named(DECLINE), manage: named(MANAGE), save: named(SAVE) }];
}
