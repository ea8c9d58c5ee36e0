import assert from "node:assert/strict";
import { test } from "node:test";
import { TraceLoads } from "../trace-loads";
import { vitalsOf } from "../vitals";

const requested = (loaderId, timestamp, more = {}) => ({
  method: "Network.requestWillBeSent",
  params: { type: "Document", loaderId, timestamp, ...more },
});
const shown = (loaderId, frame = { id: "main" }) => ({
  method: "Page.frameNavigated",
  params: { type: "Navigation", frame: { ...frame, loaderId, url: "http://shop.test/" } },
});
const traced = (name, seconds, pid, data = {}) => ({
  name,
  ts: seconds * 1e6,
  pid,
  tid: pid,
  args: { frame: "main", data },
});

function lostFrom(events, ...reports) {
  const loads = new TraceLoads();
  for (const report of reports) loads.note(report);
  return loads.lostFrom(events);
}

test("a load whose start Chrome lost is measured from its first request, in its own process", () => {
  const events = [traced("largestContentfulPaint::Candidate", 2.5, 7), traced("Paint", 2.125, 6)];
  const lost = lostFrom(events, requested("A", 2), requested("A", 2.25, { redirectResponse: {} }), shown("A"));
  assert.equal(vitalsOf([...lost, ...events], "main").lcpMs, 500);
});

test("a load that has not painted yet is still a load", () => {
  const [start] = lostFrom([traced("MarkLoad", 2.5, 7)], requested("A", 2), shown("A"));
  assert.deepEqual([start.name, start.pid, start.args.data.navigationId], ["navigationStart", 7, "A"]);
});

test("nothing is added for a whole load, one that brought no page, or a frame's", () => {
  const events = [traced("navigationStart", 2, 7, { navigationId: "A" }), traced("Paint", 4, 7)];
  const inFrame = [requested("C", 3), shown("C", { id: "child", parentId: "main" })];
  assert.deepEqual(lostFrom(events, requested("A", 2), shown("A"), requested("B", 3), ...inFrame), []);
});
