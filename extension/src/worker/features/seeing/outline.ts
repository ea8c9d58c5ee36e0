import type { OutlineOptions, OutlinePart } from "../../../page/api/outline";
import { survives } from "../../../shared/excerpt";
import { Failure } from "../../../shared/failure";
import { redacted } from "../../../shared/redacted";
import { installReader } from "../../engine/editors";
import type { Frame } from "../../engine/frame";
import type { Page } from "../../engine/page";
import { enterFrame, unlessGone, warn } from "./child-frames";
import { clickListeners } from "./listeners";
import { preciseOutline } from "./precise";
import type { Notes, Source } from "./reading";

/** The walk of one frame. */
interface FrameWalk {
  frameId: string;
  loaderId?: string;
  indent: string;
  done: boolean;
  /** Reads about `length` characters, stopping after a child frame's line. */
  read: ReadPart;
}

export type ReadPart = (frame: Frame, length: number) => Promise<OutlinePart>;

function pageOutline(options: OutlineOptions): ReadPart {
  const walkId = crypto.randomUUID();
  let tellListeners: Awaited<ReturnType<typeof clickListeners>> | undefined;
  return async (frame, length) => {
    const begun = tellListeners !== undefined;
    tellListeners ??= await clickListeners(frame, options.rootRef);
    await tellListeners(frame, length);
    if (begun) return frame.call("outline", walkId, length);
    const first = await frame.call("outlineUnlessEditor", walkId, length, options);
    if (!("readerEvent" in first)) return first;
    await installReader(frame, first.readerEvent);
    return frame.call("outline", walkId, length, options);
  };
}

/** A snapshot's text: each frame's walk, with a child frame's in its place. */
export class Outline implements Source {
  private readonly stack: FrameWalk[] = [];
  private separator = "";

  constructor(
    root: Frame,
    private readonly options: OutlineOptions,
    private readonly precise: boolean,
  ) {
    this.push(root, "", options);
  }

  get done(): boolean {
    return this.stack.every((walk) => walk.done);
  }

  async read(page: Page, length: number, notes: Notes): Promise<string> {
    while (this.stack.at(-1)?.done) this.stack.pop();
    const walk = this.stack.at(-1);
    if (!walk) return "";
    await page.framesStarted();
    const current = page.frame(walk.frameId);
    const frame = current?.allowed && current.state.loaderId === walk.loaderId ? current : undefined;
    await frame?.linkChildren();
    const outermost = walk === this.stack[0];
    const reading = frame && walk.read(frame, length);
    const part = await (outermost ? reading : reading?.catch(unlessGone));
    walk.done = part?.done ?? true;
    if (!part) {
      if (outermost) throw new Failure("stale_observation", "The frame has navigated. Start again without the cursor.");
      warn(notes.warnings, "unreadable");
      return "";
    }
    const { lines, described, child, covers, info } = part;
    if (walk.frameId === page.main.id) notes.info = info;
    for (const node of described) notes.nodes.set(node.ref, { ...node, frameId: walk.frameId });
    for (const cover of covers) warn(notes.warnings, { code: "covered", message: `Controls lie under ${cover}.` });
    if (child) {
      const entered = await enterFrame(page, child.frameId);
      if (typeof entered === "string") warn(notes.warnings, entered);
      else this.push(entered, walk.indent + "  ".repeat(child.depth), { ...this.options, rootRef: undefined });
      lines.push(`${lines.pop()} ${typeof entered === "string" ? entered : frameMark(entered)}`);
    }
    if (part.selection?.text.trim()) lines.unshift(selectionLine(page, part.selection));
    if (lines.length === 0) return "";
    const text = this.separator + walk.indent + lines.join(`\n${walk.indent}`);
    this.separator = "\n";
    return text;
  }

  private push({ id, state }: Frame, indent: string, options: OutlineOptions): void {
    const read = this.precise ? preciseOutline(options) : pageOutline(options);
    this.stack.push({ frameId: id, loaderId: state.loaderId, indent, done: false, read });
  }
}

/** A piece of a secret would not be recognised on the way out. */
function selectionLine(page: Page, selection: NonNullable<OutlinePart["selection"]>): string {
  const shown = survives(selection, (text) => page.scope.mask(text)) ? selection.text : redacted;
  return `selection ${JSON.stringify(shown.replace(/\s+/g, " ").trim() + (selection.cut ? "…" : ""))}`;
}

/** A frame of another origin says whose content it is. */
function frameMark(frame: Frame): string {
  const [own, outer] = [frame, frame.parent].map((each) => URL.parse(each?.siteUrl ?? "")?.origin);
  return `${own === outer ? "" : `origin=${JSON.stringify(own)} `}[frame=${frame.id}]`;
}
