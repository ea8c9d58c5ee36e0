import type { Box } from "../../shared/geometry";
import { boxOf, isFixed, isInline, parentOf } from "../dom";
import { isItem, Printer, partsOf } from "../outline/line";
import { Walker } from "../outline/walker";
import { clipped } from "../sweep";

/** An element with a ref, in CSS pixels of its frame's viewport. */
export interface Label {
  ref: string;
  box: Box;
}

/** The controls within an area that nothing covers, with the refs that a snapshot gives them. */
export function labelsIn(area: Box | undefined, limit: number): Label[] {
  const within = area ?? { x: 0, y: 0, width: innerWidth, height: innerHeight };
  const shownPart = (element: Element): Box | undefined => {
    const inArea = clipped(boxOf(element), within);
    return inArea && unscrolledPart(element, inArea);
  };
  const walker = Walker.from(document.documentElement, {
    skipsRow: (row) => boxOf(row).height > 0 && !clipped(boxOf(row), within),
  });
  const printer = new Printer({ describe: true }, document.querySelector(":modal") ?? undefined);
  const labels: Label[] = [];
  for (let line = walker.take(); line && labels.length < limit; line = walker.take()) {
    for (const item of partsOf(line).filter(isItem)) {
      const box = item.actionable && item.role !== "iframe" && shownPart(item.element);
      if (!box || box.width < 2 || box.height < 2) continue;
      printer.item(item);
      const described = printer.described.at(-1);
      if (described && !described.states.covered) labels.push({ ref: described.ref, box });
    }
  }
  return labels.slice(0, limit);
}

/** What is left of a part of an element inside the boxes that scroll or clip it. */
function unscrolledPart(element: Element, part: Box): Box | undefined {
  const outer = clippingParent(element);
  if (!outer || outer === document.body || outer === document.documentElement) return part;
  const { overflowX, overflowY, display } = getComputedStyle(outer);
  const clips = overflowX !== "visible" && overflowY !== "visible" && !isInline(display);
  const left = clips ? clipped(part, boxOf(outer)) : part;
  return left && unscrolledPart(outer, left);
}

/** A positioned element is not clipped by what lies between it and its containing block. */
function clippingParent(element: Element): Element | null {
  if (isFixed(element) || element.matches(":modal, :popover-open")) return null;
  const escapes = element instanceof HTMLElement && getComputedStyle(element).position === "absolute";
  return escapes ? element.offsetParent : parentOf(element);
}
