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
    this.fields = fields;
  }
}

function fieldsOf(result: unknown): Fields {
  if (result instanceof Outcome) return result.fields;
  if (result instanceof Promise) throw new TypeError("remove `async`: calls to the host return when they are done");
  if (result === undefined || result === null) return {};
  return typeof result === "string" ? { content: result } : { content: JSON.stringify(result), data: result };
}

export function lowerOutcome(result: unknown): object {
  const { content, contentOnce = false, longTermMemory, attachments = [], data, metadata } = fieldsOf(result);
  return {
    content: content?.toWellFormed(),
    contentOnce,
    longTermMemory: longTermMemory?.toWellFormed(),
    attachments,
    extra: JSON.stringify({ data, metadata }),
  };
}
