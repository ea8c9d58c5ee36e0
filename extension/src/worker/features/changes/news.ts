// What happened in a tab that a look at it no longer shows. Each item is told once.

import { announcementBinding } from "../../../shared/announcement";
import type { NetworkEntry, Warning } from "../../../shared/catalogue.gen";
import { debuggerEvents } from "../../engine/attachment";
import { findFrame } from "../capture/console-log";
import { type Log, type LogEntry, sitesOf } from "../capture/log";
import type { TabContext } from "../handler";
import { endpointOf } from "./begun-requests";

const maxOfEachKind = 5;
const maxError = 300;
const minorTypes = new Set(["Image", "Font", "Ping", "Other", "Manifest", "Media"]);

export interface Announcement extends LogEntry {
  text: string;
}

export function captureAnnouncements(log: Log<Announcement>): void {
  debuggerEvents.on((attachment, { method, params, cdpSessionId }) => {
    if (method !== "Runtime.bindingCalled" || params.name !== announcementBinding) return;
    const { executionContextId, payload: text } = params;
    const frame = findFrame(
      attachment,
      (each) => each.cdpSessionId === cdpSessionId && each.world?.id === executionContextId,
    );
    if (frame) log.add(attachment.tab, sitesOf(attachment, frame), { text, timestamp: Date.now() });
  });
}

/** One caller's place in a tab's logs. */
export class News {
  private readonly toldUpTo = new Map<object, number>();

  /** `since` is in epoch milliseconds. */
  constructor(private readonly since: number) {}

  /** Leaves out an announcement that the reply's own text shows. */
  take(context: TabContext, shown: string): Warning[] {
    const { announcements, consoleLog, networkLog, masker } = context.services;
    const said = this.untold(announcements, context).map(({ text }) => text);
    const errors = this.untold(consoleLog, context).filter(({ source }) => source === "exception");
    const kinds: Record<string, string[]> = {
      announced: said.filter((text) => !shown.includes(text)).map((text) => JSON.stringify(text)),
      request_failed: this.untold(networkLog, context).flatMap(describeFailure),
      page_error: errors.map(({ text }) => masker.cut(text, maxError).split("\n")[0] ?? ""),
    };
    return Object.entries(kinds).flatMap(([code, messages]) =>
      [...new Set(messages)]
        .slice(-maxOfEachKind)
        .map((message) => ({ code, message: masker.mask(message, "records") })),
    );
  }

  private untold<Entry extends LogEntry>(log: Log<Entry>, context: TabContext): Entry[] {
    const told = this.toldUpTo.get(log) ?? 0;
    const entries = log.visibleTo(context, context.page.tab, told).map(({ entry }) => entry);
    this.toldUpTo.set(log, entries.at(-1)?.id ?? told);
    return entries.filter(({ timestamp }) => timestamp >= this.since);
  }
}

function describeFailure({
  type,
  status = 0,
  canceled,
  errorText,
  method,
  url = "",
  resourceType = "",
}: NetworkEntry): string[] {
  const failed = type === "failed" ? !canceled : status >= 400;
  return failed && !minorTypes.has(resourceType) ? [`${method} ${endpointOf(url)}: ${errorText ?? status}`] : [];
}
