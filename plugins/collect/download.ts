// Gets the file that a row offers.

import { Failure, files, input, network, page } from "tabwright-plugin";

/** One row's failure must not lose the others, so it is reported in that row. */
export function download(row: string, selector: string): { file: string | null; error?: string } {
  try {
    const [link] = page.rows(selector, [{ selector: "", attribute: "href" }], { within: row, limit: 1 });
    if (!link) return { file: null };
    // A click on a link to a PDF or an image would show it, and so leave the listing.
    const address = link.values[0] ?? "";
    const leadsAway = /^https?:/.test(address) && address.split("#")[0] !== page.current().url.split("#")[0];
    return { file: leadsAway ? fetchFile(address) : clickForFile(link.target) };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { file: null, error: error.message };
  }
}

function clickForFile(target: string): string {
  const { downloads, notes } = input.click(target);
  if (!downloads[0]) throw new Failure("not-found", notes[0] ?? "the click downloaded nothing");
  return downloads[0];
}

function fetchFile(address: string): string {
  const response = network.fetch(address, { timeoutMs: 15_000 });
  if (!response.ok) throw new Failure("network", `${address} answered with status ${response.status}`);
  const disposition = response.headers["content-disposition"] ?? "";
  if (response.headers["content-type"]?.startsWith("text/html") && !/^attachment/i.test(disposition)) {
    throw new Failure("not-found", `${address} is a page, and not a file`);
  }
  const encoded = /filename\*=utf-8''([^;]+)/i.exec(disposition)?.[1];
  const plain = /filename="([^"]+)"|filename=([^;]+)/i.exec(disposition);
  const fromPath = new URL(response.url).pathname.split("/").findLast(Boolean) ?? "";
  const name = unusedName(encoded ? decoded(encoded) : (plain?.[1] ?? plain?.[2] ?? decoded(fromPath)));
  files.write(name, response.body);
  return name;
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** A plain file name near to `wanted` that replaces no earlier file. */
export function unusedName(wanted: string): string {
  const plain = wanted.replace(/[^\p{L}\p{N} ._()-]/gu, "_").replace(/^[. ]+|[. ]+$/g, "") || "file";
  const [, stem = "", extension = ""] = /^(.*?)(\.\w{1,8})?$/.exec(plain) ?? [];
  const taken = new Set(files.names());
  for (let copy = 1; ; copy++) {
    const name = `${stem.slice(0, 60)}${copy > 1 ? `-${copy}` : ""}${extension}`;
    if (!taken.has(name)) return name;
  }
}
