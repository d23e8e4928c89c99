import { maybeText, refuseOthers, texts } from "./lower.ts";

interface Fields {
  /** Text for the model. */
  content?: string;
  /** Whether the model sees `content` for one step only, which suits long text. */
  contentOnce?: boolean;
  /** What the model's history keeps in place of `content`. */
  longTermMemory?: string;
  /** Files to hand to the caller, by their names in `files`. */
  attachments?: string[];
  /** The result for programs. */
  data?: unknown;
  /** Facts about the run, which the model is not shown. */
  metadata?: Record<string, unknown>;
}

/** The result of an action, in full. */
export class Outcome {
  readonly fields: Fields;

  constructor(fields: Fields) {
    if (typeof fields !== "object") throw new TypeError("an Outcome takes an object, such as { content }");
    this.fields = fields;
  }
}

function fieldsOf(result: unknown): Fields {
  if (result instanceof Outcome) return result.fields;
  if (result === undefined || result === null) return {};
  if (typeof result === "string") return { content: result };
  // JSON would have each of these as {}.
  const data = result instanceof Map ? Object.fromEntries(result) : result instanceof Set ? [...result] : result;
  return { content: JSON.stringify(data), data };
}

export function lowerOutcome(result: unknown): object {
  const { content, contentOnce, longTermMemory, attachments = [], data, metadata, ...others } = fieldsOf(result);
  refuseOthers("an Outcome", others);
  return {
    content: maybeText(content),
    contentOnce: Boolean(contentOnce),
    longTermMemory: maybeText(longTermMemory),
    attachments: texts(attachments),
    extra: JSON.stringify({ data, metadata }),
  };
}
