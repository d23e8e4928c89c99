// The tools that this document offers through WebMCP. Asking each time means that none outlives its page.

const MOST_TOOLS = 100;
const LONGEST_TOOL = 50_000;

async function ownTools() {
  const offered = (await modelContext()?.getTools()) ?? [];
  // The list also holds the tools of frames, which may be of other origins.
  return offered.filter((tool) => tool.window === window);
}

/** A page can shadow the members of `document` with named elements. @returns {ModelContext | undefined} */
const modelContext = () => Reflect.get(Document.prototype, "modelContext", document);

export async function pageTools() {
  const tools = (await ownTools()).map(({ name, description, inputSchema, origin }) => {
    return { name, description, schema: inputSchema ?? null, origin };
  });
  return tools.filter((tool) => JSON.stringify(tool).length <= LONGEST_TOOL).slice(0, MOST_TOOLS);
}

/** @param {{ name: string, origin: string, input: object }} request */
export async function callPageTool({ name, origin, input }) {
  const tool = (await ownTools()).find((each) => each.name === name && each.origin === origin);
  if (!tool) return "withdrawn";
  try {
    return { output: (await modelContext()?.executeTool(tool, input)) ?? null };
  } catch {
    return "failed";
  }
}
