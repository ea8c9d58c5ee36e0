// A help request that lapses gives its tab back to the callers, without what the person had begun to type.

import { within } from "../../shared/async";
import { callByScripting } from "../engine/scripting";
import { discardTab, type TabState } from "../engine/tabs";

const answerMs = 3000;

/** Resolves to whether the page answered. It works without the debugger. */
async function inEveryFrame(tab: TabState, name: "noteFieldValues" | "restoreFieldValues"): Promise<boolean> {
  const call = { name, args: [], nextRef: tab.nextRef };
  const replies = callByScripting({ tabId: tab.chromeId, allFrames: true }, call);
  return (await within(answerMs, replies).catch(() => undefined)) !== undefined;
}

export async function noteFields(tab: TabState): Promise<void> {
  await inEveryFrame(tab, "noteFieldValues");
}

/** A page that does not answer, as under a dialog, is unloaded instead. */
export async function restoreFields(tab: TabState): Promise<void> {
  if (!(await inEveryFrame(tab, "restoreFieldValues"))) await discardTab(tab);
}
