import { pause } from "../../shared/async";
import { Attachment } from "./attachment";
import type { Page } from "./page";

/** How long Chrome's debugging bar takes to slide in. No event says when it has. */
const barMs = 500;
let barSettlesAt = 0;

export function noteDebuggingBar(_: Attachment, cdpSessionId: string | undefined): void {
  if (!cdpSessionId && Attachment.all().length === 1) barSettlesAt = performance.now() + barMs;
}

/**
 * The first attachment brings up a bar that shortens the viewport. That would void a picture at once, and close a
 * list or a menu that an action has just opened.
 */
export async function debuggingBarShown(page: Page): Promise<void> {
  const remaining = barSettlesAt - performance.now();
  if (remaining > 0 && (await page.tab.info()).active) await pause(remaining, page.signal);
}
