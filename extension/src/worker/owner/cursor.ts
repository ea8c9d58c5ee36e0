// Shows where a caller acts. Chrome's inspector overlay draws it, so the page's DOM, hit tests
// and snapshots never meet it. While it shows, Chrome repaints that whole overlay in every frame.

import type { Point } from "../../shared/geometry";
import type { Settings } from "../../shared/settings";
import { Attachment } from "../engine/attachment";
import { screenScaleOf } from "../engine/geometry";
import { pointerMoved } from "../engine/mouse";
import type { TabState } from "../engine/tabs";
import type { CdpClients } from "../features/cdp/clients";

/** Drawing waits for the input to be done, and is skipped for input that follows faster than an eye. */
const drawAfterMs = 40;
const shownMs = 2500;
/** An arrowhead whose tip is the origin. */
const corners = [0, 0, 19, 15, 8, 16, 2, 24];

interface Cursor {
  timer?: ReturnType<typeof setTimeout>;
  shown: boolean;
}

const cursors = new WeakMap<Attachment, Cursor>();

/** Hiding the cursor turns the DOM domain off, which would void the node ids of a CDP client. */
export function startCursor(settings: Readonly<Settings>, cdpClients: CdpClients): void {
  pointerMoved.on((tab, point) => settings.showCursor && !cdpClients.has(tab) && showCursor(tab, point));
}

function showCursor(tab: TabState, point: Point): void {
  const attachment = Attachment.of(tab);
  if (!attachment) return;
  const cursor = cursors.get(attachment) ?? { shown: false };
  cursors.set(attachment, cursor);
  const { frames } = attachment;
  const { loaderId } = frames.main;
  const drawSoon = (): void => {
    clearTimeout(cursor.timer);
    cursor.timer = setTimeout(() => {
      // The overlay would slow the loading of the page that the command waits for.
      if (attachment.acting && (frames.navigating || frames.main.loaderId !== loaderId)) drawSoon();
      else draw(attachment, cursor, point).catch(() => {});
    }, drawAfterMs);
  };
  drawSoon();
}

/** Takes away a cursor that shows, since it would slow the next action. One that is yet to be drawn still comes. */
export function liftCursor(attachment: Attachment): void {
  const cursor = cursors.get(attachment);
  if (!cursor?.shown) return;
  cursor.shown = false;
  void Promise.allSettled([attachment.send("Overlay.disable", undefined), attachment.send("DOM.disable", undefined)]);
}

/** Debugger commands keep their order, so a screenshot that is asked for after this does not show the cursor. */
export function hideCursor(attachment: Attachment): void {
  liftCursor(attachment);
  clearTimeout(cursors.get(attachment)?.timer);
  cursors.delete(attachment);
}

async function draw(attachment: Attachment, cursor: Cursor, { x, y }: Point): Promise<void> {
  cursor.timer = setTimeout(() => hideCursor(attachment), shownMs);
  if (!(await attachment.tab.info()).active) return;
  const metrics = await attachment.send("Page.getLayoutMetrics", undefined);
  if (cursors.get(attachment) !== cursor) return;
  // The overlay ignores the page's zoom and applies the screen's scale twice (crbug.com/437807128).
  const { zoom = 1 } = metrics.cssVisualViewport;
  const screenScale = screenScaleOf(metrics);
  const enabling = cursor.shown
    ? []
    : [attachment.send("DOM.enable", {}), attachment.send("Overlay.enable", undefined)];
  cursor.shown = true;
  await Promise.all([
    ...enabling,
    attachment.send("Overlay.highlightQuad", {
      quad: corners.map((offset, index) => (offset + zoom * (index % 2 ? y : x)) / screenScale),
      color: { r: 79, g: 70, b: 229, a: 0.95 },
      outlineColor: { r: 255, g: 255, b: 255, a: 1 },
    }),
  ]);
}
