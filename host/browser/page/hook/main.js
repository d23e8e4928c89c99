// The only code that runs in the page's own world. It sees what no isolated world can: which work an
// input caused, who listens for events, and closed shadow roots. The page could lie to it, so no
// permission rests on it.

import { begin, resume, round, watch } from "./cause.js";
import { affirm, channel, on, tell } from "./natives.js";
import { trackRequests, trackServices } from "./requests.js";
import {
  hasInternals,
  revealInternals,
  revealListeners,
  revealObservers,
  revealShadowRoots,
  watches,
} from "./reveal.js";
import { trackAnimations, trackTimers } from "./timers.js";

/** @param {string} name @param {() => unknown} reply */
const answer = (name, reply) => on(channel, TOKEN + name, (event) => reply() && affirm(event));

// A frame's first document hands its window on to the next, and this script then runs in it again.
if (!tell("present")) {
  const sawStart = document.documentElement === null;
  answer("present", () => true);
  answer("saw-start", () => sawStart);
  answer("watches-scroll", () => watches.scroll);
  answer("watches-layout", () => watches.layout);
  answer("has-internals", () => hasInternals);
  answer("begin", () => begin(false));
  answer("resume", resume);
  answer("watch", watch);
  trackTimers();
  trackAnimations();
  trackRequests();
  trackServices();
  revealListeners();
  revealObservers();
  revealShadowRoots();
  revealInternals();
  begin(true);
  on(window, "load", () => round?.load && resume());
}
