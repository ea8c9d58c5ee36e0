import type { Protocol } from "devtools-protocol";
import { within } from "../../../shared/async";
import type { Attachment } from "../../engine/attachment";
import { keepDrawing } from "../../engine/drawing";
import { TraceLoads } from "./trace-loads";
import { startEvent } from "./trace-start";
import type { TraceEvent } from "./vitals";

const maxEvents = 300_000;
const flushMs = 25_000;

/** One recording of a tab's trace events. */
export class Trace {
  /** The pages that the tab has shown meanwhile. */
  readonly urls: Set<string>;
  /** Why the trace lacks its end. */
  cutShort?: string;
  isRecording = true;
  private readonly events: TraceEvent[] = [];
  private readonly loads = new TraceLoads();
  private readonly page: { id: string; url: string };
  private readonly complete = Promise.withResolvers<void>();

  static async start(attachment: Attachment, wanted: Protocol.Tracing.StartRequest): Promise<Trace> {
    await attachment.send("Tracing.start", { ...wanted, transferMode: "ReportEvents" });
    return new Trace(attachment);
  }

  private constructor(readonly attachment: Attachment) {
    const { id, url } = attachment.frames.main;
    this.page = { id, url };
    this.urls = new Set([url]);
    const stops = [
      attachment.use({ acts: false, setsFramesAside: false }),
      attachment.changed.on(() => attachment.ended && this.complete.resolve()),
      attachment.lost.on(this.complete.resolve),
      attachment.events.on((event) => this.loads.note(event)),
      attachment.events.on(({ method, params }) => {
        if (method === "Tracing.dataCollected") this.collect(params.value as TraceEvent[]);
        else if (method === "Page.frameNavigated" && !params.frame.parentId) this.urls.add(params.frame.url);
        if (method !== "Tracing.tracingComplete") return;
        if (params.dataLossOccurred) this.cutShort ??= "Chrome's buffer was full, so the trace lacks its end.";
        this.complete.resolve();
      }),
    ];
    void this.complete.promise.then(() => {
      this.isRecording = false;
      for (const stop of stops) stop();
    });
  }

  /** Resolves to no events if the debugger has left the tab. */
  async stop(why?: string): Promise<TraceEvent[]> {
    if (this.isRecording) {
      this.isRecording = false;
      this.cutShort = why;
      keepDrawing(this.attachment);
      this.attachment.send("Tracing.end", undefined).catch(this.complete.resolve);
    }
    await within(flushMs, this.complete.promise);
    const events = [...this.loads.lostFrom(this.events), ...this.events];
    const start = startEvent(events, this.page);
    return start ? [start, ...events] : events;
  }

  private collect(events: TraceEvent[]): void {
    for (const event of events) {
      // Metadata, which has no time, names the threads.
      if (this.events.length < maxEvents || event.ts === 0) this.events.push(event);
      else this.cutShort ??= `The trace keeps only ${maxEvents} events. Trace a shorter time.`;
    }
  }
}
