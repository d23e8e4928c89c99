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

try {
  const contents = `import "./src/globals.ts"; export { default as actions } from ${JSON.stringify(resolve(entry))};`;
  const bundle = await build({
    stdin: { contents, resolveDir: sdk },
    bundle: true,
    format: "esm",
    target: "es2023",
    external: ["tabwright:*", "wasi:*"],
    logLevel: "silent",
    write: false,
  });
  cpSync(join(sdk, "world.wit"), join(wit, "world.wit"), { dereference: true });
  cpSync(join(sdk, "wit"), join(wit, "deps", "plugin"), { recursive: true, dereference: true });
  const jsSource = bundle.outputFiles.map((file) => file.text).join("");
  writeFileSync(output, (await componentize({ witPath: wit, jsSource, sync: true })).component);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
} finally {
  rmSync(wit, { recursive: true });
}
