// Watches what an action begins in its tab, so that the look afterwards can wait for just that.

import { within } from "../../../shared/async";
import { Failure } from "../../../shared/failure";
import { debuggerEvents } from "../../engine/attachment";
import { keepDrawing } from "../../engine/drawing";
import type { Frame } from "../../engine/frame";
import { isInFront } from "../../engine/front";
import type { Page } from "../../engine/page";
import type { TabState } from "../../engine/tabs";
import { openRequestIds } from "../../engine/traffic";
import { trackedRequest } from "../capture/network-log";
import { BegunRequests, endpointOf } from "./begun-requests";
import { trapTimers } from "./timer-trap";

export const settleMs = 3000;
/** A longer timer is a timeout, or closes a toast. */
const maxTimerMs = 1000;
/** Longer than the longest batch, in case the worker stops before it can remove a trap. */
const trapLifeMs = 150_000;
const maxFrames = 5;
const recheckMs = 100;

/** What was still going on at the bound. */
export interface Unsettled {
  what: string;
  /** The tab waits for another page, and until then answers nothing. */
  leaving?: boolean;
}

export class Settling {
  /** When the first action began, in epoch milliseconds. */
  beganAt?: number;
  tab?: TabState;
  private requests = new BegunRequests([]);
  private stopListening?: () => void;
  /** Calls a method of the timer trap, by its document's context. */
  private readonly traps = new Map<string, (method: "ended" | "remove") => Promise<unknown>>();

  /** Call before each action. Nothing waits for it. */
  watch(page: Page, leavesPage: boolean): void {
    const { attachment, tab } = page;
    if (!this.stopListening) {
      [this.beganAt, this.tab] = [Date.now(), tab];
      const open = openRequestIds(attachment).map((id) => endpointOf(trackedRequest(attachment, id)?.url ?? ""));
      this.requests = new BegunRequests(open);
      this.stopListening = debuggerEvents.on((from, event) => {
        if (from.tab === tab) this.requests.note(event, from.frames.main.id, performance.now());
      });
    }
    this.requests.nextAction();
    if (leavesPage) return;
    for (const frame of watchedFrames(page.with({ bystander: true }))) this.trap(frame);
  }

  /** Resolves to nothing if the page came to rest in time. */
  async wait(page: Page): Promise<Unsettled | undefined> {
    if (page.attachment.scripted) return undefined;
    if (!isInFront(page.tab.chromeId)) keepDrawing(page.attachment, settleMs);
    const deadline = performance.now() + settleMs;
    const left = (): number => Math.max(0, deadline - performance.now());
    const awaited = (): ReturnType<BegunRequests["awaited"]> => this.requests.awaited(performance.now());
    while (left() > 0) {
      if (!(await page.until(() => awaited().length === 0 || !!page.attachment.blocker(), Math.min(left(), recheckMs))))
        continue;
      const { events } = this.requests;
      const stirred = await within(left(), this.round(page));
      if (stirred === false && events === this.requests.events) return undefined;
    }
    const open = awaited();
    const named = open.find(({ isPage }) => isPage) ?? open.find(({ url }) => page.allows(url));
    if (named?.isPage) return { what: "another page is loading", leaving: named.answeredAt === undefined };
    return {
      what: named ? `${named.what} has not ended` : open.length > 0 ? "a request is open" : "it keeps changing",
    };
  }

  stop(): void {
    this.stopListening?.();
    for (const call of this.traps.values()) void call("remove");
  }

  /** Lets animations and timers end. Resolves to whether there were any. */
  private async round(page: Page): Promise<boolean> {
    const moved = await page.main.call("comeToRest").catch((error: unknown) => {
      if (Failure.from(error).code !== "page_changed" || page.attachment.ended) throw error;
      return true;
    });
    const timers = await page.wait(Promise.all(this.traps.values().map((call) => call("ended"))));
    return moved || timers.includes(true);
  }

  private trap(frame: Frame): void {
    const { mainContext, cdpSessionId } = frame.state;
    if (!mainContext || this.traps.has(mainContext.uniqueId)) return;
    const { attachment } = frame.page;
    frame.call("expectChanges").catch(() => {});
    const params = {
      expression: `(${trapTimers})(${maxTimerMs}, ${trapLifeMs})`,
      uniqueContextId: mainContext.uniqueId,
    };
    const trapped = attachment.send("Runtime.evaluate", { ...params, silent: true }, cdpSessionId);
    trapped.catch(() => {});
    const call = async (method: string): Promise<unknown> => {
      const { objectId = "" } = (await trapped).result;
      const functionDeclaration = `function () { return this.${method}() }`;
      const request = { objectId, functionDeclaration, awaitPromise: true, silent: true };
      const called = attachment.send("Runtime.callFunctionOn", request, cdpSessionId);
      if (method === "remove") attachment.send("Runtime.releaseObject", { objectId }, cdpSessionId).catch(() => {});
      return (await called).result.value;
    };
    // A trap goes with its document.
    this.traps.set(mainContext.uniqueId, (method) => call(method).catch(() => false));
  }
}

function watchedFrames(page: Page): Frame[] {
  const frames = page.main.allowed ? [page.main] : [];
  for (const frame of frames)
    if (frames.length < maxFrames) frames.push(...frame.children().filter((child) => child.allowed));
  return frames.slice(0, maxFrames);
}
