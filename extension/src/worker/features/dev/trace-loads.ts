// An extension's trace covers only the tab's processes, and a new one joins a moment after it has begun to load a page.
// On a busy machine its first events are lost, and without them there is no load to measure.

import type { DebuggerEvent } from "../../engine/cdp";
import { frameOf, type TraceEvent } from "./vitals";

interface Load {
  navigationId: string;
  frame: string;
  url: string;
  /** In microseconds, on the trace's clock. */
  ts: number;
}

/** The main frame's loads, as the debugger reports them. */
export class TraceLoads {
  private readonly requestedAt = new Map<string, number>();
  private readonly loads: Load[] = [];

  note({ method, params }: DebuggerEvent): void {
    if (method === "Network.requestWillBeSent" && params.type === "Document" && !params.redirectResponse) {
      this.requestedAt.set(params.loaderId, Math.round(params.timestamp * 1e6));
    } else if (method === "Page.frameNavigated" && !params.frame.parentId && params.type === "Navigation") {
      const { id: frame, loaderId: navigationId, url } = params.frame;
      const ts = this.requestedAt.get(navigationId);
      if (ts !== undefined) this.loads.push({ navigationId, frame, url, ts });
    }
  }

  /** The events that begin each load of which the trace has only a later part. */
  lostFrom(events: TraceEvent[]): TraceEvent[] {
    const starts = events.filter(({ name }) => name === "navigationStart");
    return this.loads.flatMap((load, index) => {
      if (starts.some(({ args }) => args?.data?.navigationId === load.navigationId)) return [];
      const until = this.loads[index + 1]?.ts ?? Number.POSITIVE_INFINITY;
      // The first events after the request may still be those of the page before, in another process.
      const last = events
        .filter((event) => event.ts > load.ts && event.ts < until && event.pid !== 0 && frameOf(event) === load.frame)
        .sort((a, b) => a.ts - b.ts)
        .at(-1);
      return last ? eventsFor(load, last) : [];
    });
  }
}

function eventsFor({ navigationId, frame, url, ts }: Load, { pid, tid }: TraceEvent): TraceEvent[] {
  const data = { documentLoaderURL: url, isLoadingMainFrame: true, isOutermostMainFrame: true, navigationId };
  const start = { name: "navigationStart", cat: "blink.user_timing", ph: "R", s: "t", args: { frame, data } };
  const committed = { frame, url, name: "", processId: pid };
  const commit = { name: "FrameCommittedInBrowser", cat: "disabled-by-default-devtools.timeline", ph: "I", s: "t" };
  return [
    { ...start, ts, pid, tid },
    { ...commit, ts, pid: 0, tid: 0, args: { data: committed } },
  ];
}
