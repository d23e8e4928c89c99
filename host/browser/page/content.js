// The content of a document or an element, in the format that the host asks for.

import { writeHtml } from "./html.js";
import { writeProse } from "./prose.js";
import { elementOf } from "./refs.js";
import { Output, tidyText, writeText } from "./text.js";

/** @param {{ within: number | null, format: "text" | "html" | "prose", links: boolean, images: boolean }} request */
export function content({ within, format, links, images }) {
  const root = within === null ? document.documentElement : elementOf(within);
  const out = new Output();
  if (!root) return [];
  if (format === "text") writeText(root, getComputedStyle(root), out, false);
  else if (format === "html") writeHtml(root, out);
  else writeProse(root, out, { links, images });
  return [...out.parts, out.text].map((part) =>
    format === "text" && typeof part === "string" ? tidyText(part) : part,
  );
}
