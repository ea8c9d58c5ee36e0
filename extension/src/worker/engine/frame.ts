import type { Protocol } from "devtools-protocol";
import type { MaskedTexts, PageApi, PageCall, PageReply, TextsToMask } from "../../page/protocol";
import { within } from "../../shared/async";
import { Failure } from "../../shared/failure";
import type { Method, Params, Reply } from "./cdp";
import { debuggerWorld, type FrameState } from "./frames";
import { acknowledging } from "./heard";
import { maxResends, type Page } from "./page";
import { Interruption } from "./refusals";
import { callByScripting } from "./scripting";

const contentWorldMs = 2000;
const maxSearchRounds = 5;

type Request = Omit<PageCall, "nextRef" | "actionId">;

/** The bundler defines it, so that the worker and the page script are always of one version. */
declare function pageScript(): void;

/** One frame, as a command sees it. */
export class Frame {
  constructor(
    readonly page: Page,
    readonly state: FrameState,
  ) {}

  get id(): string {
    return this.state.id;
  }

  get parent(): Frame | undefined {
    const { parentId } = this.state;
    return parentId === undefined ? undefined : this.page.frame(parentId);
  }

  /** The address that policy judges: a document written by its parent counts as the parent. */
  get siteUrl(): string {
    const { url } = this.state;
    return /^(about|data):/.test(url) ? (this.parent?.siteUrl ?? url) : url.replace(/^blob:/, "");
  }

  get allowed(): boolean {
    return this.page.allows(this.siteUrl);
  }

  /** All child frames, those that the caller may not see included. */
  children(): Frame[] {
    return this.page.attachment.frames.children(this.state).map((child) => new Frame(this.page, child));
  }

  send<M extends Method>(method: M, params: Params<M>): Promise<Reply<M>> {
    return this.page.send(method, params, this.state.cdpSessionId);
  }

  /** Calls a function of page/api/ in this frame. Arguments and result cross as JSON. */
  async call<Name extends keyof PageApi>(
    name: Name,
    ...args: Parameters<PageApi[Name]>
  ): Promise<Awaited<ReturnType<PageApi[Name]>>> {
    let reply = await this.exchange({ name, args });
    for (let rounds = 0; reply.toMask; rounds++) {
      if (rounds === maxSearchRounds)
        throw new Failure("page_changed", "The page kept changing while it was searched. Try again.");
      reply = await this.exchange({ name, args, masked: this.masked(reply.toMask) });
    }
    if (reply.failure) throw new Failure(reply.failure.code, reply.failure.message, reply.failure.details);
    return reply.value as Awaited<ReturnType<PageApi[Name]>>;
  }

  /** The frame gets back only its own texts, less their secrets. */
  private masked({ searchId, texts }: TextsToMask): MaskedTexts {
    const changed: MaskedTexts["changed"] = {};
    for (const [index, text] of texts.entries()) {
      const masked = this.page.scope.mask(text);
      if (masked !== text) changed[index] = masked;
    }
    return { searchId, changed };
  }

  private async exchange(request: Request): Promise<PageReply> {
    const { attachment, scope, tab } = this.page;
    const { bystander } = scope;
    const commandId = bystander ? undefined : scope.commandId;
    const reply = await acknowledging(this.state, tab.nextRef, (acknowledgement) => {
      const call = { ...request, ...acknowledgement, commandId, bystander };
      return attachment.scripted ? this.callByScripting(call) : this.callByDebugger(call);
    });
    if (reply.secrets) scope.onSecrets(reply.secrets.values);
    for (const notice of reply.notices) this.page.notices.add(notice);
    await tab.usedRefsBelow(reply.nextRef);
    return reply;
  }

  /** A call whose reply was lost with the debugger is made again. Its id keeps the page from running it twice. */
  private async callByDebugger(request: Request): Promise<string> {
    const actionId = this.page.attachment.acting && !request.bystander ? crypto.randomUUID() : undefined;
    for (let resends = 0; ; resends++) {
      try {
        // With the script in place nothing is awaited, so the call goes out before whatever the caller sends next.
        const { uniqueId } = (this.state.scriptReady && this.state.world) || (await this.world());
        this.requireAllowed();
        const call: PageCall = { ...request, nextRef: this.page.tab.nextRef, actionId };
        const { result, exceptionDetails } = await this.send("Runtime.callFunctionOn", {
          functionDeclaration: "call => tabwire.answer(call)",
          arguments: [{ value: JSON.stringify(call) }],
          uniqueContextId: uniqueId,
          awaitPromise: true,
        });
        if (exceptionDetails)
          throw new Failure("internal_error", exceptionDetails.exception?.description ?? exceptionDetails.text);
        return result.value;
      } catch (error) {
        if (!(error instanceof Interruption) || resends === maxResends) throw error;
      }
    }
  }

  private async callByScripting(request: Request): Promise<string> {
    const { tab } = this.page;
    this.requireAllowed();
    const target = { tabId: tab.chromeId, documentIds: [this.state.loaderId ?? ""] };
    const [reply] = await this.page.wait(callByScripting(target, { ...request, nextRef: tab.nextRef }).catch(() => []));
    if (!reply) throw new Failure("page_changed", "The frame changed while the command ran. Look at the page again.");
    return reply;
  }

  private requireAllowed(): void {
    if (!this.allowed) throw new Failure("forbidden", "The page has gone to a site that this caller may not use.");
  }

  /** Tells this frame's page script which element holds each child frame. One that goes away meanwhile stays unlinked. */
  async linkChildren(): Promise<void> {
    const { scripted } = this.page.attachment;
    const children = this.children().filter(
      ({ state }) => scripted || !state.linkedIn || state.linkedIn !== this.state.world?.uniqueId,
    );
    const linkByPlace = async (child: Frame): Promise<void> =>
      this.call("linkFrameAt", child.id, child.allowed ? await child.call("indexInParent") : -1, child.state.url);
    const linking = scripted ? children.map(linkByPlace) : [this.linkByOwner(children)];
    await this.page.wait(Promise.allSettled(linking));
  }

  private async linkByOwner(children: Frame[]): Promise<void> {
    if (children.length === 0) return;
    const { id: executionContextId, uniqueId } = await this.world();
    const objectGroup = crypto.randomUUID();
    const findOwner = async ({ id, state }: Frame): Promise<{ state: FrameState; objectId?: string }> => {
      const { backendNodeId } = await this.send("DOM.getFrameOwner", { frameId: id });
      const { object } = await this.send("DOM.resolveNode", { backendNodeId, executionContextId, objectGroup });
      return { state, objectId: object.objectId };
    };
    const found = await Promise.allSettled(children.map(findOwner));
    const owners = found.flatMap((owner) => (owner.status === "fulfilled" && owner.value.objectId ? owner.value : []));
    await Promise.all([
      this.send("Runtime.callFunctionOn", {
        functionDeclaration: "(ids, ...owners) => owners.forEach((owner, at) => tabwire.linkFrame(owner, ids[at]))",
        arguments: [{ value: owners.map(({ state }) => state.id) }, ...owners.map(({ objectId }) => ({ objectId }))],
        uniqueContextId: uniqueId,
      }),
      this.send("Runtime.releaseObjectGroup", { objectGroup }),
    ]);
    for (const { state } of owners) state.linkedIn = uniqueId;
  }

  /** The extension's isolated world in this frame, with the page script in it. */
  async world(): Promise<Protocol.Runtime.ExecutionContextDescription> {
    const { state } = this;
    if (!state.world) await this.page.wait(this.page.attachment.unlessHung(this.createWorld()));
    const { world } = state;
    if (!world) throw new Failure("page_changed", "The frame changed while the command ran. Look at the page again.");
    if (!state.scriptReady) {
      await this.page.attachment.unlessHung(this.inject(world));
      if (state.world === world) state.scriptReady = true;
    }
    return world;
  }

  /** chrome.scripting carries the script twice as fast, but cannot name a child frame, and may meet the next document. */
  private async inject({ name, uniqueId }: Protocol.Runtime.ExecutionContextDescription): Promise<void> {
    const evaluate = async (expression: string): Promise<unknown> =>
      (await this.send("Runtime.evaluate", { expression, uniqueContextId: uniqueId })).result.value;
    if (this.state.parentId === undefined && name !== debuggerWorld) {
      await this.page.wait(within(contentWorldMs, this.runContentScript(pageScript)));
      if (await evaluate(`Object.hasOwn(globalThis, "tabwire")`)) return;
    }
    await evaluate(`(${pageScript})()`);
  }

  /** For a child frame this runs in all frames. Never rejects. */
  private runContentScript(func: () => void): Promise<unknown> {
    const target = { tabId: this.page.tab.chromeId, allFrames: this.state.parentId !== undefined };
    return chrome.scripting.executeScript({ target, injectImmediately: true, func }).catch(() => {});
  }

  /** Only a content script's world can enter closed shadow roots, so an empty one is run to create it. */
  private async createWorld(): Promise<void> {
    const { loaderId } = this.state;
    const { promise: created, resolve } = Promise.withResolvers<void>();
    const stop = this.page.attachment.events.on(() => this.state.world && resolve());
    const injected = this.runContentScript(() => {});
    await this.page.wait(within(contentWorldMs, Promise.race([created, injected]))).finally(stop);
    // The script may have gone to the document before. A second world in this one would split its refs.
    if (!this.state.world && this.state.loaderId !== loaderId) return this.createWorld();
    // Events that were under way arrive before this reply, so a late content world still wins.
    if (!this.state.world) await this.send("Page.createIsolatedWorld", { frameId: this.id, worldName: debuggerWorld });
  }
}
