import { Failure, lowerFailure } from "./failure.ts";
import { finish } from "./loop.ts";
import { options, refuseOthers, text, texts } from "./lower.ts";
import { lowerOutcome } from "./outcome.ts";
import { jsonSchema, parse, type Schema, warmUp } from "./schema.ts";

/** One action. Its name is its key in {@link Plugin.actions}. */
export interface Action<Params> {
  /** What it does, written for a model that has to choose an action. */
  description: string;
  /** An object schema, such as `z.object({ … })`. */
  params?: Schema<Params>;
  /** An object schema of the JSON that it returns. */
  output?: Schema<unknown>;
  /** It leaves the page as it is. */
  readOnly?: boolean;
  /** Later steps of the same list are skipped. */
  terminatesSequence?: boolean;
  /** It is offered on these origins only. */
  domains?: string[];
  /** Opened first when the page is outside `domains`. */
  startUrl?: string;
  /** The time that it asks for. */
  timeoutMs?: number;
  /** Returns text, any JSON value, an `Outcome`, or nothing. It may be `async`. */
  run: (params: Params) => unknown;
}

/** A plugin's manifest and actions. */
export interface Plugin {
  /** Lower-case letters and digits. */
  name: string;
  version?: string;
  description?: string;
  /** What it asks the operator for, such as `read` and `origin:current`. */
  permissions?: string[];
  /** An object schema of the operator's settings, which `context.settings` reads. */
  settings?: Schema<unknown>;
  /** By name. Models see `getTitle` as `get_title`. */
  actions: Record<string, Action<unknown>>;
}

/** Declares an action, and types the argument of `run` from `params`. */
export function action<Params = Record<string, never>>(declared: Action<Params>): Action<unknown> {
  return declared as Action<unknown>;
}

/** Declares the plugin. Make it the default export of plugin.js or plugin.ts. */
export function plugin(declared: Plugin): unknown {
  const { name, version = "0.1.0", description = "", permissions = [], settings, actions, ...others } = declared;
  refuseOthers("a plugin", others);
  if (!actions || Array.isArray(actions)) throw new TypeError("give the actions by name, as in `actions: { title }`");
  const named = Object.entries(actions).map(([key, action]) => [snakeCase(key), action] as const);
  // Made now, so that a schema with no JSON form fails the build and not the user.
  const manifest = {
    name: text(name),
    version: text(version),
    description: text(description),
    permissions: texts(permissions),
    actions: named.map(([name, action]) => spec(name, action)),
    extra: JSON.stringify({ settings_schema: settings && jsonSchema(settings, "input") }),
  };
  for (const schema of [settings, ...Object.values(actions).map(({ params }) => params)]) warmUp(schema);
  return {
    describe: (): object => manifest,
    run(name: string, params: string): object {
      try {
        const action = named.find(([key]) => key === name)?.[1];
        if (!action) throw new Failure("unknown-action", `no action is named ${name}`);
        return lowerOutcome(finish(action.run(action.params ? parse(action.params, params) : {})));
      } catch (error) {
        throw lowerFailure(error);
      }
    },
  };
}

function snakeCase(key: string): string {
  return key.replace(/(?<=[a-z\d])(?=[A-Z])/g, "_").toLowerCase();
}

function spec(name: string, action: Action<unknown>): object {
  const { description, params, output, domains = [], run, ...rest } = action;
  const { readOnly, terminatesSequence, startUrl, timeoutMs, ...others } = rest;
  refuseOthers(`the action ${name}`, others);
  if (!description) throw new TypeError(`give the action ${name} a description: models choose by it`);
  if (typeof run !== "function") throw new TypeError(`give the action ${name} a function \`run\``);
  const schema = params && jsonSchema(params, "input");
  const outputSchema = output && jsonSchema(output, "output");
  return {
    name,
    description: text(description),
    // Schema libraries drop unknown keys, which would hide a misspelt parameter from the model.
    schema: JSON.stringify({ type: "object", properties: {}, additionalProperties: false, ...schema }),
    domains: texts(domains),
    extra: options({ readOnly, terminatesSequence, startUrl, timeoutMs, outputSchema }),
  };
}
