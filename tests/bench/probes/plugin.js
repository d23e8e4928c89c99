import { action, files, input, navigation, network, page, plugin, script, storage } from "tabwright-plugin";
import * as z from "zod";

const nothing = action({ description: "Does nothing.", params: z.object({}), readOnly: true, run: () => "ok" });

const rows = action({
  description: "Reads three cells of each table row, and returns the number of rows.",
  params: z.object({}),
  readOnly: true,
  run: () => `${page.rows("tr", ["td:nth-child(1)", "a", "span"]).length} rows`,
});

const PRIMITIVES = {
  content: () => page.content("markdown"),
  find: () => page.find("a", { limit: 1000 }),
  choices: () => page.choices("#Size"),
  "wait-for": () => page.waitFor(["#out"]),
  capture: () => page.screenshot(),
  click: () => input.click("#Count"),
  hover: () => input.hover("#Load"),
  fill: () => input.fill("#Note", "ten chars ten chars "),
  press: () => input.press("Backspace"),
  select: () => input.select("#Size", "Large"),
  drag: () => input.drag("#Count", "#out"),
  scroll: () => input.scroll({ y: 300 }),
  reload: () => navigation.reload(),
  fetch: () => network.fetch("/megabyte"),
  evaluate: () => script.evaluate("() => document.title"),
  storage: () => storage.set("calls", (storage.get("calls") ?? 0) + 1),
  files: () => [files.write("note.txt", "draft"), files.read("note.txt")],
};

const once = action({
  description: "Calls one primitive.",
  params: z.object({ primitive: z.string() }),
  run({ primitive }) {
    PRIMITIVES[primitive]();
    return "ok";
  },
});

export default plugin({
  name: "jsprobe",
  permissions: ["origin:current", "read", "input", "navigate", "fetch", "script", "storage", "files"],
  actions: { nothing, rows, once },
});
