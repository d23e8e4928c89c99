// Waiting for what an action caused. The hook counts the work; this adds loading, rendering and transitions.

import { clip, squash } from "./aria.js";
import { ask, hear, listens } from "./channel.js";
import { textArrival, verdict } from "./guard.js";
import { textOf } from "./text.js";
import { isVisible } from "./tree.js";

/** Long after the load or our last action, a navigation may be that of a person who shares the browser. */
const OUR_DOING = 10_000;
const LONGEST_TRANSITION = 600;
/** What changes the snapshot when it moves. Colours and fades do not. */
const REVEALING = /^(visibility|display|height|width|maxHeight|maxWidth|gridTemplateRows)$/;

let began = 0;
let needsFrame = false;
/** Whether the layout may have changed with no change of content. Frames out of view are never drawn. */
let mayReflow = window === window.top;
let isDrag = false;
let downloadAsked = false;
/** A link to another program, which was not followed. @type {string | null} */
let withheld = null;
/** @type {Set<Node>} */
const changed = new Set();
const changes = new MutationObserver((records) => {
  for (const { type, target, addedNodes } of records.slice(0, 50)) {
    for (const node of type === "childList" ? [...addedNodes].slice(0, 10) : [target]) changed.add(node);
  }
  if (changed.size >= 50) changes.disconnect();
});

/** Starts an action: what follows from here is its doing. @param {"scroll" | "point" | "drag" | "edit"} [kind] */
export function begin(kind = "edit") {
  ask("begin");
  began = performance.now();
  needsFrame = kind === "scroll" && ask("watches-scroll");
  mayReflow = kind !== "edit";
  isDrag = kind === "drag";
  downloadAsked = false;
  withheld = null;
  changed.clear();
  changes.observe(document, { subtree: true, childList: true, characterData: true });
}

export function watchNavigations() {
  Reflect.get(window, "navigation")?.addEventListener("navigate", (/** @type {Event} */ event) => {
    // The browser says nothing of an `<a download>` until the server has answered.
    downloadAsked ||= Reflect.get(event, "downloadRequest") !== null;
    // It would ask whether to open another program, and take no input until a person answers.
    const { url } = Reflect.get(event, "destination");
    if (/^(https?|about|blob|data|javascript):/.test(url) || performance.now() - began > OUR_DOING) return;
    event.preventDefault();
    withheld = clip(url, 200);
  });
}

/** @param {number} milliseconds @returns {Promise<false>} */
const timeout = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds, false));

/** A tab in the background draws no frames. */
export const nextFrame = () => Promise.race([timeout(100), new Promise((resolve) => requestAnimationFrame(resolve))]);

/** Text takes another way through the browser than calls do. */
export const textArrives = () => Promise.race([timeout(100), textArrival]);

/** The page's observers hear of a scroll or a new layout only after the next frame, and then together with ours. */
function observersTold() {
  const reported = new Promise((resolve) => {
    const observer = new IntersectionObserver(() => resolve(observer.disconnect()));
    if (document.documentElement) observer.observe(document.documentElement);
  });
  return Promise.race([timeout(400), reported]);
}

/** @param {string} state @returns {Promise<true>} */
function reached(state) {
  return new Promise((resolve) => {
    const check = () => (document.readyState === "complete" || document.readyState === state) && resolve(true);
    document.addEventListener("readystatechange", check);
    check();
  });
}

function causedTransitions() {
  return document.getAnimations().filter((animation) => {
    const effect = animation.effect;
    if (animation.playState !== "running" || !(effect instanceof KeyframeEffect) || !effect.target) return false;
    if (
      Number(animation.startTime ?? began) < began - 20 ||
      Number(effect.getComputedTiming().endTime) > LONGEST_TRANSITION
    )
      return false;
    const reveals = effect.getKeyframes().some((frame) => Object.keys(frame).some((key) => REVEALING.test(key)));
    // A list takes a drop only once the item has glided into its place.
    return reveals || isDrag || listens(effect.target, "end");
  });
}

function workDone() {
  return new Promise((resolve) => {
    hear("idle", resolve, true);
    ask("watch");
  });
}

async function idle() {
  const drawn = needsFrame;
  needsFrame = false;
  if (drawn) await observersTold();
  await workDone();
  if (((mayReflow && !drawn) || changed.size > 0) && ask("watches-layout")) {
    ask("resume");
    await observersTold();
    await workDone();
  }
  mayReflow = false;
  for (let pass = 0; pass < 3; pass++) {
    const transitions = began > 0 ? causedTransitions() : [];
    if (transitions.length === 0) break;
    await Promise.race([timeout(LONGEST_TRANSITION), Promise.allSettled(transitions.map((each) => each.finished))]);
    ask("resume");
    await nextFrame();
    await workDone();
  }
  return true;
}

/** @param {{ cap: number, load_cap: number | null }} request `load_cap` is given for a new document. */
export async function settle({ cap, load_cap }) {
  const landed = verdict();
  const reply = (/** @type {boolean} */ settled) => ({ settled, landed, download: downloadAsked, withheld });
  // Where scripts are off, no timer or listener would ever run.
  if (!ask("present") || landed === "missed") return reply(true);
  if (load_cap === null) return reply(await Promise.race([timeout(cap), idle()]));
  if (!(await Promise.race([timeout(cap), reached("interactive")]))) return reply(false);
  return reply(await Promise.race([timeout(load_cap), reached("complete").then(idle)]));
}

/** The texts that the last action put out of view, where a snapshot of the viewport misses them. */
export function changesOutOfView() {
  const elements = new Set(
    [...changed].flatMap((node) => (node instanceof Element ? node : (node.parentElement ?? []))),
  );
  const outside = [...elements].filter((element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return (bottom <= 0 || top >= innerHeight) && isVisible(element);
  });
  return [...new Set(outside.slice(0, 5).map((element) => clip(squash(textOf(element)), 200)))].filter(Boolean);
}

/** Whether the last action put text into an element. @param {Element} element */
export const hasChanged = (element) => [...changed].some((node) => element.contains(node));

export function forgetChanges() {
  changes.disconnect();
  changed.clear();
}
