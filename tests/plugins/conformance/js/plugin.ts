// The conformance plugin. Its twins in the other languages do exactly the same.

import {
  action,
  context,
  Failure,
  files,
  input,
  navigation,
  network,
  Outcome,
  page,
  plugin,
  script,
  storage,
} from "tabwright-plugin";
import * as z from "zod";

const Settings = z.object({ site: z.string(), greeting: z.string() });
const signature = (bytes: Uint8Array): string => new TextDecoder().decode(bytes.slice(1, 4));

const echo = action({
  description: "Returns its parameters.",
  params: z.object({ text: z.string().describe("Any text."), times: z.int().default(2), note: z.string().optional() }),
  readOnly: true,
  run({ text, times, note }) {
    console.log("echoing", text);
    return [text, times, note];
  },
});

const outcome = action({
  description: "Fills every field.",
  domains: ["{settings.site}"],
  startUrl: "{settings.site}/start",
  terminatesSequence: true,
  run() {
    files.write("report.txt", "done");
    return new Outcome({
      content: page.current().title,
      contentOnce: true,
      longTermMemory: "remembered",
      attachments: ["report.txt"],
      data: { n: 1 },
      metadata: { by: "plugin" },
    });
  },
});

const fail = action({
  description: "Fails.",
  params: z.object({ how: z.enum(["own", "native", "host", "caught"]) }),
  run({ how }) {
    if (how === "own") throw new Failure("sold-out", "none left");
    if (how === "native") throw new Error("out of order");
    try {
      return network.send("http://localhost:1/");
    } catch (error) {
      if (how === "host" || !(error instanceof Failure)) throw error;
      return [error.code, error.needs];
    }
  },
});

const facts = action({
  description: "Uses context.",
  timeoutMs: 60_000,
  run() {
    context.progress("halfway", 0.5);
    const before = context.timeLeftMs();
    context.sleep(20);
    return [context.settings(Settings).greeting, 30_000 < context.timeLeftMs() && context.timeLeftMs() < before];
  },
});

const read = action({
  description: "Uses page.",
  run() {
    const [box] = page.find("input", { within: "#box", limit: 1 });
    return [
      page.current().title,
      page.content("text", { within: "h1" }),
      page.content("markdown", { within: "#prose", links: true }),
      box && [
        box.tag,
        box.role,
        box.name,
        box.value,
        box.attributes.id,
        box.states.includes("visible"),
        box.bounds.width,
      ],
      page.rows("li", ["b", { selector: "a", attribute: "href" }]).map(({ values }) => values),
      page.choices("select").map(({ label, value, selected }) => [label, value, selected]),
      page.waitFor(["#absent", "h1"], { timeoutMs: 5_000 }),
      signature(page.screenshot({ target: "h1" })),
      signature(page.pdf({ landscape: true })),
    ];
  },
});

const act = action({
  description: "Uses input.",
  run() {
    input.click("#twice", { count: 2, modifiers: ["Shift"] });
    input.hover("#hover");
    input.fill("#name", " Zoë", { clear: false });
    input.press("End");
    input.select("select", "Large");
    input.setChecked("#agree");
    input.drag("#from", "#to");
    files.write("cv.txt", "hire me");
    input.upload("#file", "cv.txt");
    const { dialog } = input.click("#ask");
    input.answerDialog(true, "blue");
    const [download = ""] = input.click("#save").downloads;
    const { moved, above } = input.scroll({ y: 50, within: "#pane" });
    input.scrollTo("#end");
    return [dialog, files.readText(download), moved, above];
  },
});

const travel = action({
  description: "Uses navigation.",
  run() {
    const { url, navigated, status } = navigation.open("/start");
    return [
      [url, navigated, status],
      navigation.back().url,
      navigation.forward().url,
      navigation.reload().url,
      navigation.open("/", { newTab: true }).url,
      navigation.closeTab().url,
    ];
  },
});

const request = action({
  description: "Uses network.",
  run() {
    const posted = network.fetch("/echo", {
      method: "PUT",
      headers: { "x-token": "<secret>token</secret>" },
      body: "dätä",
    });
    const moved = new URL("/moved", context.settings(Settings).site);
    const sent = network.send(moved, { timeoutMs: 20_000 });
    const held = network.send(moved, { followRedirects: false });
    return [posted.status, posted.headers["x-method"], posted.text(), sent.url, held.status];
  },
});

const evaluate = action({
  description: "Uses script.",
  run: () => [script.evaluate("async ({n}) => [n + 1, document.title]", { n: 41 })],
});

const store = action({
  description: "Uses storage.",
  run() {
    const calls = (storage.get<number>("calls") ?? 0) + 1;
    storage.set("calls", calls);
    storage.set("scrap", true);
    const keys = storage.keys();
    storage.remove("scrap");
    return [calls, keys, storage.get("scrap")];
  },
});

const keep = action({
  description: "Uses files.",
  run() {
    files.write("bytes.bin", Uint8Array.of(0, 255));
    files.append("bytes.bin", Uint8Array.of(7));
    const [content, listed] = [files.read("bytes.bin"), files.names().includes("bytes.bin")];
    files.remove("bytes.bin");
    return [[...content], listed, files.names().includes("bytes.bin")];
  },
});

const bulk = action({
  description: "Takes in far more than its initial memory.",
  readOnly: true,
  run() {
    const rows = [1, 2, 3].map(() => page.rows("li", ["b", ""])).at(-1) ?? [];
    return [rows.length, rows.at(-1)?.values[0]];
  },
});

export default plugin({
  name: "conformance",
  version: "1.2.3",
  description: "Goes through every interface.",
  permissions: [
    ...["origin:{settings.site}", "http:{settings.site}", "secret:token"],
    ...["read", "input", "navigate", "fetch", "fetch-write", "script", "storage", "files"],
  ],
  settings: Settings,
  actions: { echo, outcome, fail, facts, read, act, travel, request, evaluate, store, keep, bulk },
});
