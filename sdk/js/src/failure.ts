import type * as wit from "tabwright:plugin/types@0.1.0";

/** Why a call to the host, or an action, did not happen. Any other error gets the code `failed`. */
export class Failure extends Error {
  override readonly name = "Failure";
  /** A stable name for programs, such as `not-found`, `timeout` or `denied`, or one of your own. */
  readonly code: string;
  /** For a denial, the permission that would lift it. */
  readonly needs: string | undefined;

  /** `message` gives the cause, and what to do next. */
  constructor(code: string, message: string, needs?: string) {
    if (typeof code !== "string" || message === undefined) throw new TypeError("a Failure takes a code and a message");
    super(message);
    this.code = code;
    this.needs = needs;
  }
}

export function call<A extends unknown[], T>(imported: (...args: A) => T, ...args: A): T {
  try {
    return imported(...args);
  } catch (error) {
    const failure = (error as { payload?: wit.Failure }).payload;
    if (!failure) throw error;
    throw new Failure(failure.code, failure.message, JSON.parse(failure.extra ?? "{}").needs ?? undefined);
  }
}

export function lowerFailure(error: unknown): wit.Failure {
  if (error instanceof Failure) {
    return { code: error.code, message: error.message.toWellFormed(), extra: JSON.stringify({ needs: error.needs }) };
  }
  console.error(error);
  const message = error instanceof Error && error.name === "Error" ? error.message : String(error);
  return { code: "failed", message: message.toWellFormed(), extra: null };
}
