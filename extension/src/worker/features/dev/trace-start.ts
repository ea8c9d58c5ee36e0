import type { FrameState } from "../../engine/frames";
import { frameOf, type TraceEvent } from "./vitals";

/**
 * Chrome leaves the browser process out of an extension's trace, and with it the one event that names the page.
 * Without that, DevTools shows bare threads, with no loads and no vitals.
 */
export function startEvent(events: TraceEvent[], { id, url }: Pick<FrameState, "id" | "url">): TraceEvent | undefined {
  const timed = events.filter(({ ts }) => ts > 0).sort((a, b) => a.ts - b.ts);
  const ofPage = timed.find((event) => frameOf(event) === id) ?? timed[0];
  if (!timed[0] || !ofPage || timed.some(({ name }) => name === "TracingStartedInBrowser")) return undefined;
  const frame = {
    frame: id,
    url,
    name: "",
    processId: ofPage.pid,
    isOutermostMainFrame: true,
    isInPrimaryMainFrame: true,
  };
  const event = { name: "TracingStartedInBrowser", cat: "disabled-by-default-devtools.timeline", ph: "I", s: "t" };
  return { ...event, ts: timed[0].ts, pid: 0, tid: 0, args: { data: { frames: [frame] } } };
}
