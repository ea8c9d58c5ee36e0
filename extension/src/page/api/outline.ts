import type { Viewport } from "../../shared/catalogue.gen";
import { RecentMap } from "../../shared/recent";
import { labelOf } from "../aria";
import { frontLayers } from "../dialog";
import { containsDeep, parentOf } from "../dom";
import { frameIdOf } from "../frame-owners";
import { lostPlace } from "../outline/children";
import { type Described, isItem, type Line, Printer, partsOf } from "../outline/line";
import { foldRepeats, repeats } from "../outline/repeats";
import { Walker } from "../outline/walker";
import { elementOf, refOf } from "../refs";
import { selectedText } from "../selection";
import { editorReaderWanted } from "./editors";

const maxWalks = 32;
/** A folded line takes no room but still takes time, so a walk folds only this many. */
const maxRepeats = 2000;

export interface DocumentInfo {
  title: string;
  readyState: string;
  viewport: Viewport;
}

export function documentInfo(): DocumentInfo {
  const viewport = { width: innerWidth, height: innerHeight, scrollX, scrollY, dpr: devicePixelRatio };
  return { title: document.title.slice(0, 1000), readyState: document.readyState, viewport };
}

/** False for Chrome's error page, and for the blank that a frame holds until its address answers. */
export function hasLoaded(): boolean {
  if (location.protocol === "chrome-error:") return false;
  const awaited =
    location.href === "about:blank" && /^http/.test((frameElement as HTMLIFrameElement | null)?.src ?? "");
  return !awaited || Boolean(document.body?.hasChildNodes());
}

export interface OutlineOptions {
  rootRef?: string;
  interactive?: boolean;
  urls?: boolean;
  describe?: boolean;
}

/** Some lines of a frame's snapshot. If the last is a child frame's, that frame's content comes next. */
export interface OutlinePart {
  lines: string[];
  described: Described[];
  child?: { frameId?: string; depth: number };
  /** What lies over controls and may not be among the lines. */
  covers: string[];
  /** With the first part of a whole frame. */
  selection?: ReturnType<typeof selectedText>;
  done: boolean;
  info: DocumentInfo;
}

interface Walk {
  walker: Walker;
  options: OutlineOptions;
  modal?: Element;
  repeated: number;
}

const walks = new RecentMap<string, Walk>(maxWalks);

/** Begins a walk, unless a code editor's reader must be installed first. Asking beforehand would cost each frame a call. */
export function outlineUnlessEditor(
  walkId: string,
  length: number,
  options: OutlineOptions,
): OutlinePart | { readerEvent: string } {
  const readerEvent = editorReaderWanted();
  return readerEvent ? { readerEvent } : outline(walkId, length, options);
}

/** Reads about `length` characters more of a walk, which `options` begins. */
export function outline(walkId: string, length: number, options?: OutlineOptions): OutlinePart {
  const walk = options ? begin(options) : walks.get(walkId);
  if (!walk) throw lostPlace();
  if (!options) walk.walker.resume();
  walks.delete(walkId);
  const { walker, modal } = walk;
  const { rootRef, interactive } = walk.options;
  const root = rootRef ? elementOf(rootRef) : undefined;
  const printer = new Printer({ ...walk.options, whole: root }, modal);
  const lines: string[] = [];
  const folds = walk.repeated < maxRepeats;
  let child: OutlinePart["child"];
  for (let left = length; left > 0 && !child; ) {
    const line = walker.take();
    if (!line) break;
    for (const text of interactive ? controlsOf(line, printer) : [printer.line(line)]) {
      const free = repeats(lines.at(-1), text) && walk.repeated++ < maxRepeats;
      if (!free) left -= text.length + 1;
      lines.push(text);
    }
    const [first] = line.parts;
    if (first && isItem(first) && first.role === "iframe") {
      child = { frameId: frameIdOf(first.element), depth: interactive ? 1 : line.depth + 1 };
    }
  }
  const done = walker.peek() === undefined;
  if (!done) walks.set(walkId, walk);
  const covers = done ? [] : describeCovers(printer.covers, modal);
  return {
    lines: folds ? foldRepeats(lines) : lines,
    described: printer.described,
    child,
    covers,
    selection: options && !rootRef && !interactive ? selectedText() : undefined,
    done,
    info: documentInfo(),
  };
}

function begin(options: OutlineOptions): Walk {
  const layers = frontLayers();
  const root = options.rootRef ? elementOf(options.rootRef) : document.documentElement;
  // Pages put a dialog last, where the budget would cut it off.
  const first = options.rootRef ? [] : layers;
  const modal = layers.find((layer) => layer.matches(":modal"));
  return { walker: Walker.from(root, { first }), options, modal, repeated: 0 };
}

function controlsOf(line: Line, printer: Printer): string[] {
  return partsOf(line).flatMap((part) =>
    isItem(part) && part.actionable ? [printer.item({ ...part, nameLength: undefined })] : [],
  );
}

function describeCovers(covers: Map<Element, Element>, modal: Element | undefined): string[] {
  const outermost = new Set<Element>();
  for (const [hit, covered] of covers) {
    let cover = hit;
    for (let outer = parentOf(hit); outer && !containsDeep(outer, covered); outer = parentOf(outer)) cover = outer;
    if (cover !== modal) outermost.add(cover);
  }
  return [...outermost].slice(0, 3).map((cover) => `[${refOf(cover)}] ${labelOf(cover)}`);
}
