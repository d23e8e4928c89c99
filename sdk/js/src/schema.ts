import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";
import { Failure } from "./failure.ts";

/** A schema of any library that implements Standard Schema with JSON Schema, such as zod or ArkType. */
export type Schema<T> = StandardSchemaV1<unknown, T> & StandardJSONSchemaV1<unknown, T>;

export function jsonSchema(schema: Schema<unknown>, side: "input" | "output"): Record<string, unknown> {
  const { $schema: _, ...described } = schema["~standard"].jsonSchema[side]({ target: "draft-2020-12" });
  return described;
}

/** The host has checked the JSON Schema. This adds defaults, and the rules that it cannot express. */
export function parse<T>(schema: Schema<T>, json: string): T {
  const result = schema["~standard"].validate(JSON.parse(json));
  if (result instanceof Promise) throw new TypeError("a plugin's schemas cannot be asynchronous");
  if (!result.issues) return result.value;
  const problems = result.issues.map(({ path = [], message }) =>
    [...path.map((step) => String(typeof step === "object" ? step.key : step)), message].join(": "),
  );
  throw new Failure("invalid", problems.join("; "));
}
