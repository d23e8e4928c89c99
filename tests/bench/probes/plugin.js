import { action, page, plugin } from "tabwright-plugin";
import * as z from "zod";

const nothing = action({ description: "Does nothing.", params: z.object({}), readOnly: true, run: () => "ok" });

const rows = action({
  description: "Reads three cells of each table row, and returns the number of rows.",
  params: z.object({}),
  readOnly: true,
  run: () => `${page.rows("tr", ["td:nth-child(1)", "a", "span"]).length} rows`,
});

export default plugin({ name: "jsprobe", permissions: ["origin:current", "read"], actions: { nothing, rows } });
