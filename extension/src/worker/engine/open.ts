import { abortable, within } from "../../shared/async";
import { type ErrorCode, Failure } from "../../shared/failure";
import type { Traits } from "../../shared/spec";
import { Attachment, type Use } from "./attachment";
import { coveringPrompt, promptFailure } from "./browser-prompts";
import { debuggingCancelled } from "./cancellation";
import { Page } from "./page";
import type { Scope } from "./scope";
import { ScriptedAttachment } from "./scripted-attachment";
import type { TabState } from "./tabs";
import { tabOnce } from "./tabs";

/** A command that recovers a tab is the way out of these, and so must run despite them. */
const troubles = new Set<ErrorCode>([
  "tab_crashed",
  "tab_discarded",
  "foreign_extension_frame",
  "dialog_open",
  "browser_prompt",
]);
/** The ways in which an action fails when one of Chrome's prompts drops its input. */
const lostInput = new Set<ErrorCode>(["input_not_received", "element_action_failed", "value_mismatch"]);
const recoveryPatienceMs = 5000;
const wakeMs = 10_000;

/** What a command needs of its tab, and whether the owner lets it move other extensions' frames. */
export type Needs = Use & Pick<Traits, "wakesTab" | "recoversTab" | "readsWithoutDebugger">;

/** Runs a command that holds the tab's lock, attaching first if need be. */
export async function withPage<T>(
  tab: TabState,
  scope: Scope,
  needs: Needs,
  work: (page: Page) => Promise<T>,
): Promise<T> {
  const woken = needs.wakesTab === true && !Attachment.of(tab) && (await wake(tab, scope.signal));
  const allows = (url: string): boolean => (url === "about:blank" ? scope.opened(tab) : scope.allows(url));
  const pageOf = (attachment: Attachment): Page =>
    Object.assign(new Page(attachment, scope).with({ allows, commandId: crypto.randomUUID() }), { woken });
  const page = pageOf(Attachment.to(tab));
  // Reading leaves the frame where it is: a person may be using it.
  const setsFramesAside = needs.setsFramesAside && !needs.readsWithoutDebugger;
  const release = page.attachment.use({ acts: needs.acts, setsFramesAside });
  try {
    await whenAttached(page, needs);
    return await work(page);
  } catch (error) {
    const { code, message } = Failure.from(error);
    const prompt = lostInput.has(code) && (await coveringPrompt(page));
    if (prompt) {
      const cause = promptFailure(prompt, page.attachment);
      // A part of the input may have arrived, as a text does without its Enter.
      throw code === "element_action_failed" ? new Failure(cause.code, `${message} ${cause.message}`) : cause;
    }
    if (!needs.readsWithoutDebugger || page.attachment.ended?.code !== "foreign_extension_frame") throw error;
  } finally {
    release();
  }
  const scripted = new ScriptedAttachment(tab);
  try {
    await scripted.ready;
    if (scripted.ended) throw scripted.ended;
    return await work(pageOf(scripted));
  } finally {
    await scripted.detach();
  }
}

async function whenAttached(page: Page, { recoversTab }: Needs): Promise<void> {
  const { attachment } = page;
  const ready = attachment.started ? attachment.ready : attachment.unlessHung(attachment.ready);
  if (!recoversTab) return page.wait(ready);
  await page.wait(within(recoveryPatienceMs, ready)).catch((error: unknown) => {
    if (!(error instanceof Failure && troubles.has(error.code))) throw error;
  });
}

/** Resolves to whether the tab had been discarded. */
async function wake(tab: TabState, signal: AbortSignal): Promise<boolean> {
  if (!(await tab.info()).discarded || (await debuggingCancelled())) return false;
  await chrome.tabs.reload(tab.chromeId);
  await abortable(
    tabOnce(tab.chromeId, ({ discarded, status }) => !discarded && status === "complete", wakeMs),
    signal,
  );
  return true;
}
