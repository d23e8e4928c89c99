// Drives the server with the TypeScript SDK, and prints what it saw for test_sdks.py.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const { where, revision, page, token } = JSON.parse(process.argv[2]);
const requestInit = { headers: { Authorization: `Bearer ${token}` } };
const transport = Array.isArray(where)
  ? new StdioClientTransport({ command: where[0], args: where.slice(1), env: process.env })
  : new StreamableHTTPClientTransport(new URL(where), { requestInit });
const mode = revision === "2026-07-28" ? "auto" : "legacy";
const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });

await client.connect(transport);
const call = (name, args) => client.callTool({ name, arguments: args });
const seen = {
  revision: client.getNegotiatedProtocolVersion(),
  tools: (await client.listTools()).tools.map((tool) => tool.name),
  opened: (await call("navigate", { url: page })).content[0].text,
  title: (await call("desk_title", {})).content[0].text,
  total: (await call("desk_total", { prices: { tea: 2 } })).structuredContent,
};
await client.close();
console.log(JSON.stringify(seen));
