// Declines cookie banners. It never accepts, and presses nothing outside a banner.

import { action, context, Failure, input, Outcome, page, plugin } from "tabwright-plugin";
import * as z from "zod";
import { type Banner, findBanner, findPanel, shownButtons, visible } from "./banner.ts";

/** How long a banner gets to close, or to show its settings. */
const REACTION_MS = 3_000;
const SWITCHES = "input[type=checkbox], [role=switch], [role=checkbox]";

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
  if (banner.decline) return [close(banner.decline)];
  if (banner.save && visible(SWITCHES, banner.target).length > 0) return switchOff(banner.target, banner.save);
  if (!banner.manage) {
    throw new Failure("cannot-decline", "the cookie banner offers no way to decline, so it was left as it is");
  }
  const earlier = shownButtons();
  input.click(banner.manage.target);
  const panel = poll(REACTION_MS, () => findPanel(earlier));
  if (panel?.decline) return [banner.manage.name, close(panel.decline)];
  if (panel?.save) return [banner.manage.name, ...switchOff(panel.target, panel.save)];
  throw new Failure("cannot-decline", `"${banner.manage.name}" was opened, but offers no way to decline`);
}

function switchOff(within: string, save: page.Element): string[] {
  // Styled switches hide their checkbox, so hidden ones count too.
  const optional = page
    .find(SWITCHES, { within })
    .filter(({ states }) => states.includes("checked") && !states.includes("disabled"))
    .filter(({ name }) => !/^(strictly )?(necessary|essential|required)|do not sell|opt.?out/i.test(name));
  for (const { target } of optional) input.setChecked(target, false);
  return [...optional.map(({ name }) => `${name}: off`), close(save)];
}

function close(button: page.Element): string {
  if (input.click(button.target).navigated) return button.name;
  try {
    page.waitFor(`gone:${button.target}`, { timeoutMs: REACTION_MS });
  } catch (error) {
    if (!(error instanceof Failure && error.code === "timeout")) throw error;
    // Some banners slide out of the viewport and stay displayed.
    const moved = visible(button.target).some(({ bounds }) => Math.abs(bounds.y - button.bounds.y) > bounds.height);
    if (!moved) throw new Failure("cannot-decline", `"${button.name}" was pressed, but the banner is still there`);
  }
  return button.name;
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
