// Finds the control that shows a listing's next rows.

import { page } from "tabwright-plugin";

const CONTROLS = "a, button, input[type=button], input[type=submit], [role=button], [role=link]";
const PAGERS = "[class*=pagina i], [class*=pager i], [aria-label*=pagina i]";
const MARKED = "a[rel~=next], button[rel~=next]";
const NEXT =
  /^(go to )?(the )?(next|older|weiter|nächste|suivante?|page suivante|siguiente|próxim[ao]|successiv[ao]|volgende|nästa|następna|далее|следующая|次へ|次のページ|下一页|다음)( (\d+|page|results|posts|entries|seite))*$/u;
const MORE =
  /^((load|show|view|see) (\d+ )?more( \p{L}+)?|more( results)?|mehr (laden|anzeigen)|(voir|afficher|charger) plus|(ver|cargar|mostrar) más|もっと見る|加载更多)$/u;
/** "»" comes after these, since beside one of them it means the last page. */
const ARROW = /^[›>→❯]$/u;

/** `wanted` is the caller's own target for it. Returns nothing once it is disabled or gone. */
export function findNext(wanted: string | undefined, rows: page.Row[]): page.Element | undefined {
  if (wanted) return page.find(wanted).findLast(isUsable);
  const marked = page.find(MARKED).findLast(isUsable);
  if (marked) return marked;

  // A row's own "Show more" and a carousel's "Next" are not the listing's: take the nearest after its end.
  const [last] = page.find(rows.at(-1)?.target ?? "body");
  const end = last ? last.bounds.y + last.bounds.height - 1 : 0;
  const below = page.find(`:is(${CONTROLS}) >> visible`).filter(({ bounds }) => bounds.y >= end);
  below.sort((a, b) => a.bounds.y - b.bounds.y);
  const inPager = page.find(`:is(${PAGERS}) :is(${CONTROLS}) >> visible`);
  const found =
    below.find((control) => NEXT.test(wordsOf(control)) || MORE.test(wordsOf(control))) ??
    inPager.find((control) => NEXT.test(wordsOf(control))) ??
    [...below, ...inPager].find(({ name }) => ARROW.test(name.trim())) ??
    [...below, ...inPager].find(({ name }) => name.trim() === "»");
  return found && isUsable(found) ? found : undefined;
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
