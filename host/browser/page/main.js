// The isolated world's one entry point. The host joins these modules into one script, so their
// top-level names must differ.

import { briefOf, contentOf } from "./aria.js";
import { ask, hear } from "./channel.js";
import { noteShown, opener, options, scrollOptions, selectNative } from "./choices.js";
import { paste } from "./code.js";
import { content } from "./content.js";
import { afterKey, focusInfo, hasFocus, inspect, prepare, readBack, refocus, restore } from "./fields.js";
import { guardDrag, installGuard, release, shield, takeDragStart } from "./guard.js";
import { framesUnder, locate } from "./locate.js";
import { corners, mask, unmask } from "./mask.js";
import { isSmall, outline } from "./outline.js";
import { finishPicker, grabSlider, setPicker } from "./pickers.js";
import { aim, aimThrough, painted, pick, project } from "./pointer.js";
import { find, rows } from "./read.js";
import { elementOf, isLive, Refusal, scopeOf } from "./refs.js";
import { extentOf, reveal, rootPane, scroll } from "./scroll.js";
import { watchPasswords } from "./secrets.js";
import { begin, changesOutOfView, forgetChanges, nextFrame, settle, textArrives, watchNavigations } from "./settle.js";
import { callPageTool, pageTools } from "./tools.js";
import { expectShadows, frameIds, rootsUnder, shadowRoots, surfacesOf } from "./tree.js";

/** Takes the shadow roots that the hook, or the host, has just put where we can see them. */
function adoptRoots() {
  const ranges = [...(CSS.highlights.get(TOKEN) ?? [])];
  CSS.highlights.delete(TOKEN);
  expectShadows();
  for (const { startContainer: root } of ranges) {
    if (!(root instanceof ShadowRoot) || shadowRoots.has(root.host)) continue;
    shadowRoots.set(root.host, root);
    watchPasswords(root);
  }
}

/** @param {Parameters<typeof outline>[0]} request */
function observation(request) {
  const page = outline(request);
  return { ...page, elsewhere: page.partial ? changesOutOfView() : [] };
}

/** @type {Record<string, (request: any) => unknown>} */
const calls = {
  ...{ aim, aimThrough, content, corners, find, finishPicker, focusInfo, locate, mask, noteShown, options },
  ...{ outline, painted, pick, prepare, project, readBack, release, restore, reveal, rows, scroll, scrollOptions },
  ...{ afterKey, grabSlider, hasFocus, opener, selectNative, setPicker, shield, unmask },
  ...{ callPageTool, forgetChanges, pageTools, paste, refocus, takeDragStart },
  begin: () => begin(),
  beginDrag() {
    begin("drag");
    guardDrag();
  },
  resume: () => ask("resume"),
  title: () => document.title,
  frames: ({ within }) => framesUnder(scopeOf(within)),
  density: () => devicePixelRatio,
  nextFrame: () => (ask("present") && nextFrame().then(() => null)) || null,
  extent: ({ id }) => extentOf(id === null ? rootPane() : elementOf(id)),
  fieldContent: ({ id }) => contentOf(elementOf(id)) ?? "",
  isVisible: ({ id }) => surfacesOf(elementOf(id)).length > 0,
  isParsed: () => document.readyState !== "loading",
  countRoots() {
    expectShadows();
    return rootsUnder(document).filter((root) => root instanceof ShadowRoot && root.firstElementChild).length;
  },
  // These two do what the host would ask for next, since a round trip costs more than most calls.
  inspect({ id, typing, listing }) {
    const traits = inspect({ id });
    const field = { id: traits.subject.id };
    const types = typing && traits.kind === "text" && !traits.choices_only;
    return {
      ...traits,
      prepared: types ? prepare({ ...field, ...typing, secret: false }) : null,
      options: listing ? options({ ...field, opened: false }) : [],
    };
  },
  async settle({ next, look, ...request }) {
    if (next?.request.on_arrival && !(await textArrives())) return { settled: true, download: false };
    const settled = await settle(request);
    const isGone = typeof next?.request.id === "number" && !isLive(next.request.id);
    const read = next && !isGone ? calls[next.name]?.(next.request) : null;
    // The look may be wasted, and on a large page it costs more than the round trip that it saves.
    return { ...settled, read, look: look && isSmall() ? observation(look) : null };
  },
  observe(request) {
    const page = observation(request);
    forgetChanges();
    return page;
  },
};

/** @param {unknown} error @param {{ id?: number | null }} request */
function failed(error, { id }) {
  if (!(error instanceof Refusal)) throw error;
  const { code, message, culprit } = error;
  const subject = typeof id === "number" && code !== "stale" ? briefOf(elementOf(id)) : null;
  return JSON.stringify({ Err: { code, message, subject, culprit: culprit && briefOf(culprit) } });
}

/** @param {unknown} value */
const succeeded = (value) => JSON.stringify({ Ok: value ?? null });

globalThis.tabwright ??= {
  // One string crosses the protocol many times faster than the same data as objects.
  call(name, request) {
    try {
      const value = calls[name]?.(request);
      return value instanceof Promise ? value.then(succeeded, (error) => failed(error, request)) : succeeded(value);
    } catch (error) {
      return failed(error, request);
    }
  },
  start() {
    installGuard();
    watchPasswords(document);
    watchNavigations();
    hear("root", adoptRoots);
  },
  link: (owner, frame) => void frameIds.set(owner, frame),
  element: elementOf,
};
globalThis.tabwright.start();
