// Finds the control that shows a listing's next rows.

import { page } from "tabwright-plugin";

const CONTROLS = "a, button, input[type=button], input[type=submit], [role=button], [role=link]";
const PAGERS = "[class*=pagina i], [class*=pager i], [aria-label*=pagina i]";
const MARKED = "a[rel~=next], button[rel~=next]";
const NEXT =
  /^(go to )?(the )?(next|older|weiter|nächste|suivante?|page suivante|siguiente|próxim[ao]|successiv[ao]|volgende|nästa|następna|далее|следующая|次へ|次のページ|下一页|다음)( (\d+|page|results|posts|entries|seite))*$/u;
const MORE =
  /^((load|show|view|see) (\d+ )?more( \p{L}+)?|more( results)?|mehr (laden|anzeigen)|(voir|afficher|charger) plus|(ver|cargar|mostrar) más|もっと見る|加载更多)$/u;
const NUMBERED = /^(?:go to )?(?:page )?(\d+)$/;
const CURRENT = "[aria-current]:not([aria-current=false]), .active, .current, .selected";
/** How far below a list its page numbers can be, in pixels. A calendar in the footer has numbers too. */
const NEAR = 300;

/** Where a listing stands: the selector of its rows, those that show, and the pages read so far. */
export interface Position {
  selector: string;
  rows: page.Row[];
  pages: number;
}

/** `wanted` is the caller's own target for it. Returns nothing once it is disabled or gone. */
export function findNext(wanted: string | undefined, at: Position): page.Element | undefined {
  if (wanted) return page.find(wanted).findLast(isUsable);
  const found = page.find(MARKED).findLast(isUsable) ?? guess(at);
  return found && isUsable(found) ? found : undefined;
}

function guess(at: Position): page.Element | undefined {
  // A row's own "Show more" and a carousel's "Next" are not the listing's: take the nearest after its end.
  const [last] = page.find(at.rows.at(-1)?.target ?? "body");
  const end = last ? last.bounds.y + last.bounds.height - 1 : 0;
  const below = page.find(`:is(${CONTROLS}) >> visible`).filter(({ bounds }) => bounds.y >= end);
  below.sort((a, b) => a.bounds.y - b.bounds.y);
  const inPager = page.find(`:is(${PAGERS}) :is(${CONTROLS}) >> visible`);
  return (
    below.find((control) => isNext(control) || MORE.test(wordsOf(control))) ??
    inPager.find(isNext) ??
    [...below, ...inPager].find(({ name }) => /^[›>→❯]$/u.test(name.trim())) ??
    byNumber([...inPager, ...below.filter(({ bounds }) => bounds.y < end + NEAR)], at.pages) ??
    // Beside page numbers or a single arrow, this is the last page.
    [...below, ...inPager].find(({ name }) => /^(»|>>)$/.test(name.trim())) ??
    elsewhere(at, last) ??
    declared()
  );
}

/** The control of the page after the current one, in a row of numbers. */
function byNumber(controls: page.Element[], pagesRead: number): page.Element | undefined {
  const numbered = new Map(controls.map((control) => [Number(NUMBERED.exec(wordsOf(control))?.[1]), control]));
  numbered.delete(Number.NaN);
  const [first] = numbered.values();
  if (!first) return undefined;
  const isBeside = ({ bounds }: page.Element): boolean => Math.abs(bounds.y - first.bounds.y) < first.bounds.height;
  const marked = page.find(`:is(${CURRENT}) >> visible`).find((it) => isBeside(it) && /^\d+$/.test(it.text));
  // Unmarked, the current page is the number that is no link.
  const afterGap = [...numbered.keys()].find((n) => n > 1 && !numbered.has(n - 1) && (n === 2 || numbered.has(n - 2)));
  return numbered.get(marked ? Number(marked.text) + 1 : (afterGap ?? pagesRead + 1));
}

/** A link above the list, or a button under a pane past whose end the rows scroll on. */
function elsewhere({ selector, rows }: Position, last: page.Element | undefined): page.Element | undefined {
  const [first] = page.find(rows[0]?.target ?? "body");
  const isOverRows = ({ bounds: { x, y } }: page.Element): boolean =>
    !!first && !!last && y > first.bounds.y && x >= last.bounds.x - 50 && x < last.bounds.x + last.bounds.width;
  const leadsAway = ({ attributes: { href } }: page.Element): boolean => !!href && !/^(#|javascript:)/i.test(href);
  const outside = page.find(`:is(${CONTROLS}):not(:is(${selector.split(">>")[0]}) *) >> visible`);
  return outside.find((control) => isNext(control) && (leadsAway(control) || isOverRows(control)));
}

/** A link of any wording to the page that the document's head names as next. */
function declared(): page.Element | undefined {
  const addresses = (target: string): page.Row[] => page.rows(target, [{ selector: "", attribute: "href" }]);
  const [next] = addresses("link[rel~=next][href]");
  const link = next && addresses("a[href] >> visible").findLast(({ values }) => values[0] === next.values[0]);
  return link && page.find(link.target)[0];
}

function isNext(control: page.Element): boolean {
  const isIcon = !/\p{L}/u.test(control.name);
  return NEXT.test(wordsOf(control)) || (isIcon && /pag\w*[\s_-]+next\b/i.test(control.attributes.class ?? ""));
}

function wordsOf({ name }: page.Element): string {
  return name
    .toLowerCase()
    .replace(/[^\p{L}\d]+/gu, " ")
    .trim();
}

function isUsable({ tag, states, attributes, target }: page.Element): boolean {
  const isOff = states.includes("disabled") || attributes["aria-disabled"] === "true";
  if (isOff || !states.includes("visible") || /(^|[\s_-])disabled(\s|$)/.test(attributes.class ?? "")) return false;
  // Bootstrap marks the list item, and not the link in it.
  return tag !== "a" || !page.rows(".disabled > a", []).some((row) => row.target === target);
}
