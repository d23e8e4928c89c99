import { action, page, plugin } from "tabwright-plugin";
import * as z from "zod";

const title = action({
  description: "Returns the title of the current page.",
  params: z.object({}),
  readOnly: true,
  run: () => page.current().title,
});

export default plugin({ name: "hello", permissions: ["origin:current", "read"], actions: { title } });
