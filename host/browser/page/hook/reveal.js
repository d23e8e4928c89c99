// Shows the isolated world who listens for what, and the shadow roots and element internals that are closed to it.

import { onEcho } from "./cause.js";
import { affirm, apply, getOwnPropertyDescriptor, listen, tell, wrap, wrapAccessor, wrapClass } from "./natives.js";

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

/** A page that loaded before we came may have listeners that we never saw. */
const mayBeUnseen = document.documentElement !== null;
/** What the page would hear of only with the next frame that is drawn. */
export const watches = { scroll: mayBeUnseen, layout: mayBeUnseen };

const nonce = /** @type {{ get(): string, set(value: string): void }} */ (
  getOwnPropertyDescriptor(HTMLElement.prototype, "nonce")
);

/**
 * A question costs more the deeper its element lies, so only flagged elements are asked. All worlds share
 * `nonce`, which shows in no markup and means something only on the three kinds of element left out here.
 * @param {any} target
 */
function flag(target) {
  if (target.namespaceURI !== "http://www.w3.org/1999/xhtml" || /^(script|style|link)$/.test(target.localName)) return;
  if (!apply(nonce.get, target, [])) apply(nonce.set, target, ["-"]);
}

/** Makes whatever gets a listener answer the isolated world's question about that kind of listener. */
export function revealListeners() {
  /** @type {Record<string, string>} */
  const kindOf = Object.create(null);
  /** @param {EventTarget} target @param {string} kind */
  const mark = (target, kind) => {
    if (kind === "scroll") {
      watches.scroll = true;
      apply(listen, target, ["scroll", onEcho, { capture: true, passive: true }]);
    } else {
      apply(listen, target, [TOKEN + kind, affirm]);
      flag(target);
    }
  };
  for (const [kind, types] of Object.entries(LISTENER_KINDS)) {
    for (const type of types) {
      kindOf[type] = kind;
      for (const owner of [HTMLElement.prototype, SVGElement.prototype, Document.prototype, window]) {
        wrapAccessor(owner, `on${type}`, "set", (native, self, args) => {
          apply(native, self, args);
          if (args[0]) mark(self ?? window, kind);
        });
      }
    }
  }
  wrap(EventTarget.prototype, "addEventListener", (native, self, args) => {
    const kind = kindOf[args[0]];
    if (kind) mark(self ?? window, kind);
    return apply(native, self, args);
  });
}

export function revealObservers() {
  for (const name of ["IntersectionObserver", "ResizeObserver"]) {
    wrapClass(name, (create, args) => {
      watches.layout = true;
      watches.scroll ||= name === "IntersectionObserver";
      wrap(args, "0", (callback, self, given) => {
        onEcho();
        return apply(callback, self, given);
      });
      return create();
    });
  }
}

export function revealShadowRoots() {
  const { Highlight, StaticRange } = window;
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

export let hasInternals = false;

export function revealInternals() {
  /** By attribute, such as `ariaValueNow` by `aria-valuenow`. @type {Record<string, string>} */
  const properties = Object.create(null);
  wrap(HTMLElement.prototype, "attachInternals", (native, self, args) => {
    const internals = apply(native, self, args);
    if (!hasInternals) for (const key in internals) properties[key.replace("aria", "aria-").toLowerCase()] = key;
    hasInternals = true;
    const answer = (/** @type {CustomEvent} */ { detail }) => tell("internal", internals[properties[detail] ?? ""]);
    apply(listen, self, [`${TOKEN}internal`, answer]);
    flag(self);
    return internals;
  });
}
