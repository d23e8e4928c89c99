// Finds the control that shows a listing's next rows.

import { page } from "tabwright-plugin";

const CONTROLS = "a, button, input[type=button], input[type=submit], [role=button], [role=link]";
const MARKED = "a[rel~=next], button[rel~=next]";
const NEXT =
  /^(go to )?(the )?(next|older|weiter|nächste|suivante?|page suivante|siguiente|próxim[ao]|successiv[ao]|volgende|nästa|następna|далее|следующая|次へ|次のページ|下一页|다음)( (\d+|page|results|posts|entries|seite))*$/u;
const MORE =
  /^((load|show|view|see) (\d+ )?more( \p{L}+)?|more( results)?|mehr (laden|anzeigen)|(voir|afficher|charger) plus|(ver|cargar|mostrar) más|もっと見る|加载更多)$/u;
const ARROW = /^[›>→❯»]$/u;

/** `wanted` is the caller's own target for it. Returns nothing once it is disabled or gone. */
export function findNext(wanted: string | undefined, rows: page.Row[]): page.Element | undefined {
  if (wanted) return page.find(wanted).findLast(isUsable);
  const marked = page.find(MARKED).findLast(isUsable);
  if (marked) return marked;

  // A row's own "Show more" and a carousel's "Next" are not the listing's: take the nearest after its end.
  const [last] = page.find(rows.at(-1)?.target ?? "body");
  const end = last ? last.bounds.y + last.bounds.height : 0;
  const distance = ({ bounds }: page.Element): number => Math.abs(bounds.y - end) + (bounds.y < end - 1 ? 1e6 : 0);
  const controls = page.find(CONTROLS).filter(({ states }) => states.includes("visible"));
  controls.sort((a, b) => distance(a) - distance(b));
  const words = ({ name }: page.Element): string =>
    name
      .toLowerCase()
      .replace(/[^\p{L}\d]+/gu, " ")
      .trim();
  const found =
    controls.find((control) => NEXT.test(words(control)) || (distance(control) < 1e6 && MORE.test(words(control)))) ??
    controls.find(({ name }) => ARROW.test(name.trim()));
  return found && isUsable(found) ? found : undefined;
}

function isUsable({ tag, states, attributes, target }: page.Element): boolean {
  const isOff = states.includes("disabled") || attributes["aria-disabled"] === "true";
  if (isOff || !states.includes("visible") || /(^|[\s_-])disabled(\s|$)/.test(attributes.class ?? "")) return false;
  // Bootstrap marks the list item, and not the link in it.
  return tag !== "a" || !page.rows(".disabled > a", []).some((row) => row.target === target);
}
