import type { Attachment } from "../../engine/attachment";
import type { FrameState } from "../../engine/frames";
import type { TabState } from "../../engine/tabs";
import type { TabOwnership } from "../../sessions/ownership";
import type { PersonTabs } from "../../sessions/person-tabs";
import type { Context } from "../handler";
import { type Ring, Rings } from "./rings";

export interface LogEntry {
  id: number;
  receivedAt: string;
  tabId: string;
  timestamp: number;
}

/** An entry and what decides who may read it. */
interface Logged<Entry> {
  entry: Entry;
  tab: TabState;
  /** The addresses of the frame that it came from and of that frame's ancestors. */
  sites: string[];
}

/** The newest entries of each tab. They are held in memory, and masked as they are read. */
export class Log<Entry extends LogEntry> {
  private readonly rings = new Rings<TabState, Logged<Entry>>();
  private nextId = 1;

  constructor(
    private readonly personTabs: PersonTabs,
    private readonly ownership: TabOwnership,
  ) {}

  /** Nothing is recorded of a time at which a person had the tab. */
  records(tab: TabState, at: number): boolean {
    return !this.personTabs.had(at, tab);
  }

  add(tab: TabState, sites: string[], fields: Omit<Entry, "id" | "receivedAt" | "tabId">): Entry | undefined {
    if (!this.records(tab, fields.timestamp)) return undefined;
    const entry = { id: this.nextId++, receivedAt: new Date().toISOString(), tabId: tab.id, ...fields } as Entry;
    this.rings.add(tab, { entry, tab, sites });
    return entry;
  }

  tabClosed(tab: TabState): void {
    this.rings.close(tab);
  }

  /** The records of one tab, or of all, that come from pages the caller may see. The oldest is first. */
  visibleTo(context: Context, tab?: TabState, afterId = 0): Logged<Entry>[] {
    return this.ringsFor(context, tab)
      .flatMap((ring) => ring.unread(context.caller.key))
      .filter((record) => record.entry.id > afterId && isAllowed(record, context))
      .sort((a, b) => a.entry.id - b.entry.id);
  }

  /** Returns the newest of the matching records, with the counts that every log reports. */
  newest(
    stored: Logged<Entry>[],
    matches: (entry: Entry) => boolean,
    { limit, clear }: { limit: number; clear?: boolean },
    context: Context,
    tab?: TabState,
  ): { entries: Entry[]; count: number; total: number; storedTotal: number; cleared: number; dropped?: number } {
    const { key } = context.caller;
    const matching = stored.filter(({ entry }) => matches(entry));
    const entries = matching.slice(Math.max(0, matching.length - limit)).map(({ entry }) => entry);
    // A tab of which the caller may see nothing must not show in the count either.
    const rings = this.ringsFor(context, tab).filter((ring) => ring.items.some((record) => isAllowed(record, context)));
    const dropped = rings.reduce((sum, ring) => sum + ring.lost(key), 0) || undefined;
    const cleared = new Set(clear ? matching : []);
    for (const ring of clear ? rings : [])
      ring.clear(
        key,
        ring.items.filter((record) => cleared.has(record)),
      );
    return {
      entries,
      count: entries.length,
      total: matching.length,
      storedTotal: stored.length,
      cleared: cleared.size,
      dropped,
    };
  }

  private ringsFor({ caller }: Context, wanted?: TabState): Ring<Logged<Entry>>[] {
    return [...this.rings.byKey]
      .filter(
        ([tab]) => (!wanted || tab === wanted) && !this.personTabs.has(tab) && !this.ownership.heldByOther(caller, tab),
      )
      .map(([, ring]) => ring);
  }
}

function isAllowed({ sites }: Logged<unknown>, context: Context): boolean {
  return sites.every((site) => context.allows(site));
}

/** The addresses that site limits judge for a frame. A document written by its parent counts as the parent. */
export function sitesOf({ frames }: Attachment, frame: FrameState = frames.main): string[] {
  const sites: string[] = [];
  for (let current: FrameState | undefined = frame; current; current = frames.get(current.parentId ?? "")) {
    if (current.parentId === undefined || !/^(about|data):/.test(current.url)) sites.push(current.url.slice(0, 300));
  }
  return sites;
}
