import { within } from "../../shared/async";
import type { CloseTabResult, Navigation } from "../../shared/catalogue.gen";
import { Failure } from "../../shared/failure";
import { Attachment } from "./attachment";
import { pdfViewer } from "./browser-prompts";
import { debuggingBarShown } from "./debugging-bar";
import { DownloadWatch } from "./downloads";
import { keepDrawing } from "./drawing";
import type { Frame } from "./frame";
import { isInFront } from "./front";
import { describeLoadError } from "./load-errors";
import { NavigationWatch } from "./navigation";
import type { Page } from "./page";
import { PopupWatch } from "./popups";
import type { Scope, TabScope } from "./scope";
import { closeMs, hasClosed } from "./tabs";
import { takeUiWarnings, uiRequestsWorded, watchUiRequests } from "./ui-requests";

/** The part that every action's result has. */
export type Effects = Omit<CloseTabResult, "closed">;

export const loadMs = 10_000;
const frameLoadMs = 3000;

/** Runs an action and adds what followed it to its result. Nothing is waited for unless it has begun. */
export async function withEffects<T extends object>(
  scope: TabScope,
  act: (watch: EffectWatch) => Promise<T>,
): Promise<T & Effects> {
  if (scope.page.main.state.isPdf) throw pdfViewer();
  await debuggingBarShown(scope.page);
  const watch = new EffectWatch(scope, scope.page);
  // Input can overtake a script that is sent just before it.
  watchUiRequests(scope.page.main);
  try {
    const result = await act(watch);
    const effects = await watch.collect();
    const { notices } = scope.page;
    return { ...result, ...effects, ...(notices.size > 0 && { warning: [...notices].join(" ") }) };
  } finally {
    watch.stop();
  }
}

export class EffectWatch {
  navigation: NavigationWatch;
  private frameNavigation?: NavigationWatch;
  private readonly popups: PopupWatch;
  private readonly downloads: DownloadWatch;
  private closed = false;

  constructor(
    private readonly scope: Scope,
    private readonly page: Page,
  ) {
    this.navigation = new NavigationWatch(page);
    this.popups = new PopupWatch(page, scope);
    this.downloads = new DownloadWatch(page);
    if (!isInFront(page.tab.chromeId)) keepDrawing(page.attachment);
  }

  /** Call just before the input. A navigation from while the action waited is not its effect. */
  acting(frame: Frame): () => void {
    const retract = this.scope.acting();
    watchUiRequests(frame);
    this.navigation.stop();
    this.frameNavigation?.stop();
    this.navigation = new NavigationWatch(this.page);
    this.frameNavigation = frame.parent && new NavigationWatch(this.page, frame.id);
    return retract;
  }

  /** Whether the page has answered the input in a way that keeps it from being asked anything more. */
  get overtaken(): boolean {
    return this.closed || this.page.attachment.dialog !== undefined || this.leaving;
  }

  private get leaving(): boolean {
    return this.navigation.begun || this.frameNavigation?.begun === true;
  }

  /** Settles as `work` does, or resolves to undefined if a dialog, a navigation or the tab's closing cuts it short. */
  async unlessOvertaken<T>(work: Promise<T>): Promise<T | undefined> {
    const { attachment } = this.page;
    const { promise: held, resolve } = Promise.withResolvers<undefined>();
    // Chrome holds debugger commands while the tab waits for a server, but what was sent before may still answer.
    let timer: ReturnType<typeof setTimeout> | undefined;
    const look = (): void => {
      if (this.navigation.has("started")) timer ??= setTimeout(() => resolve(undefined), 250);
    };
    const stop = attachment.changed.on(look);
    look();
    try {
      return await Promise.race([work, held]);
    } catch (error) {
      const { code } = Failure.from(error);
      if (code === "page_changed" && !this.leaving) await this.explainLoss();
      if (this.overtaken && ["dialog_open", "page_changed", "tab_not_found", "forbidden"].includes(code)) return;
      throw error;
    } finally {
      stop();
      clearTimeout(timer);
    }
  }

  /** Waits for the page to start leaving, as it does once its leave-page dialog is accepted or it has closed itself. */
  async departure(): Promise<void> {
    const { page } = this;
    await page.until(() => this.leaving || page.attachment.ended !== undefined, frameLoadMs);
  }

  async collect(): Promise<Effects> {
    const { page } = this;
    const loaded = await this.navigation.reach("interactive", loadMs);
    await this.frameNavigation?.reach("load", frameLoadMs);
    const navigation = this.navigation.moved || !loaded ? await this.arrival(loaded) : undefined;
    if (this.navigation.failed) page.notices.add(describeLoadError(page.attachment.frames.loadError));
    await uiRequestsWorded(page.attachment);
    for (const warning of takeUiWarnings(page.attachment)) page.notices.add(warning);
    return { ...(await this.others()), tabId: page.tab.id, navigation };
  }

  /** Everything but the navigation, for the commands that report that themselves. */
  async others(): Promise<Effects> {
    const popups = await this.popups.collect();
    const downloads = await this.downloads.collect();
    if (this.page.attachment.ended) this.closed ||= await hasClosed(this.page.tab);
    return {
      tabId: this.page.tab.id,
      popups: popups.length > 0 ? popups : undefined,
      downloads: downloads.length > 0 ? downloads : undefined,
      dialog: this.page.dialog,
      tabClosed: this.closed || undefined,
    };
  }

  /** Where the tab is now, as far as the caller may know. */
  async arrival(loaded: boolean): Promise<Navigation> {
    const { page } = this;
    const info = await page.tab.info().catch(() => undefined);
    const url = (loaded ? undefined : info?.pendingUrl) ?? (page.attachment.ended ? info?.url : undefined) ?? page.url;
    const state = { loading: !loaded || undefined, failed: this.navigation.failed || undefined };
    if (!page.allows(url) && !this.scope.withinLimits(url)) return { restricted: true, ...state };
    return { url, title: url === info?.url ? info.title : undefined, ...state };
  }

  stop(): void {
    for (const watch of [this.navigation, this.frameNavigation, this.popups, this.downloads]) watch?.stop();
  }

  /** Finds out why the page went away without navigating. Chrome says no more than that it detached. */
  private async explainLoss(): Promise<void> {
    const { page } = this;
    if (!(await page.until(() => page.attachment.ended !== undefined, closeMs))) return;
    this.closed = await hasClosed(page.tab);
    if (!this.closed) await within(closeMs, Attachment.to(page.tab).ready);
  }
}
