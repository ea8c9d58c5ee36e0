import type { Changes, Warning } from "../../../shared/catalogue.gen";
import { Failure } from "../../../shared/failure";
import { RecentMap } from "../../../shared/recent";
import { hasClosed, openTab, type TabState } from "../../engine/tabs";
import { originOf } from "../../rules/sites";
import type { Context, TabContext } from "../handler";
import { look, maxCompared, ownerOf } from "../seeing/look";
import { Folding } from "./folding";
import { News } from "./news";
import { type Settling, settleMs } from "./settling";

/** The most characters in a reply, and how many are read so that folding can still fill it. */
const room = 6000;
const readAhead = 30_000;
const maxReaders = 20;

/** What one caller's session has been told of a tab. */
interface Reader {
  news: News;
  url?: string;
  folding: Folding;
}

const readers = new WeakMap<TabState, RecentMap<string, Reader>>();

/** Runs the step that follows an observed action. The action has happened, so this never rejects. */
export async function changesAfter(context: Context, tab: TabState): Promise<Changes> {
  try {
    return await context.run("changes", { tabId: tab.id });
  } catch (error) {
    return { snapshot: "", diff: true, warnings: [await whyUnseen(context, tab, Failure.from(error))] };
  }
}

/** A popup often closes itself only once the page that its form led to has loaded. */
async function whyUnseen(context: Context, tab: TabState, { code, message }: Failure): Promise<Warning> {
  const mayHaveClosed = code === "tab_not_found" || code === "page_changed";
  if (!mayHaveClosed || !(await hasClosed(tab))) return { code, message: `What changed is not known. ${message}` };
  const opener = context.opened(tab) && openTab(tab.openerId ?? "");
  const next = opener ? ` Go on in the tab that opened it, ${opener.id}.` : "";
  return { code: "tab_closed", message: `The tab closed after the action.${next}` };
}

export async function settledChanges(context: TabContext, settling: Settling | undefined): Promise<Changes> {
  const { page } = context;
  const reader = readerOf(context) ?? addReader(context, settling?.beganAt ?? Date.now());
  const unsettled = await settling?.wait(page);
  const busy: Warning[] = [];
  if (unsettled)
    busy.push({ code: "busy", message: `Still busy after ${settleMs / 1000} s: ${unsettled.what}. Use wait.` });
  if (unsettled?.leaving) return { snapshot: "", diff: true, warnings: busy };

  const diff = (reader.url ?? withoutHash(page.url)) === withoutHash(page.url);
  const { reading, text, nextCursor, warnings } = await look(
    "snapshot",
    { diff, brief: true, maxLength: readAhead },
    context,
  );
  // The next diff reaches only as far as this reading does.
  await reading.extendTo(page, maxCompared);
  const start = foldingOf(reader, page.url).start(text, nextCursor === undefined, room);
  const notes = [...warnings, ...reader.news.take(context, start.text), ...busy];
  return {
    url: reading.subject.diff ? undefined : page.url,
    snapshot: start.text,
    diff: reading.subject.diff ?? false,
    nextCursor: start.end < text.length ? `${reading.id}:${start.end}` : nextCursor,
    warnings: notes.length > 0 ? notes : undefined,
  };
}

/** For a snapshot's reply: what has happened since, if the caller observes its actions in this tab. */
export function newsBeside(snapshot: string, context: TabContext): Warning[] {
  const reader = readerOf(context);
  if (reader) foldingOf(reader, context.page.url);
  return reader?.news.take(context, snapshot) ?? [];
}

/** Notes the page that the reader has now seen. */
function foldingOf(reader: Reader, url: string): Folding {
  if (originOf(url) !== originOf(reader.url ?? "")) reader.folding = new Folding();
  reader.url = withoutHash(url);
  return reader.folding;
}

function withoutHash(url: string): string {
  return url.replace(/#.*/s, "");
}

function readerOf({ page, caller }: TabContext): Reader | undefined {
  return readers.get(page.tab)?.get(ownerOf(caller));
}

function addReader({ page, caller }: TabContext, since: number): Reader {
  const reader = { news: new News(since), folding: new Folding() };
  readers.set(page.tab, (readers.get(page.tab) ?? new RecentMap(maxReaders)).set(ownerOf(caller), reader));
  return reader;
}
