// Wraps what a page asks of the network, its storage and its workers, so that each answer keeps its cause.

import { track } from "./cause.js";
import { apply, on, wrap, wrapClass } from "./natives.js";
import { answeredBy, endsWith, read, resumeAfter, startsSoon } from "./waits.js";

/** @import { Resume } from "./cause.js" */
/** @import { Around } from "./natives.js" */

const SERVICES = {
  Cache: "add delete match put",
  CacheStorage: "match open",
  Clipboard: "write writeText",
  Scheduler: "yield",
  SubtleCrypto: "decrypt deriveBits deriveKey digest encrypt exportKey generateKey importKey sign verify",
};

export function trackRequests() {
  wrap(window, "fetch", (native, self, args) => {
    const response = apply(native, self, args);
    // `keepalive` marks a report that nobody waits for.
    return args[1]?.keepalive
      ? response
      : resumeAfter(
          response,
          track("hop", () => `${args[0]?.url ?? args[0]}${typeof args[1]?.body === "string" ? args[1].body : ""}`),
        );
  });
  for (const name of ["json", "text", "blob", "bytes", "arrayBuffer", "formData"]) {
    wrap(Response.prototype, name, read);
    wrap(Blob.prototype, name, read);
  }
  wrap(ReadableStreamDefaultReader.prototype, "read", read);
  wrap(Reflect.getPrototypeOf(new ReadableStream().values()), "next", read);

  /** @type {WeakMap<EventTarget, Resume>} */
  const running = new WeakMap();
  /** @type {Around} */
  const start = (native, self, args) => {
    const result = apply(native, self, args);
    running.get(self)?.(false);
    // A synchronous request is over already.
    if (self.readyState === 1) running.set(self, track("hop"));
    return result;
  };
  /** @param {() => any} create */
  const watch = (create) => {
    const request = create();
    for (const type of ["readystatechange", "load", "loadend"]) {
      on(request, type, () => request.readyState === request.DONE && running.get(request)?.());
    }
    return request;
  };
  wrapClass("XMLHttpRequest", watch);
  wrapClass("FileReader", watch);
  wrap(XMLHttpRequest.prototype, "send", start);
  for (const name of ["readAsText", "readAsDataURL", "readAsArrayBuffer"]) wrap(FileReader.prototype, name, start);

  wrap(WebSocket.prototype, "send", answeredBy("message"));
  wrap(Worker.prototype, "postMessage", answeredBy("message"));
  for (const name of ["back", "forward", "go"]) wrap(History.prototype, name, answeredBy("popstate", window));
}

/** Storage, keys and the clipboard, which a page often asks before it fetches or draws. Some exist only on https. */
export function trackServices() {
  for (const [kind, names] of Object.entries(SERVICES)) {
    for (const name of names.split(" ")) wrap(Reflect.get(window, kind)?.prototype, name, read);
  }
  wrap(IDBFactory.prototype, "open", endsWith(["success", "error", "blocked"]));
  wrap(IDBDatabase.prototype, "transaction", endsWith(["complete", "abort"]));
  wrap(window.LockManager?.prototype, "request", startsSoon(-1));
  wrap(Reflect.get(window, "Scheduler")?.prototype, "postTask", startsSoon(0));
}
