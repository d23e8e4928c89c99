// Usage: node build.js ENTRY OUTPUT
// Bundles a plugin with its packages, and snapshots it inside QuickJS as a component.

import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { componentize } from "componentize-qjs";
import { build } from "esbuild";

const sdk = fileURLToPath(new URL(".", import.meta.url));
const [entry = "", output = ""] = process.argv.slice(2);
const wit = mkdtempSync(join(tmpdir(), "tabwright-wit-"));
let jsSource = "";

/** QuickJS names a line of the bundle, which the author never sees. @param {string} message */
function withSources(message) {
  const lines = jsSource.split("\n");
  return message.replace(/^: /, "").replace(/componentize-qjs:user\.js:(\d+):\d+/g, (_, number) => {
    const file = lines.slice(0, number).findLast((line) => line.startsWith("// "));
    return `${file?.slice(3)}: ${lines[number - 1]?.trim().slice(0, 120)}`;
  });
}

try {
  const contents = `import "./src/globals.ts"; export { default as actions } from ${JSON.stringify(resolve(entry))};`;
  const bundle = await build({
    stdin: { contents, resolveDir: sdk },
    bundle: true,
    format: "esm",
    target: "es2023",
    // src/loop.ts says why.
    supported: { "async-await": false, "async-generator": false, "for-await": false, "top-level-await": false },
    external: ["tabwright:*", "wasi:*"],
    logLevel: "silent",
    write: false,
  });
  cpSync(join(sdk, "world.wit"), join(wit, "world.wit"), { dereference: true });
  cpSync(join(sdk, "wit"), join(wit, "deps", "plugin"), { recursive: true, dereference: true });
  jsSource = bundle.outputFiles.map((file) => file.text).join("");
  writeFileSync(output, (await componentize({ witPath: wit, jsSource, sync: true })).component);
} catch (error) {
  console.error(error instanceof Error ? withSources(error.message) : error);
  process.exitCode = 1;
} finally {
  rmSync(wit, { recursive: true });
}
