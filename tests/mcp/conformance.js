// Runs the conformance suite's command line against a server that needs a token: conformance.js URL TOKEN SCENARIO.
import fs from "node:fs";
import http from "node:http";
import { register } from "node:module";

const [url, token, scenario] = process.argv.slice(2);

// The suite cannot send a token, so it talks to a relay that adds one and changes nothing else.
const relay = http.createServer((request, response) => {
  const headers = { ...request.headers, authorization: `Bearer ${token}` };
  const onward = http.request(url, { method: request.method, headers }, (answer) => {
    response.writeHead(answer.statusCode, answer.headers).flushHeaders();
    answer.pipe(response);
  });
  request.pipe(onward);
});
await new Promise((listening) => relay.listen(0, "127.0.0.1", listening));

// The suite imports Node 22's globSync for a command that is not used here. Debian has Node 20.
if (!fs.globSync) {
  const module = (source) => `data:text/javascript,${encodeURIComponent(source)}`;
  const wider = module('export * from "node:fs"; export const globSync = undefined;');
  register(
    module(`export const resolve = (name, from, next) =>
      next(name === "fs" && from.parentURL.includes("/conformance/") ? ${JSON.stringify(wider)} : name);`),
  );
}

process.argv.splice(2, 3, "server", "--url", `http://127.0.0.1:${relay.address().port}/mcp`, "--scenario", scenario);
await import("@modelcontextprotocol/conformance/dist/index.js");
