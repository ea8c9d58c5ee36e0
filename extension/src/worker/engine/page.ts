import { abortable, within } from "../../shared/async";
import type { OpenDialog } from "../../shared/catalogue.gen";
import { Failure } from "../../shared/failure";
import type { Attachment } from "./attachment";
import type { Method, Params, Reply } from "./cdp";
import { Frame } from "./frame";
import { foreignFrame, Interruption } from "./refusals";
import type { PageScope } from "./scope";
import type { TabState } from "./tabs";

/** A frame whose process hangs is left out rather than waited for. */
const frameStartMs = 1500;
/** These may rightly keep the page busy for long, and have deadlines of their own. */
const lengthy = /^(Runtime\.evaluate|Accessibility\.|Page\.(navigate|reload|print|capture))/;
const unrepeatable = /^(Runtime\.(evaluate|callFunctionOn)|Page\.(navigate|reload))/;
export const maxResends = 5;
const maxDialogText = 2000;

/** One command's view of an attached tab: only the frames that its caller may see, and only until it must stop. */
export class Page {
  /** Whether the page was loaded again for this command, because Chrome had discarded it. */
  woken = false;

  constructor(
    readonly attachment: Attachment,
    readonly scope: PageScope,
    /** What an action's result must warn of. */
    readonly notices = new Set<string>(),
  ) {}

  get signal(): AbortSignal {
    return this.scope.signal;
  }

  allows(url: string): boolean {
    return this.scope.allows(url);
  }

  /** The same view for cleaning up, which must go on after the command has been stopped. */
  unstoppable(): Page {
    return this.with({ signal: new AbortController().signal });
  }

  with(change: Partial<PageScope>): Page {
    const { scope } = this;
    const changed: PageScope = {
      signal: scope.signal,
      commandId: scope.commandId,
      bystander: scope.bystander,
      allows: (url) => scope.allows(url),
      onSecrets: (values) => scope.onSecrets(values),
      mask: (text) => scope.mask(text),
      ...change,
    };
    return new Page(this.attachment, changed, this.notices);
  }

  get tab(): TabState {
    return this.attachment.tab;
  }

  get main(): Frame {
    return new Frame(this, this.attachment.frames.main);
  }

  get url(): string {
    return this.attachment.frames.main.url;
  }

  /** A frame by its id, even one that the caller may not see. */
  frame(id: string): Frame | undefined {
    const state = this.attachment.frames.get(id);
    return state && new Frame(this, state);
  }

  /** The dialog that is open. The text of one from a frame that the caller may not see is withheld. */
  get dialog(): OpenDialog | undefined {
    const { dialog, ended } = this.attachment;
    if (!dialog || ended) return undefined;
    const { allowed } = this.frame(dialog.frameId) ?? this.main;
    const shown = (text = ""): string => (allowed ? text.slice(0, maxDialogText) : "");
    return {
      type: dialog.type,
      message: shown(dialog.message),
      defaultPrompt: shown(dialog.defaultPrompt) || undefined,
    };
  }

  /** The frames that the caller may see, each parent before its children. */
  async frames(): Promise<Frame[]> {
    await this.framesStarted();
    const descend = (frame: Frame): Frame[] => [
      frame,
      ...frame
        .children()
        .filter((child) => child.allowed)
        .flatMap(descend),
    ];
    return descend(this.main);
  }

  /** Gives cross-site frames that have just appeared a moment to report. */
  async framesStarted(): Promise<void> {
    await this.wait(within(frameStartMs, this.attachment.cdpSessionsStarted()));
  }

  /** Settles as `work` does, unless the command must stop, a dialog opens or the debugger leaves. */
  wait<T>(work: Promise<T>): Promise<T> {
    return abortable(this.attachment.unlessBlocked(work), this.signal).catch((error: unknown) => {
      throw this.withDialogText(error);
    });
  }

  /** Resolves to true once `holds` does, or to false after `ms`. It is tested again after each debugger event. */
  async until(holds: () => boolean, ms: number): Promise<boolean> {
    if (holds()) return true;
    const { promise: held, resolve } = Promise.withResolvers<true>();
    const stop = this.attachment.changed.on(() => holds() && resolve(true));
    return (await abortable(within(ms, held), this.signal).finally(stop)) ?? false;
  }

  /** Sends a debugger command. If Chrome drops the debugger meanwhile, it is sent again where that can do no harm. */
  async send<M extends Method>(method: M, params: Params<M>, cdpSessionId?: string): Promise<Reply<M>> {
    const { attachment } = this;
    const { loaderId } = attachment.frames.main;
    // A frame has another CDP session after a reconnection.
    const frame = cdpSessionId === undefined ? undefined : attachment.frames.rootOf(cdpSessionId);
    const reconnected = async (): Promise<void> => {
      await this.wait(attachment.unlessHung(Promise.resolve(attachment.reconnecting)));
      if (attachment.frames.main.loaderId !== loaderId)
        throw new Failure("page_changed", "The page changed while the command ran. Look at it again.");
    };
    if (attachment.reconnecting) await reconnected();
    for (let resends = 0; ; resends++) {
      try {
        return await this.sendOnce(method, params, frame?.cdpSessionId ?? cdpSessionId);
      } catch (error) {
        if (!(error instanceof Interruption)) throw error;
        if (resends === maxResends) throw foreignFrame("came back");
        await reconnected();
        // Input has no reply to lose, and the page's receipt will tell whether it arrived.
        if (error.delivered && method.startsWith("Input.")) return undefined as Reply<M>;
        if (error.delivered && unrepeatable.test(method)) throw error;
      }
    }
  }

  private sendOnce<M extends Method>(method: M, params: Params<M>, cdpSessionId?: string): Promise<Reply<M>> {
    this.signal.throwIfAborted();
    const blocker = this.attachment.blocker();
    if (blocker) throw this.withDialogText(blocker);
    const reply = this.attachment.send(method, params, cdpSessionId);
    return this.wait(lengthy.test(method) ? reply : this.attachment.unlessHung(reply));
  }

  async answerDialog(accept: boolean, promptText?: string): Promise<void> {
    const { attachment } = this;
    const answered = attachment.dialog;
    await attachment.send("Page.handleJavaScriptDialog", { accept, promptText });
    if (attachment.dialog === answered) attachment.dialog = undefined;
  }

  private withDialogText(error: unknown): unknown {
    const { dialog } = this;
    if (!dialog || !(error instanceof Failure) || error.code !== "dialog_open") return error;
    const advice = `A dialog (${dialog.type}) is open: ${JSON.stringify(dialog.message)}. Answer it with dialog accept or dialog dismiss.`;
    return new Failure("dialog_open", advice, { dialog });
  }
}
