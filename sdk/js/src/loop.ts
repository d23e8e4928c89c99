// The event loop. QuickJS runs its own promises only once an export has returned, which is too late for the result.
// So the build rewrites `async` to use the global Promise, and globals.ts installs one whose jobs are queued here.

import { subscribeDuration } from "wasi:clocks/monotonic-clock@0.2.0";

type Job = () => void;

const jobs: Job[] = [];
const timers = new Map<number, { due: number; job: Job }>();
let lastTimer = 0;

// core-js brings its own Promise only where it finds none.
Reflect.deleteProperty(globalThis, "Promise");
Object.assign(globalThis, {
  queueMicrotask: (job: Job): void => void jobs.push(job),
  setTimeout(job: (...args: unknown[]) => void, milliseconds = 0, ...args: unknown[]): number {
    timers.set(++lastTimer, { due: Date.now() + milliseconds, job: () => job(...args) });
    return lastTimer;
  },
  clearTimeout: (timer: number): void => void timers.delete(timer),
});

/** Pauses. To wait for the page, use `page.waitFor`, which returns as soon as it can. */
export function sleep(milliseconds: number): void {
  using timer = subscribeDuration(BigInt(Math.round(Math.max(milliseconds, 0) * 1e6)));
  timer.block();
}

/** The value itself, or what a promise settles to. */
export function finish<T>(result: T | Promise<T>): T {
  if (!(result instanceof Promise)) return result;
  let settled: (() => T) | undefined;
  result.then(
    (value) => {
      settled = () => value;
    },
    (error) => {
      settled = () => {
        throw error;
      };
    },
  );
  while (!settled) (jobs.shift() ?? nextTimer())();
  return settled();
}

function nextTimer(): Job {
  const [next] = [...timers].sort(([, a], [, b]) => a.due - b.due);
  if (!next) throw new Error("it awaits a promise that nothing will settle");
  const [timer, { due, job }] = next;
  timers.delete(timer);
  sleep(due - Date.now());
  return job;
}
