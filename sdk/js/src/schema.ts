import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";
import { Failure } from "./failure.ts";
import { finish } from "./loop.ts";

/** A schema of any library that implements Standard Schema with JSON Schema, such as zod or ArkType. */
export type Schema<T> = StandardSchemaV1<unknown, T> & StandardJSONSchemaV1<unknown, T>;

export function jsonSchema(schema: Schema<unknown>, side: "input" | "output"): Record<string, unknown> {
  if (!schema["~standard"]?.jsonSchema) {
    throw new TypeError("a schema must be a Standard Schema with a JSON form, such as z.object({ … }) of zod 4.2");
  }
  const { $schema: _, ...described } = schema["~standard"].jsonSchema[side]({ target: "draft-2020-12" });
  // zod spells out the range of a safe integer, which only costs a model tokens.
  const isNoise = (key: string, value: unknown): boolean =>
    ["minimum", "maximum"].includes(key) && Math.abs(Number(value)) === Number.MAX_SAFE_INTEGER;
  return JSON.parse(JSON.stringify(described, (key, value) => (isNoise(key, value) ? undefined : value)));
}

/** Libraries compile a schema at its first use. During the build, that is paid once and not by every call. */
export function warmUp(schema: Schema<unknown> | undefined): void {
  try {
    schema?.["~standard"].validate({});
  } catch {
    // A real call will report it.
  }
}

/** The host has checked the JSON Schema. This adds defaults, and the rules that it cannot express. */
export function parse<T>(schema: Schema<T>, json: string): T {
  const result = finish(schema["~standard"].validate(JSON.parse(json)));
  if (!result.issues) return result.value;
  const problems = result.issues.map(({ path = [], message }) =>
    [...path.map((step) => String(typeof step === "object" ? step.key : step)), message].join(": "),
  );
  throw new Failure("invalid", problems.join("; "));
}
