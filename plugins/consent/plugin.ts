// Declines cookie banners. It never accepts, and presses nothing outside a banner.

import { action, context, Failure, input, Outcome, page, plugin } from "tabwright-plugin";
import * as z from "zod";
import { type Banner, findBanner, findPanel, labelOf, shownButtons, visible } from "./banner.ts";
import { NOT_OPTIONAL, OFF } from "./words.ts";

/** How long a banner gets to close, or to show its settings. */
const REACTION_MS = 3_000;
const SWITCHES = "input[type=checkbox], [role=switch], [role=checkbox]";
const RADIOS = "input[type=radio], [role=radio]";

function poll<T>(milliseconds: number, look: () => T | undefined): T | undefined {
  for (const deadline = Date.now() + milliseconds; ; context.sleep(100)) {
    try {
      const found = look();
      if (found || Date.now() >= deadline) return found;
    } catch (error) {
      // A banner's frame is often still loading, or already leaving.
      if (!(error instanceof Failure && error.code === "stale") || Date.now() >= deadline) throw error;
    }
  }
}

/** Returns what it pressed and switched off. */
function refuse(banner: Banner): string[] {
  const steps = answer(banner);
  if (steps) return steps;
  if (!banner.manage) {
    throw new Failure("cannot-decline", "the cookie banner offers no way to decline, so it was left as it is");
  }
  const earlier = shownButtons();
  input.click(banner.manage.target);
  const panel = poll(REACTION_MS, () => findPanel(earlier));
  const inPanel = panel && answer(panel);
  if (inPanel) return [labelOf(banner.manage), ...inPanel];
  throw new Failure("cannot-decline", `"${labelOf(banner.manage)}" was opened, but offers no way to decline`);
}

function answer({ target: within, decline, save }: Banner): string[] | undefined {
  if (decline) return [close(decline)];
  if (!save) return undefined;
  // Styled switches hide their checkbox, so hidden ones count too.
  const enabled = (target: string): page.Element[] =>
    page.find(target, { within }).filter(({ states }) => !states.includes("disabled"));
  const switches = enabled(SWITCHES).filter(({ name }) => !NOT_OPTIONAL.test(name));
  const refusals = enabled(RADIOS).filter(({ name }) => OFF.test(name));
  // Saving choices that it cannot see might accept them all.
  if (switches.length + refusals.length === 0) return undefined;
  const on = switches.filter(({ states }) => states.includes("checked"));
  for (const { target } of on) input.setChecked(target, false);
  for (const { target } of refusals) input.setChecked(target, true);
  return [...on.map(({ name }) => `${name}: off`), ...refusals.map(labelOf), close(save)];
}

function close(button: page.Element): string {
  const label = labelOf(button);
  const stillThere = new Failure("cannot-decline", `"${label}" was pressed, but the banner is still there`);
  if (input.click(button.target).navigated) {
    if (findBanner()?.decline) throw stillThere;
    return label;
  }
  try {
    page.waitFor(`gone:${button.target}`, { timeoutMs: REACTION_MS });
  } catch (error) {
    if (!(error instanceof Failure && error.code === "timeout")) throw error;
    // Some banners slide out of the viewport and stay displayed.
    const hasLeft = ({ bounds: { x, y, width, height } }: page.Element): boolean =>
      Math.abs(y - button.bounds.y) > height || Math.abs(x - button.bounds.x) > width;
    if (!visible(button.target).some(hasLeft)) throw stillThere;
  }
  return label;
}

const decline = action({
  description: "Declines the cookie banner of the current page, if it has one. Never accepts optional cookies.",
  params: z.object({
    wait_ms: z.int().min(0).max(15_000).default(2_000).describe("How long to wait for a banner to appear."),
  }),
  run({ wait_ms }): Outcome {
    const banner = poll(wait_ms, findBanner);
    const steps = banner ? refuse(banner) : [];
    const content = banner ? `Declined the cookie banner: ${steps.join(", ")}.` : "This page shows no cookie banner.";
    return new Outcome({ content, data: { declined: Boolean(banner), steps } });
  },
});

export default plugin({
  name: "consent",
  description: "Declines cookie banners, including those in another company's frame.",
  permissions: ["origin:current", "embedded:*", "read", "input"],
  actions: { decline },
});
