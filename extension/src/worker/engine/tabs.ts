import { abortable, Emitter, within } from "../../shared/async";
import { Failure } from "../../shared/failure";

const maxQueued = 200;
const storagePrefix = "tab:";
/** Chrome takes the debugger away a moment before it stops listing a tab. */
export const closeMs = 1000;

export interface Size {
  width: number;
  height: number;
}

/** What outlives the worker, until the browser quits. */
interface SavedTab {
  id: string;
  chromeId: number;
  /** No ref at or above this number has been given out. */
  refCeiling: number;
  /** The key of the caller that opened the tab. */
  openedBy?: string;
  /** The size that resize set, applied again with each attachment. */
  viewport?: Size;
}

const refBlock = 1000;

/** A tab under its Tabwire id, which is random and outlasts navigation and Chrome's replacing of the tab. */
export class TabState {
  /** The screen that emulate set. A size of 0 leaves the tab its own. */
  screen?: Size & { deviceScaleFactor: number; mobile: boolean };
  /** The id of the tab whose page opened this one. */
  openerId?: string;
  private next: number;
  private lastHolder: Promise<void> = Promise.resolve();
  private queued = 0;

  constructor(private readonly saved: SavedTab) {
    this.next = saved.refCeiling;
  }

  get id(): string {
    return this.saved.id;
  }

  get chromeId(): number {
    return this.saved.chromeId;
  }

  get openedBy(): string | undefined {
    return this.saved.openedBy;
  }

  get viewport(): Size | undefined {
    return this.saved.viewport;
  }

  /** The number of the next ref. Refs are never reused within a tab. */
  get nextRef(): number {
    return this.next;
  }

  async usedRefsBelow(next: number): Promise<void> {
    this.next = Math.max(this.next, next);
    if (this.next > this.saved.refCeiling) await this.update({ refCeiling: this.next + refBlock });
  }

  update(change: Partial<SavedTab>): Promise<void> {
    Object.assign(this.saved, change);
    return chrome.storage.session.set({ [storagePrefix + this.id]: this.saved });
  }

  async info(): Promise<chrome.tabs.Tab> {
    return chrome.tabs.get(this.chromeId).catch(() => {
      throw notFound(this.id);
    });
  }

  /** Runs `work` with the tab to itself, after the work queued before it. */
  async withLock<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    if (this.queued >= maxQueued)
      throw new Failure("tab_busy", `${maxQueued} commands wait on this tab. Try again later.`);
    const before = this.lastHolder;
    const { promise: finished, resolve: finish } = Promise.withResolvers<void>();
    this.lastHolder = before.then(() => finished);
    this.queued++;
    try {
      await abortable(before, signal);
      return await work();
    } finally {
      this.queued--;
      finish();
    }
  }
}

const byChromeId = new Map<number, TabState>();

export const tabClosed = new Emitter<[TabState]>();
/** Fires with a new tab and the tab whose page opened it. */
export const tabSpawned = new Emitter<[child: TabState, opener: TabState]>();
export const tabChanged = new Emitter<[chromeId: number]>();

/** Follows Chrome's tabs. Must have resolved before a tab is looked up. */
export function watchTabs(): Promise<void> {
  const loaded = loadTabs();
  chrome.tabs.onUpdated.addListener((chromeId) => tabChanged.emit(chromeId));
  chrome.tabs.onRemoved.addListener((chromeId) => loaded.then(() => tabRemoved(chromeId)));
  chrome.tabs.onReplaced.addListener((chromeId, oldChromeId) => loaded.then(() => tabReplaced(chromeId, oldChromeId)));
  chrome.webNavigation.onCreatedNavigationTarget.addListener(({ tabId, sourceTabId }) =>
    loaded.then(() => {
      const [child, opener] = [tabOf(tabId), tabOf(sourceTabId)];
      child.openerId = opener.id;
      tabSpawned.emit(child, opener);
    }),
  );
  return loaded;
}

async function loadTabs(): Promise<void> {
  for (const [key, saved] of Object.entries(await chrome.storage.session.get<Record<string, SavedTab>>(null))) {
    if (key.startsWith(storagePrefix)) byChromeId.set(saved.chromeId, new TabState(saved));
  }
}

/** Returns the state of a Chrome tab, giving it an id on first sight. */
export function tabOf(chromeId: number): TabState {
  let tab = byChromeId.get(chromeId);
  if (!tab) {
    const id = `t_${crypto.getRandomValues(new Uint8Array(8)).toBase64({ alphabet: "base64url" }).slice(0, 10)}`;
    tab = new TabState({ id, chromeId, refCeiling: 1 });
    byChromeId.set(chromeId, tab);
    void tab.update({});
  }
  return tab;
}

/** The tab with that id, unless it has closed. */
export function openTab(id: string): TabState | undefined {
  return byChromeId.values().find((candidate) => candidate.id === id.trim());
}

export function tabById(id: string): TabState {
  const tab = openTab(id);
  if (!tab) throw notFound(id);
  return tab;
}

export function notFound(id: string): Failure {
  return new Failure(
    "tab_not_found",
    `There is no tab ${JSON.stringify(id.slice(0, 40))}. List the tabs to see their ids.`,
  );
}

/** The address that a tab shows, or is loading if it has shown none yet. */
export function urlOf(info: chrome.tabs.Tab): string {
  return info.url || info.pendingUrl || "about:blank";
}

async function tabRemoved(chromeId: number): Promise<void> {
  tabChanged.emit(chromeId);
  const tab = byChromeId.get(chromeId);
  if (!tab) return;
  byChromeId.delete(chromeId);
  tabClosed.emit(tab);
  await chrome.storage.session.remove(storagePrefix + tab.id);
}

/** Ends a tab's page and process. Chrome may give the tab a new id as it does. */
export async function discardTab({ chromeId }: TabState): Promise<void> {
  const discarded = await chrome.tabs.discard(chromeId).catch(() => undefined);
  if (discarded?.id !== undefined) await tabReplaced(discarded.id, chromeId);
}

async function tabReplaced(chromeId: number, oldChromeId: number): Promise<void> {
  const tab = byChromeId.get(oldChromeId);
  if (!tab) return;
  byChromeId.delete(oldChromeId);
  byChromeId.set(chromeId, tab);
  await tab.update({ chromeId });
}

/** Resolves to a tab's state once `holds` accepts it or `ms` have passed, and to undefined if it closes. */
export async function tabOnce(
  chromeId: number,
  holds: (info: chrome.tabs.Tab) => boolean,
  ms: number,
): Promise<chrome.tabs.Tab | undefined> {
  const get = (): Promise<chrome.tabs.Tab | undefined> => chrome.tabs.get(chromeId).catch(() => undefined);
  const { promise: settled, resolve } = Promise.withResolvers<void>();
  const look = (): void => void get().then((info) => (!info || holds(info)) && resolve());
  const stop = tabChanged.on((changed) => changed === chromeId && look());
  look();
  await within(ms, settled).finally(stop);
  return get();
}

/** Whether a tab has closed, or does so in a moment. */
export async function hasClosed({ chromeId }: TabState): Promise<boolean> {
  return (await tabOnce(chromeId, () => false, closeMs)) === undefined;
}
