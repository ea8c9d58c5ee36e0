// Reads the Web Vitals of a page from Chrome's trace events.

import type { Vitals } from "../../../shared/catalogue.gen";

export interface TraceEvent {
  name: string;
  /** In microseconds, as is `dur`. */
  ts: number;
  dur?: number;
  pid: number;
  tid: number;
  args?: { frame?: string; name?: string; data?: EventData };
}

interface EventData {
  frame?: string;
  processId?: number;
  frames?: Array<{ frame: string; processId: number }>;
  documentLoaderURL?: string;
  navigationId?: string;
  had_recent_input?: boolean;
  weighted_score_delta?: number;
  interactionId?: number;
  duration?: number;
}

const longTaskMs = 50;
/** Shifts count together while they are under a second apart, for up to five seconds. */
const shiftGapMs = 1000;
const shiftWindowMs = 5000;
/** INP leaves out the worst of each so many interactions. */
const interactionsPerOutlier = 50;

/** The id of the frame that an event is about, if it names one. */
export function frameOf({ args }: TraceEvent): string | undefined {
  return args?.frame ?? args?.data?.frame;
}

export function vitalsOf(all: TraceEvent[], mainFrameId: string): Vitals {
  const sorted = all.toSorted((a, b) => a.ts - b.ts);
  const ofMainFrame = (event: TraceEvent): boolean => frameOf(event) === mainFrameId;
  const load = sorted.findLast(
    (event) => event.name === "navigationStart" && ofMainFrame(event) && event.args?.data?.documentLoaderURL,
  );
  const listed = sorted.flatMap(({ args }) => args?.data?.frames ?? []).find(({ frame }) => frame === mainFrameId);
  const pid = load?.pid ?? listed?.processId;
  const thread = sorted.find((event) => event.pid === pid && event.args?.name === "CrRendererMain");
  const events = sorted.filter((event) => event.pid === pid && event.ts >= (load?.ts ?? 0));
  const named = (wanted: string): TraceEvent[] => events.filter(({ name }) => name === wanted);

  const largest = named("largestContentfulPaint::Candidate").findLast(ofMainFrame);
  const tasks = named("RunTask")
    .filter(({ tid }) => tid === thread?.tid)
    .map(({ dur = 0 }) => dur / 1000)
    .filter((ms) => ms > longTaskMs);
  return {
    lcpMs: load && largest && Math.round((largest.ts - load.ts) / 1000),
    cls: Math.round(worstShiftWindow(named("LayoutShift")) * 10_000) / 10_000,
    inpMs: interactionLatency(named("EventTiming")),
    longTasks: tasks.length,
    longestTaskMs: Math.round(Math.max(0, ...tasks)),
    blockingMs: Math.round(tasks.reduce((sum, ms) => sum + ms - longTaskMs, 0)),
  };
}

function worstShiftWindow(shifts: TraceEvent[]): number {
  let [worst, score, first, last] = [0, 0, -Infinity, -Infinity];
  for (const { ts, args } of shifts) {
    if (args?.data?.had_recent_input) continue;
    const at = ts / 1000;
    if (at - last >= shiftGapMs || at - first >= shiftWindowMs) [score, first] = [0, at];
    last = at;
    score += args?.data?.weighted_score_delta ?? 0;
    worst = Math.max(worst, score);
  }
  return worst;
}

function interactionLatency(timings: TraceEvent[]): number | undefined {
  const byInteraction = new Map<number, number>();
  for (const { args } of timings) {
    const { interactionId, duration = 0 } = args?.data ?? {};
    if (interactionId) byInteraction.set(interactionId, Math.max(duration, byInteraction.get(interactionId) ?? 0));
  }
  const slowestFirst = [...byInteraction.values()].sort((a, b) => b - a);
  const latency = slowestFirst[Math.floor(slowestFirst.length / interactionsPerOutlier)];
  return latency && Math.round(latency);
}
