import type { Protocol } from "devtools-protocol";
import { Emitter, within } from "../../shared/async";
import { Failure } from "../../shared/failure";
import { cancelDebugging, cancelledFailure, debuggingCancelled } from "./cancellation";
import type { DebuggerEvent, Method, Params, Reply } from "./cdp";
import { setForeignFramesAside } from "./foreign-frames";
import { FrameTree } from "./frames";
import { giveSize } from "./front";
import { unlessHung } from "./hangs";
import { inTurn, sendInTurn } from "./in-turn";
import { replayMissedLoad } from "./missed-events";
import { explainRefusal, foreignFrame, Interruption, tabLeft } from "./refusals";
import { showsWebPage } from "./scripting";
import { type Size, type TabState, urlOf } from "./tabs";

const idleDetachMs = 10 * 60_000;
/** How long other extensions' frames stay aside after a command, so that a run of commands need not reconnect. */
const asideMs = 2000;
const maxReconnectTries = 5;
const childFramesMs = 1500;

/** The debugger follows a tab into its cross-site frames and its workers. */
export const childTargets = {
  autoAttach: true,
  waitForDebuggerOnStart: false,
  flatten: true,
  filter: [{ type: "iframe" }, { type: "worker" }],
};

/** How a running command uses an attachment. */
export interface Use {
  acts: boolean;
  setsFramesAside: boolean;
}

/** Every debugger event of every attached tab. */
export const debuggerEvents = new Emitter<[Attachment, DebuggerEvent]>();

/** Fires for each new CDP session, so that a feature can enable its domain there. */
export const cdpSessionStarted = new Emitter<[Attachment, string | undefined]>();

const attachments = new Map<number, Attachment>();

/** The debugger's hold on one tab. Once it ends, the next command makes a new one. */
export class Attachment {
  readonly frames = new FrameTree();
  readonly events = new Emitter<[DebuggerEvent]>();
  /** Fires for each of this tab's new CDP sessions, and so again for the tab's own after a reconnection. */
  readonly cdpSessionStarted = new Emitter<[string | undefined]>();
  /** Fires after each event, and when the attachment ends. */
  readonly changed = new Emitter();
  /** Whether this is a stand-in that reaches the page without the debugger. */
  readonly scripted: boolean = false;
  ready: Promise<void> = Promise.resolve();
  /** Set from when Chrome drops the debugger until it is back or the attachment has ended. Never rejects. */
  reconnecting?: Promise<void>;
  /** Fires just before we detach, while commands can still be sent. */
  readonly detaching = new Emitter();
  /** Fires when Chrome has taken the debugger away, and with it every setting and paused request. */
  readonly lost = new Emitter();
  /** The CDP sessions of the tab's dedicated workers, in which no domain is enabled. */
  readonly workerCdpSessions = new Set<string>();
  /** When Chrome acknowledged our last input, in epoch milliseconds. Infinity while some is under way. */
  inputEndedAt = 0;
  /** Settles once the owner has answered for a navigation that is held. Waits for the page do not run out meanwhile. */
  heldNavigation?: Promise<unknown>;
  /** How often it has been asked for. */
  requests = 0;
  private inputsUnderWay = 0;
  /** Whether setup has finished. It cannot while the page hangs. */
  started = false;
  dialog?: Protocol.Page.JavascriptDialogOpeningEvent;
  /** Why the attachment ended. */
  ended?: Failure;
  private readonly chromeId: number;
  private readonly waiting = new Set<(failure: Failure) => void>();
  private readonly childCdpSessions = new Set<string>();
  private readonly startingCdpSessions = new Set<Promise<void>>();
  /** By CDP session, while its frames are being read. */
  private readonly frameReads = new Map<string | undefined, Promise<void>>();
  private readonly uses = new Set<Use>();
  private asideUntil = 0;
  /** Counts the connections, so that a late error of one is not held against the next. */
  private connection = 0;
  private idleTimer?: ReturnType<typeof setTimeout>;

  protected constructor(readonly tab: TabState) {
    this.chromeId = tab.chromeId;
  }

  /** Attaches on first use, and puts off the idle detach. */
  static to(tab: TabState): Attachment {
    let attachment = attachments.get(tab.chromeId);
    if (!attachment) {
      attachment = new Attachment(tab);
      attachments.set(tab.chromeId, attachment);
      attachment.ready = attachment.start();
    }
    attachment.requests++;
    attachment.postponeDetach();
    return attachment;
  }

  static of(tab: TabState): Attachment | undefined {
    return attachments.get(tab.chromeId);
  }

  static all(): Attachment[] {
    return [...attachments.values()];
  }

  /** Registers a running command, and returns the function that ends its use. */
  use(use: Use): () => void {
    this.uses.add(use);
    return () => {
      this.uses.delete(use);
      if (use.setsFramesAside) this.asideUntil = performance.now() + asideMs;
    };
  }

  /** Whether a command, or something longer such as a trace, holds it. */
  get inUse(): boolean {
    return this.uses.size > 0;
  }

  /** Whether a command that acts is running. */
  get acting(): boolean {
    return this.uses.values().some(({ acts }) => acts);
  }

  /** Sends a debugger command, which waits for as long as a dialog blocks the page. */
  async send<M extends Method>(method: M, params: Params<M>, cdpSessionId?: string): Promise<Reply<M>> {
    if (this.ended) throw this.ended;
    const { connection } = this;
    const isInput = method.startsWith("Input.");
    if (isInput) this.countInput(1);
    try {
      const target = { tabId: this.chromeId, sessionId: cdpSessionId };
      return (await sendInTurn(target, method, params as Record<string, unknown>)) as Reply<M>;
    } catch (error) {
      const failure = Object.assign(explainRefusal(error, this.tab), { cause: error });
      // Chrome sends no event for some detachments.
      if (failure instanceof Interruption && connection === this.connection) this.dropped();
      if (failure.code === "browser_prompt") void this.detach(failure);
      throw this.ended ?? failure;
    } finally {
      if (isInput) this.countInput(-1);
    }
  }

  private countInput(change: number): void {
    this.inputsUnderWay += change;
    this.inputEndedAt = this.inputsUnderWay > 0 ? Infinity : Date.now();
  }

  /** Chrome has taken the debugger away. If another extension's frame is the cause, a running command carries on. */
  dropped(): void {
    if (this.ended || this.reconnecting) return;
    this.lost.emit();
    if (!this.inUse) {
      void this.detach(tabLeft());
      return;
    }
    this.reconnecting = this.reconnect()
      .catch((error: unknown) => this.detach(explainRefusal(error, this.tab)))
      .finally(() => {
        this.reconnecting = undefined;
      });
  }

  /** Settles as `work` does, unless a dialog opens or the attachment ends first. */
  unlessBlocked<T>(work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.waiting.add(reject);
      work.then(resolve, reject).finally(() => this.waiting.delete(reject));
      const blocker = this.blocker();
      if (blocker) reject(blocker);
    });
  }

  /** Settles as `work` does, unless the page turns out to hang. */
  unlessHung<T>(work: Promise<T>): Promise<T> {
    return unlessHung(this, work);
  }

  /** Resolves once the page's main thread is free to answer. */
  async ping(): Promise<true> {
    await this.send("Runtime.evaluate", { expression: "0" }).catch(() => {});
    return true;
  }

  /** What keeps the page from answering, if anything does. */
  blocker(): Failure | undefined {
    if (this.ended || !this.dialog) return this.ended;
    return new Failure("dialog_open", "A dialog is open. Answer it with dialog accept or dialog dismiss.");
  }

  /** An emulated device's size goes before the tab's own. */
  async sizeViewport(size: Size | undefined): Promise<void> {
    const { screen, viewport } = this.tab;
    const metrics = { width: 0, height: 0, deviceScaleFactor: 0, mobile: false, ...screen };
    if (!screen?.width || size !== viewport) Object.assign(metrics, size);
    if (size || screen) await this.send("Emulation.setDeviceMetricsOverride", metrics);
    else await this.send("Emulation.clearDeviceMetricsOverride", undefined);
  }

  /** The sessions of the tab's cross-site frames. */
  cdpSessionIds(): string[] {
    return [...this.childCdpSessions];
  }

  /** Resolves when each cross-site frame found so far has reported its own frames. */
  async cdpSessionsStarted(): Promise<void> {
    while (this.startingCdpSessions.size > 0) await Promise.all(this.startingCdpSessions);
  }

  async detach(reason = new Failure("page_changed", "The debugger left the tab. Try again.")): Promise<void> {
    if (this.ended) return;
    this.detaching.emit();
    this.end(reason);
    await chrome.debugger.detach({ tabId: this.chromeId }).catch(() => {});
  }

  end(reason: Failure): void {
    this.ended ??= reason;
    clearTimeout(this.idleTimer);
    if (attachments.get(this.chromeId) === this) attachments.delete(this.chromeId);
    this.interrupt();
    this.changed.emit();
  }

  receive(event: DebuggerEvent): void {
    this.frames.update(event);
    switch (event.method) {
      case "Target.attachedToTarget":
        this.childAttached(event.params, event.cdpSessionId);
        break;
      case "Target.detachedFromTarget":
        this.childCdpSessions.delete(event.params.sessionId);
        this.workerCdpSessions.delete(event.params.sessionId);
        break;
      case "Page.frameNavigated":
        // A page that returns from the back/forward cache does not announce its frames.
        if (event.params.type === "BackForwardCacheRestore") this.track(this.readFrames(event.cdpSessionId));
        break;
      case "Page.javascriptDialogOpening":
        this.dialog = event.params;
        this.interrupt();
        break;
      case "Page.javascriptDialogClosed":
        this.dialog = undefined;
        break;
      case "Inspector.targetCrashed":
        if (!event.cdpSessionId) void this.detach(new Failure("tab_crashed", "The tab has crashed. Reload it."));
        break;
    }
    this.events.emit(event);
    debuggerEvents.emit(this, event);
    this.changed.emit();
  }

  /** A dialog could not be answered after a new attachment, so one that is open holds this one, as any use does. */
  postponeDetach(): void {
    clearTimeout(this.idleTimer);
    const leave = (): void => (this.dialog || this.inUse ? this.postponeDetach() : void this.detach());
    this.idleTimer = setTimeout(leave, idleDetachMs);
  }

  private interrupt(): void {
    const blocker = this.blocker();
    if (blocker) for (const reject of this.waiting) reject(blocker);
  }

  private async start(): Promise<void> {
    try {
      const info = await this.tab.info();
      this.frames.main.url = urlOf(info);
      if (await debuggingCancelled()) throw cancelledFailure();
      if (info.discarded) {
        throw new Failure("tab_discarded", "Chrome unloaded this tab to save memory. A snapshot loads it again.");
      }
      if (!info.width) await giveSize(info);
      if (!(await this.connect())) this.dropped();
      await this.reconnecting;
      if (this.ended) throw this.ended;
      this.started = true;
    } catch (error) {
      const failure = explainRefusal(error, this.tab);
      await this.detach(failure);
      throw failure;
    }
  }

  /** Resolves to false if another extension's frame is in the way, or Chrome drops the debugger at once. */
  private async connect(): Promise<boolean> {
    const target = { tabId: this.chromeId };
    try {
      // A worker that Chrome stopped may have left the tab attached, with domains whose events it missed.
      await chrome.debugger.detach(target).catch(() => {});
      // Ended meanwhile, as by the kill switch: nothing would detach it again.
      if (this.ended) throw this.ended;
      await chrome.debugger.attach(target, "1.3");
      this.connection++;
      this.childCdpSessions.clear();
      this.workerCdpSessions.clear();
      await Promise.all([
        // Reports a crash from before the attachment.
        this.send("Inspector.enable", undefined),
        // A background tab otherwise draws no frames and fires no focus events.
        this.send("Emulation.setFocusEmulationEnabled", { enabled: true }),
        (this.tab.viewport || this.tab.screen) && this.sizeViewport(this.tab.viewport),
        this.startCdpSession(undefined),
      ]);
      return true;
    } catch (error) {
      if (explainRefusal(error, this.tab) instanceof Interruption) return false;
      throw error;
    }
  }

  /** Chrome gives no reason for a drop. On a tab that still shows a web page, it is another extension's frame. */
  private async reconnect(): Promise<void> {
    const { loaderId } = this.frames.main;
    for (let tries = 0; tries < maxReconnectTries; tries++) {
      if (!(await showsWebPage(this.chromeId))) throw tabLeft();
      if (this.ended) return;
      if (!this.setsFramesAside) throw foreignFrame();
      await setForeignFramesAside(this.tab, () => Attachment.of(this.tab)?.needsFramesAside === true);
      this.frames.doubt();
      if (!(await this.connect())) continue;
      await within(childFramesMs, this.cdpSessionsStarted());
      this.frames.dropDoubted();
      if (this.started) await replayMissedLoad(this, loaderId);
      return;
    }
    throw foreignFrame("came back");
  }

  private get setsFramesAside(): boolean {
    return this.uses.values().some(({ setsFramesAside }) => setsFramesAside);
  }

  /** A frame that came back would cost the debugger, and with it the means to answer an open dialog. */
  private get needsFramesAside(): boolean {
    return this.setsFramesAside || this.dialog !== undefined || performance.now() < this.asideUntil;
  }

  private async startCdpSession(cdpSessionId: string | undefined): Promise<void> {
    const started = Promise.all([
      this.send("Page.enable", {}, cdpSessionId),
      this.readFrames(cdpSessionId),
      this.send("Runtime.enable", undefined, cdpSessionId),
      this.send("Target.setAutoAttach", childTargets, cdpSessionId),
    ]);
    cdpSessionStarted.emit(this, cdpSessionId);
    this.cdpSessionStarted.emit(cdpSessionId);
    await started;
  }

  private childAttached(
    { sessionId: cdpSessionId, targetInfo }: Protocol.Target.AttachedToTargetEvent,
    parentCdpSessionId: string | undefined,
  ): void {
    if (targetInfo.type === "worker") {
      this.workerCdpSessions.add(cdpSessionId);
      return;
    }
    this.childCdpSessions.add(cdpSessionId);
    if (targetInfo.url.startsWith("chrome-extension:")) return;
    // A frame's process can answer before its parent's, and its events could not be placed in the tree.
    const parentRead = this.frameReads.get(parentCdpSessionId);
    const start = (): Promise<void> => this.startCdpSession(cdpSessionId);
    this.track(parentRead ? parentRead.then(start, start) : start());
  }

  private readFrames(cdpSessionId: string | undefined): Promise<void> {
    const read: Promise<void> = this.send("Page.getFrameTree", undefined, cdpSessionId)
      .then(({ frameTree }) => this.frames.adopt(frameTree, cdpSessionId))
      .finally(() => this.frameReads.get(cdpSessionId) === read && this.frameReads.delete(cdpSessionId));
    this.frameReads.set(cdpSessionId, read);
    return read;
  }

  private track(discovery: Promise<void>): void {
    const starting = discovery.catch(() => {}).finally(() => this.startingCdpSessions.delete(starting));
    this.startingCdpSessions.add(starting);
  }
}

/** Routes the debugger's events to the attachments. */
export function watchDebugger(): void {
  chrome.debugger.onEvent.addListener(({ tabId, sessionId: cdpSessionId }, method, params) => {
    const attachment = tabId === undefined ? undefined : attachments.get(tabId);
    inTurn(() => attachment?.receive({ method, params, cdpSessionId } as DebuggerEvent));
  });

  chrome.debugger.onDetach.addListener(({ tabId }, reason) => {
    const attachment = tabId === undefined ? undefined : attachments.get(tabId);
    inTurn(() => {
      if (reason === "canceled_by_user") {
        attachment?.lost.emit();
        void cancelDebugging();
        attachment?.end(cancelledFailure());
      } else {
        attachment?.dropped();
      }
    });
  });
}
