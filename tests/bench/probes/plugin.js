import { action, plugin } from "tabwright-plugin";
import * as z from "zod";

const nothing = action({ description: "Does nothing.", params: z.object({}), readOnly: true, run: () => "ok" });

export default plugin({ name: "jsprobe", permissions: ["origin:current", "read"], actions: { nothing } });
