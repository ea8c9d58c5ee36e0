import type { Box } from "../../../shared/geometry";

/** How far a tag reaches over its control's edge, and the gap that keeps two tags from reading as one. */
const inset = 3;
const gap = 1;

interface Wanted {
  box: Box;
  width: number;
  height: number;
}

type Size = Pick<Box, "width" | "height">;

/**
 * Where each control's tag goes. One that is partly hidden would read as another ref, and one that lies on a neighbour
 * as the neighbour's, so a tag without room is left out.
 */
export function placeTags(wanted: Wanted[], picture: Size): (Box | undefined)[] {
  const placed = new Map<Wanted, Box>();
  // A list shares its corner with its first item, which has the better claim.
  for (const each of wanted.toSorted((a, b) => area(a.box) - area(b.box))) {
    const others = wanted.map(({ box }) => box).filter((box) => !holds(box, each.box));
    const isFree = (place: Box): boolean =>
      !others.some((other) => touch(tellingPart(place, each.box), other)) &&
      !placed.values().some((tag) => touch(place, tag, gap));
    const tag = placesFor(each, picture).find(isFree);
    if (tag) placed.set(each, tag);
  }
  return wanted.map((each) => placed.get(each));
}

/** In the order that hides the least of the control: a wide one usually has room on its right. */
function placesFor({ box, width, height }: Wanted, picture: Size): Box[] {
  const at = (x: number, y: number): Box => ({
    x: Math.max(0, Math.min(x, picture.width - width)),
    y: Math.max(0, Math.min(y, picture.height - height)),
    width,
    height,
  });
  const right = Math.max(box.x, box.x + box.width - width);
  const above = [at(box.x, box.y - height + inset), at(right, box.y - height + inset)];
  const inside = [at(right, box.y + gap), at(box.x, box.y + gap)];
  const below = at(box.x, box.y + box.height - inset);
  return box.width >= 2 * width ? [...above, ...inside, below] : [...above, below, ...inside];
}

/** The part of a tag that says whose it is. Its ends may reach over the neighbours of a narrow control. */
function tellingPart(tag: Box, control: Box): Box {
  const middle = Math.min(tag.x + tag.width / 2, control.x + control.width / 2);
  return { x: middle, y: tag.y, width: 0, height: tag.height };
}

function area({ width, height }: Box): number {
  return width * height;
}

function holds(outer: Box, inner: Box): boolean {
  const spans = (start: "x" | "y", size: keyof Size): boolean =>
    outer[start] <= inner[start] + gap && outer[start] + outer[size] + gap >= inner[start] + inner[size];
  return spans("x", "width") && spans("y", "height");
}

function touch(a: Box, b: Box, margin = 0): boolean {
  const apart = (p: Box, q: Box): boolean => p.x + p.width + margin <= q.x || p.y + p.height + margin <= q.y;
  return !apart(a, b) && !apart(b, a);
}
