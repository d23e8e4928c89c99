// The only code that runs in the page's own world. It sees what no isolated world can: which work an
// input caused, who listens for events, and closed shadow roots. The page could lie to it, so no
// permission rests on it.

/** @typedef {{ root: Cause, pending: number, load: boolean, watched: boolean }} Round One action, or the load. */
/** @typedef {{ depth: number, since: number, key: string, parent: Cause | null }} Cause */
/** @typedef {(ran?: boolean) => void} Resume Continues under the cause of a piece of work, and stops waiting for it. */

/** A longer timer is a schedule, not a reaction. */
const LONGEST_TIMER = 500;
/** Timers up to this, frames and messages are steps of one rendering or animation. */
const TICK = 50;
const LONGEST_ANIMATION = 700;
/** How long a socket or a worker gets to answer. */
const REPLY_TIME = 300;

/** @type {Record<string, string[]>} */
const LISTENER_KINDS = {
  click: ["click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup", "contextmenu"],
  key: ["keydown", "keypress", "keyup"],
  input: ["input", "beforeinput"],
  scroll: ["scroll", "scrollend"],
  wheel: ["wheel"],
  drop: ["drop"],
  end: ["transitionend", "animationend"],
};
const INPUT_EVENTS = `pointerover pointermove pointerdown pointerup click dblclick contextmenu wheel keydown keyup
  beforeinput input change submit dragstart dragover drop dragend popstate hashchange`.split(/\s+/);

const { apply, construct, defineProperty, getOwnPropertyDescriptor } = Reflect;
const { addEventListener: listen, dispatchEvent: dispatch } = EventTarget.prototype;
const {
  setTimeout: later,
  clearTimeout: cancel,
  Event,
  Highlight,
  StaticRange,
  Proxy: Wrapper,
  performance: channel,
} = window;
const { then } = Promise.prototype;
const { toString: sourceOf } = Function.prototype;
const { preventDefault } = Event.prototype;
const now = channel.now.bind(channel);
const ownTasks = new MessageChannel();
const postOwnTask = ownTasks.port2.postMessage.bind(ownTasks.port2);

/** @type {Round | null} */
let round = null;
/** Why the running code runs. It stays set through microtasks, until a callback with another cause. @type {Cause | null} */
let cause = null;
let watchesScroll = document.documentElement !== null;

/** @param {Event} event */
const affirm = (event) => apply(preventDefault, event, []);

/** @param {EventTarget} target @param {string} type @param {(event: Event) => void} listener */
const on = (target, type, listener) => apply(listen, target, [type, listener, { capture: true, passive: false }]);

/** @param {string} name */
const tell = (name) => !apply(dispatch, channel, [new Event(TOKEN + name, { cancelable: true })]);

/** @param {boolean} load */
function begin(load) {
  cause = { depth: 0, since: now(), key: "", parent: null };
  round = { root: cause, pending: 0, load, watched: false };
  // Again each time, since `document.open` drops the window's listeners.
  for (const type of INPUT_EVENTS) apply(listen, window, [type, onInput, { capture: true, passive: true }]);
  on(window, "message", onEcho);
}

/** @param {Event} event */
function onInput(event) {
  if (!round || !event.isTrusted) return;
  round.root.since = now();
  cause = round.root;
}

/** Scrolling, what it reveals and a frame's message come a little later, with no link to their cause. */
function onEcho() {
  cause = round && now() - round.root.since < LONGEST_TIMER ? round.root : null;
}

/** Loops show as the same work twice in one chain of causes. @param {string} key */
function repeats(key) {
  let seen = 0;
  for (let link = cause; link; link = link.parent) if (link.key === key) seen += 1;
  return seen >= (round?.load ? 1 : 2);
}

/**
 * The cause of work that is being scheduled now, or null if the action should not wait for it.
 * @param {"tick" | "hop" | "read"} kind @param {() => string} keyOf @returns {Cause | null}
 */
function follow(kind, keyOf) {
  if (!round || !cause) return null;
  if (kind === "read") return cause;
  if (kind === "tick" && now() - cause.since > LONGEST_ANIMATION) return null;
  if (kind === "tick" && !round.load) return cause;
  const key = keyOf();
  if (key && repeats(key)) return null;
  const depth = cause.depth + (kind === "hop" ? 1 : 0);
  return depth > (round.load ? 4 : 6) ? null : { depth, since: cause.since, key, parent: cause };
}

/** @param {"tick" | "hop" | "read"} kind @param {() => string} [keyOf] @returns {Resume} */
function track(kind, keyOf = () => "") {
  const followed = follow(kind, keyOf);
  const owner = round;
  let held = followed !== null;
  if (owner && held) owner.pending += 1;
  return (ran = true) => {
    if (ran) cause = followed && owner === round ? followed : null;
    if (ran && cause && kind !== "tick") cause.since = now();
    if (!owner || !held) return;
    held = false;
    owner.pending -= 1;
    if (owner.watched && owner.pending === 0) postOwnTask(0);
  };
}

// A task later, so that the continuations of the last piece of work could schedule more.
ownTasks.port1.onmessage = () => {
  if (round && round.pending > 0) return;
  if (round) round.watched = false;
  tell("idle");
};

/**
 * Proxies keep a function's name, length and source text.
 * @param {any} owner @param {string} name @param {(native: Function, self: any, args: any[]) => unknown} around
 */
function wrap(owner, name, around) {
  if (typeof owner?.[name] === "function") owner[name] = new Wrapper(owner[name], { apply: around });
}

/** @param {string} name @param {(create: () => any, args: any[]) => object} around */
function wrapClass(name, around) {
  const global = /** @type {any} */ (window);
  global[name] = new Wrapper(global[name], {
    construct: (native, args, derived) => around(() => construct(native, args, derived), args),
  });
}

/** @param {string} start @param {string[]} stops @param {Map<unknown, Resume>} waiting @param {number} longest */
function wrapScheduler(start, stops, waiting, longest) {
  const repeating = start === "setInterval";
  wrap(window, start, (native, self, args) => {
    const callback = args[0];
    if (typeof callback !== "function") return apply(native, self, args);
    const delay = +args[1] || 0;
    if (delay > longest || (repeating && round?.load)) {
      args[0] = new Wrapper(callback, { apply: runUncaused });
      return apply(native, self, args);
    }
    const schedule = () => track(delay > TICK ? "hop" : "tick", () => delay + apply(sourceOf, callback, []));
    args[0] = (/** @type {unknown[]} */ ...given) => {
      waiting.get(id)?.();
      if (repeating) waiting.set(id, schedule());
      else waiting.delete(id);
      return apply(callback, window, given);
    };
    const id = apply(native, self, args);
    waiting.set(id, schedule());
    return id;
  });
  for (const stop of stops) {
    wrap(window, stop, (native, self, args) => {
      waiting.get(args[0])?.(false);
      waiting.delete(args[0]);
      return apply(native, self, args);
    });
  }
}

/** @param {Function} callback @param {unknown} self @param {unknown[]} args */
function runUncaused(callback, self, args) {
  cause = null;
  return apply(callback, self, args);
}

/** @param {unknown} promise @param {Resume} resume */
function resumeAfter(promise, resume) {
  const fulfilled = (/** @type {unknown} */ value) => {
    resume();
    return value;
  };
  const rejected = (/** @type {unknown} */ error) => {
    resume();
    throw error;
  };
  return apply(then, promise, [fulfilled, rejected]);
}

/** Waits for the event that answers a call, where none may ever come. @param {EventTarget} target @param {string} type @param {number} patience */
function expect(target, type, patience) {
  if (!cause) return;
  const resume = track("hop", () => type);
  const timer = later(resume, patience, false);
  const answered = () => {
    cancel(timer);
    resume();
  };
  apply(listen, target, [type, answered, { once: true }]);
}

function trackTimers() {
  const timers = new Map();
  wrapScheduler("setTimeout", ["clearTimeout", "clearInterval"], timers, LONGEST_TIMER);
  wrapScheduler("setInterval", [], timers, LONGEST_TIMER);
  wrapScheduler("requestAnimationFrame", ["cancelAnimationFrame"], new Map(), 0);
  // React and other schedulers yield through a channel of their own.
  /** @type {WeakMap<MessagePort, Resume[]>} */
  const sent = new WeakMap();
  wrapClass("MessageChannel", (create) => {
    const pair = create();
    /** @type {Resume[]} */
    const queue = [];
    sent.set(pair.port2, queue);
    on(pair.port1, "message", () => {
      cause = null;
      queue.shift()?.();
    });
    return pair;
  });
  wrap(MessagePort.prototype, "postMessage", (native, self, args) => {
    const queue = cause && sent.get(self);
    if (queue) {
      const resume = track("tick");
      // The other end may have been handed to a worker.
      later(resume, TICK, false);
      if (queue.push(resume) > 16) queue.shift();
    }
    return apply(native, self, args);
  });
  wrap(Document.prototype, "startViewTransition", (native, self, args) => {
    const transition = apply(native, self, args);
    const resume = track("read");
    apply(then, transition.updateCallbackDone, [() => resume(), () => resume()]);
    return transition;
  });
}

function trackRequests() {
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
  /** @type {(native: Function, self: unknown, args: unknown[]) => unknown} */
  const read = (native, self, args) => resumeAfter(apply(native, self, args), track("read"));
  for (const name of ["json", "text", "blob", "bytes", "arrayBuffer", "formData"]) {
    wrap(Response.prototype, name, read);
    wrap(Blob.prototype, name, read);
  }
  wrap(ReadableStreamDefaultReader.prototype, "read", read);
  wrap(Reflect.getPrototypeOf(new ReadableStream().values()), "next", read);

  /** @type {WeakMap<EventTarget, Resume>} */
  const running = new WeakMap();
  /** @type {(native: Function, self: any, args: unknown[]) => unknown} */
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

  /** @param {string} type @param {EventTarget} [source] @returns {(native: Function, self: any, args: unknown[]) => unknown} */
  const answeredBy = (type, source) => (native, self, args) => {
    const result = apply(native, self, args);
    expect(source ?? self, type, REPLY_TIME);
    return result;
  };
  wrap(WebSocket.prototype, "send", answeredBy("message"));
  wrap(Worker.prototype, "postMessage", answeredBy("message"));
  for (const name of ["back", "forward", "go"]) wrap(History.prototype, name, answeredBy("popstate", window));
}

/** Makes whatever gets a listener answer the isolated world's question about that kind of listener. */
function revealListeners() {
  /** @type {Record<string, string>} */
  const kindOf = Object.create(null);
  /** @param {EventTarget} target @param {string} kind */
  const mark = (target, kind) => {
    if (kind === "scroll") {
      watchesScroll = true;
      apply(listen, target, ["scroll", onEcho, { capture: true, passive: true }]);
    } else {
      apply(listen, target, [TOKEN + kind, affirm]);
      apply(listen, target, [`${TOKEN}any`, affirm]);
    }
  };
  for (const [kind, types] of Object.entries(LISTENER_KINDS)) {
    for (const type of types) {
      kindOf[type] = kind;
      for (const owner of [HTMLElement.prototype, SVGElement.prototype, Document.prototype, window]) {
        const property = getOwnPropertyDescriptor(owner, `on${type}`);
        wrap(property, "set", (native, self, args) => {
          apply(native, self, args);
          if (args[0]) mark(self ?? window, kind);
        });
        if (property) defineProperty(owner, `on${type}`, property);
      }
    }
  }
  wrap(EventTarget.prototype, "addEventListener", (native, self, args) => {
    const kind = kindOf[args[0]];
    if (kind) mark(self ?? window, kind);
    return apply(native, self, args);
  });
  wrapClass("IntersectionObserver", (create, args) => {
    watchesScroll = true;
    wrap(args, "0", (callback, self, given) => {
      onEcho();
      return apply(callback, self, given);
    });
    return create();
  });
}

function revealShadowRoots() {
  const { highlights } = CSS;
  const { set } = HighlightRegistry.prototype;
  wrap(Element.prototype, "attachShadow", (native, self, args) => {
    const root = apply(native, self, args);
    // An event cannot carry a node out of a closed tree, but all worlds share the registry of highlights.
    const range = new StaticRange({ startContainer: root, startOffset: 0, endContainer: root, endOffset: 0 });
    apply(set, highlights, [TOKEN, new Highlight(range)]);
    tell("root");
    return root;
  });
}

/** @param {string} name @param {() => unknown} reply */
const answer = (name, reply) => on(channel, TOKEN + name, (event) => reply() && affirm(event));

// A frame's first document hands its window on to the next, and this script then runs in it again.
if (!tell("present")) {
  const sawStart = document.documentElement === null;
  answer("present", () => true);
  answer("saw-start", () => sawStart);
  answer("watches-scroll", () => watchesScroll);
  answer("begin", () => begin(false));
  answer("resume", () => {
    if (round) round.root.since = now();
    cause = round?.root ?? null;
  });
  answer("watch", () => {
    if (round) round.watched = true;
    postOwnTask(0);
  });
  trackTimers();
  trackRequests();
  revealListeners();
  revealShadowRoots();
}
begin(true);
// The page's own scripts run between other callbacks, which would leave them with no cause.
for (const type of ["readystatechange", "DOMContentLoaded", "load"]) {
  on(
    type === "load" ? document : window,
    type,
    () => document.readyState !== "complete" && round?.load && tell("resume"),
  );
}
on(window, "load", () => round?.load && tell("resume"));
