// Chrome refuses the debugger in a tab that holds another extension's frame, and drops it as soon as
// such a frame starts to load. So the frame is taken out of the page while a caller acts.

import { within } from "../../shared/async";
import { callByScripting } from "./scripting";
import type { TabState } from "./tabs";

/** A frame that hangs must not keep the others from being cleared. */
const answerMs = 3000;
const checkMs = 500;

const awaitingReturn = new WeakSet<TabState>();

/** Takes other extensions' frames out of a tab, and puts them back once `needed` no longer holds. */
export async function setForeignFramesAside(tab: TabState, needed: () => boolean): Promise<void> {
  await inEveryFrame(tab, "setForeignFramesAside");
  if (awaitingReturn.has(tab)) return;
  awaitingReturn.add(tab);
  const timer = setInterval(() => {
    if (needed()) return;
    clearInterval(timer);
    awaitingReturn.delete(tab);
    void inEveryFrame(tab, "restoreForeignFrames");
  }, checkMs);
}

async function inEveryFrame(tab: TabState, name: "setForeignFramesAside" | "restoreForeignFrames"): Promise<void> {
  const call = { name, args: [], nextRef: tab.nextRef };
  await within(answerMs, callByScripting({ tabId: tab.chromeId, allFrames: true }, call)).catch(() => {});
}
