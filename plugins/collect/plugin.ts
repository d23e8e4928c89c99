// Reads a listing across its pages, and can download a file from each row.

import { action, context, Failure, files, Outcome, plugin } from "tabwright-plugin";
import * as z from "zod";
import { download, unusedName } from "./download.ts";
import { LINK, Listing } from "./listing.ts";

const PREVIEW_CHARS = 8_000;
/** Past this, the rows are in the file alone. */
const DATA_CHARS = 2_000_000;
/** Kept in hand, so that running out of time still returns what was read. */
const RESERVE_MS = 20_000;

const Params = z.object({
  rows: z.string().describe("A CSS selector that matches each row, such as li.result."),
  columns: z
    .record(z.string(), z.string())
    .default({ text: "", link: LINK })
    .describe('By name: a CSS selector in the row, with @attribute to read that in place of its text. "" is the row.'),
  next: z.string().optional().describe("The Next or Load more button. By default it is found, or the list scrolled."),
  download: z.string().optional().describe("A CSS selector of the link or button in each row that gives a file."),
  max_rows: z.int().min(1).max(100_000).default(1_000),
  max_pages: z.int().min(1).max(10_000).default(100),
});

type Entry = Record<string, string | null>;

function tally(entries: Entry[], listing: Listing): string {
  const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;
  return `${counted(entries.length, "row")} from ${counted(listing.pages, "page")}`;
}

/** Fills `entries`, and returns why it stopped short of the end, if it did. */
function gather(params: z.infer<typeof Params>, listing: Listing, entries: Entry[]): string | null {
  const names = Object.keys(params.columns);
  for (let rows = listing.first(); rows.length > 0; rows = listing.advance()) {
    for (const row of rows) {
      if (entries.length === params.max_rows) return "max_rows was reached";
      const entry: Entry = Object.fromEntries(names.map((name, index) => [name, row.values[index] ?? null]));
      entries.push(entry);
      if (!params.download) continue;
      Object.assign(entry, download(row.target, params.download));
      if (context.timeLeftMs() < RESERVE_MS) return "time ran out";
    }
    context.progress(tally(entries, listing));
    if (context.timeLeftMs() < RESERVE_MS) return "time ran out";
    if (listing.pages === params.max_pages) return listing.mayGoOn() ? "max_pages was reached" : null;
    if (entries.length === params.max_rows) return listing.mayGoOn() ? "max_rows was reached" : null;
  }
  return null;
}

function collect(params: z.infer<typeof Params>): Outcome {
  const taken = params.download && ["file", "error"].find((name) => name in params.columns);
  if (taken) throw new Failure("invalid", `download fills the column ${taken}; give yours another name`);
  const listing = new Listing(params.rows, Object.values(params.columns), params.next);
  const entries: Entry[] = [];
  let stopped: string | null;
  try {
    stopped = gather(params, listing, entries);
  } catch (error) {
    if (!(error instanceof Failure) || entries.length === 0) throw error;
    stopped = error.message;
  }

  const lines = entries.map((entry) => JSON.stringify(entry));
  const file = unusedName("rows.json");
  const json = `[\n${lines.join(",\n")}\n]\n`;
  files.write(file, json);
  const downloads = params.download ? entries.flatMap((entry) => entry.file ?? []) : [];
  const summary = [
    `Collected ${tally(entries, listing)} into ${file}.`,
    params.download && `Downloaded a file from ${downloads.length} of them.`,
    stopped && `There may be more: ${stopped}.`,
  ]
    .filter(Boolean)
    .join(" ");
  let room = PREVIEW_CHARS;
  const shown = lines.filter((line) => {
    room -= line.length;
    return room >= 0;
  });
  const rest = shown.length < lines.length ? [`… and ${lines.length - shown.length} more in the file`] : [];
  return new Outcome({
    content: [summary, ...shown, ...rest].join("\n"),
    contentOnce: true,
    longTermMemory: summary,
    attachments: [file, ...downloads],
    data: { file, pages: listing.pages, complete: !stopped, rows: json.length < DATA_CHARS ? entries : null },
  });
}

export default plugin({
  name: "collect",
  description: "Reads a whole listing, across pages or an endless scroll, and can download a file from each row.",
  permissions: ["origin:current", "read", "input", "fetch", "files"],
  actions: {
    rows: action({
      description:
        "Reads every row of a listing, following its Next button, Load more button or endless scroll. " +
        "Can download a file from each row.",
      params: Params,
      timeoutMs: 300_000,
      run: collect,
    }),
  },
});
