import type { Protocol } from "devtools-protocol";
import type { DebuggerEvent } from "./cdp";

/** A frame of an attached tab. */
export interface FrameState {
  readonly id: string;
  parentId?: string;
  /** The CDP session of the process that renders it; absent for the tab's own. */
  cdpSessionId?: string;
  url: string;
  /** Changes with each new document. */
  loaderId?: string;
  /** Whether the document is Chrome's wrapper around its PDF viewer. */
  isPdf?: boolean;
  /** The context in which the page's own scripts run. */
  mainContext?: Protocol.Runtime.ExecutionContextDescription;
  /** The extension's isolated world, and whether the page script is in it. */
  world?: Protocol.Runtime.ExecutionContextDescription;
  scriptReady?: boolean;
  /** The parent's world that was told which element holds this frame. */
  linkedIn?: string;
}

/** The name of the world made through the debugger, in frames that admit no content script. */
export const debuggerWorld = "tabwire";
/** The name of the world that watches for the person's input. */
export const inputWorld = "tabwire-input";
export const ownWorlds = [debuggerWorld, inputWorld];

/** The frames of one tab across all its processes, kept current from debugger events. */
export class FrameTree {
  private readonly frames = new Map<string, FrameState>();
  /** Until Chrome has reported the main frame, a stand-in holds the tab's URL. */
  private mainId = "unreported";
  /** Whether the main frame waits for a new document. Chrome holds most debugger commands meanwhile. */
  navigating = false;
  /** Whether the main frame shows Chrome's error page, and the last error that a document met. */
  failed = false;
  loadError?: string;
  private leaving: FrameState[] = [];
  private doubted = new Set<string>();
  private traversesHistory = false;
  /**
   * Chrome reports the contexts of a page from the back-forward cache before the page itself. They wait here,
   * or a command cleared for the page that left could run in them.
   */
  private earlyContexts?: Protocol.Runtime.ExecutionContextDescription[];

  get main(): FrameState {
    return this.known(this.mainId);
  }

  /** Whether some frame is rendered by another process than the tab's. */
  get spansProcesses(): boolean {
    return this.frames.values().some(({ cdpSessionId }) => cdpSessionId !== undefined);
  }

  get(id: string): FrameState | undefined {
    return this.frames.get(id);
  }

  children(parent: FrameState): FrameState[] {
    return [...this.frames.values().filter((frame) => frame.parentId === parent.id)];
  }

  /** The outermost frame that a CDP session renders. */
  rootOf(cdpSessionId: string): FrameState | undefined {
    return this.frames.values().find((frame) => frame.cdpSessionId === cdpSessionId);
  }

  /** The frame whose isolated world has that id. */
  withWorld(cdpSessionId: string | undefined, contextId: number): FrameState | undefined {
    return this.frames.values().find((frame) => frame.cdpSessionId === cdpSessionId && frame.world?.id === contextId);
  }

  /** After a time without events: `dropDoubted` then forgets each frame that has not been reported again. */
  doubt(): void {
    this.doubted = new Set(this.frames.keys());
    this.earlyContexts = undefined;
    this.traversesHistory = false;
  }

  dropDoubted(): void {
    for (const id of this.doubted) if (id !== this.mainId) this.remove(id);
    this.doubted.clear();
  }

  /** Takes in the tree that a new CDP session reports. */
  adopt(tree: Protocol.Page.FrameTree, cdpSessionId: string | undefined): void {
    this.navigated(tree.frame, cdpSessionId);
    for (const child of tree.childFrames ?? []) this.adopt(child, cdpSessionId);
  }

  update({ method, params, cdpSessionId }: DebuggerEvent): void {
    switch (method) {
      case "Page.frameAttached":
        Object.assign(this.known(params.frameId), { parentId: params.parentFrameId, cdpSessionId });
        break;
      case "Page.frameStartedNavigating":
        if (params.frameId !== this.mainId || /sameDocument/i.test(params.navigationType)) break;
        this.navigating = true;
        this.traversesHistory = /history|restore/i.test(params.navigationType);
        this.loadError = undefined;
        this.leaving = this.children(this.main);
        break;
      case "Page.frameStoppedLoading":
        if (params.frameId === this.mainId) this.navigating = false;
        break;
      case "Page.frameNavigated":
        if (params.frame.id === this.mainId) this.navigating = false;
        if (params.type === "BackForwardCacheRestore") this.restored(params.frame);
        this.navigated(params.frame, cdpSessionId);
        if (params.frame.id === this.mainId) this.admitEarlyContexts();
        break;
      case "Page.domContentEventFired":
        // A javascript: URL replaces the document without a navigation.
        if (!cdpSessionId && this.earlyContexts) this.admitEarlyContexts();
        break;
      case "Network.loadingFailed":
        if (params.type === "Document" && !params.canceled && this.navigating) this.loadError = params.errorText;
        break;
      case "Page.navigatedWithinDocument":
        this.known(params.frameId).url = params.url;
        break;
      case "Page.frameDetached":
        // A swap moves the frame to another process, whose CDP session may already have reported it.
        if (params.reason === "remove") this.remove(params.frameId);
        break;
      case "Runtime.executionContextCreated":
        this.contextCreated(params.context, cdpSessionId);
        break;
      case "Runtime.executionContextDestroyed":
        this.forgetContexts((_, context) => context.uniqueId === params.executionContextUniqueId);
        break;
      case "Runtime.executionContextsCleared":
        this.forgetContexts((frame) => frame.cdpSessionId === cdpSessionId);
        if (!cdpSessionId && this.traversesHistory) this.earlyContexts = [];
        break;
      case "Target.detachedFromTarget":
        this.forgetContexts((frame) => frame.cdpSessionId === params.sessionId);
        break;
    }
  }

  private known(id: string): FrameState {
    const frame = this.frames.get(id) ?? { id, url: "about:blank" };
    this.frames.set(id, frame);
    return frame;
  }

  private navigated(reported: Protocol.Page.Frame, cdpSessionId?: string): void {
    const { id, parentId, url, urlFragment = "", unreachableUrl, loaderId } = reported;
    const frame = this.known(id);
    // A frame that navigated while the debugger was away reported no end of its contexts.
    if (this.doubted.delete(id) && frame.loaderId !== loaderId) this.forgetContexts((each) => each === frame);
    if (frame.loaderId !== undefined && frame.loaderId !== loaderId) {
      for (const child of this.children(frame)) this.remove(child.id);
    }
    Object.assign(frame, {
      parentId: parentId ?? frame.parentId,
      url: unreachableUrl || url + urlFragment || "about:blank",
      loaderId,
      isPdf: reported.mimeType === "application/pdf",
      cdpSessionId,
    });
    if (cdpSessionId === undefined && parentId === undefined) {
      this.mainId = id;
      this.failed = unreachableUrl !== undefined;
    }
  }

  /** The restored page's cross-site frames may have been reported already, and must stay. */
  private restored({ loaderId }: Protocol.Page.Frame): void {
    for (const child of this.leaving.splice(0)) this.remove(child.id);
    this.main.loaderId = loaderId;
  }

  private admitEarlyContexts(): void {
    const contexts = this.earlyContexts ?? [];
    this.earlyContexts = undefined;
    this.traversesHistory = false;
    for (const context of contexts) this.contextCreated(context);
  }

  private remove(id: string): void {
    const frame = this.frames.get(id);
    this.frames.delete(id);
    for (const child of frame ? this.children(frame) : []) this.remove(child.id);
  }

  private contextCreated(context: Protocol.Runtime.ExecutionContextDescription, cdpSessionId?: string): void {
    const { frameId, isDefault } = (context.auxData ?? {}) as { frameId?: string; isDefault?: boolean };
    if (!frameId) return;
    const frame = this.known(frameId);
    if (this.earlyContexts && frameId === this.mainId) {
      this.earlyContexts.push(context);
    } else if (isDefault) {
      Object.assign(frame, { mainContext: context, cdpSessionId });
    } else if (context.origin === location.origin || (context.name === debuggerWorld && !frame.world)) {
      Object.assign(frame, {
        world: context,
        scriptReady: frame.scriptReady && frame.world?.uniqueId === context.uniqueId,
      });
    }
  }

  private forgetContexts(
    gone: (frame: FrameState, context: Protocol.Runtime.ExecutionContextDescription) => boolean,
  ): void {
    for (const frame of this.frames.values()) {
      if (frame.mainContext && gone(frame, frame.mainContext)) frame.mainContext = undefined;
      if (frame.world && gone(frame, frame.world)) frame.world = undefined;
    }
  }
}
