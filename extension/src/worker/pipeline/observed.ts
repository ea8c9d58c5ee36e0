import type { Effects } from "../../shared/catalogue.gen";
import { changesAfter } from "../features/changes/changes";
import { Settling } from "../features/changes/settling";
import type { Context } from "../features/handler";

/** Runs an action, and adds what it changed to its result. */
export async function observed<Run extends Context>(
  context: { withSettling(settling: Settling): Run },
  act: (run: Run) => Promise<unknown>,
): Promise<unknown> {
  const settling = new Settling();
  const run = context.withSettling(settling);
  try {
    const result = (await act(run)) as Partial<Effects> & { restricted?: boolean; screenshot?: unknown };
    const { dialog, tabClosed, navigation, restricted, screenshot } = result;
    // The result already says all that can be seen.
    if (!settling.tab || dialog || tabClosed || restricted || navigation?.restricted || screenshot) return result;
    return { ...result, changes: await changesAfter(run, settling.tab) };
  } finally {
    settling.stop();
  }
}
