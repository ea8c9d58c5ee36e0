import type { Point } from "../../../shared/geometry";
import type { Size } from "../../engine/tabs";

/** A `blank` part does not change in the direction of its copy, as a margin does not, and so may match by chance. */
export type Repetition = "none" | "blank" | "repeats";

export type Pixels = Pick<ImageData, "data" | "width" | "height">;

interface Tolerances {
  /** By how many pixels the tile's size may be off. */
  slack: number;
  /** By how much of 255 a copy's brightness may be off. */
  noise: number;
}

/** Whether an image is made of copies of a tile in its top left corner. */
export function repetitionIn(pixels: Pixels, tile: Size, { slack, noise }: Tolerances): Repetition {
  const along = (side: keyof Size, shiftOf: (size: number) => Point): Repetition[] => {
    if (pixels[side] <= tile[side] + slack) return [];
    const sizes = Array.from({ length: 2 * slack + 1 }, (_, index) => tile[side] - slack + index);
    const shift = sizes.map(shiftOf).find((each) => matches(pixels, each, noise, (x, y) => [x + each.x, y + each.y]));
    if (!shift) return ["none"];
    return [matches(pixels, shift, noise, (x, y) => (shift.x ? [0, y] : [x, 0])) ? "blank" : "repeats"];
  };
  const found = [...along("width", (x) => ({ x, y: 0 })), ...along("height", (y) => ({ x: 0, y }))];
  if (found.length === 0 || found.includes("none")) return "none";
  return found.includes("repeats") ? "repeats" : "blank";
}

/** Whether each pixel that has room for a copy at `shift` is as bright as its `counterpart`. */
function matches(
  { data, width, height }: Pixels,
  shift: Point,
  noise: number,
  counterpart: (x: number, y: number) => [number, number],
): boolean {
  // JPEG keeps brightness far better than colour.
  const brightness = (x: number, y: number): number => {
    const at = 4 * (y * width + x);
    return 0.3 * (data[at] ?? 0) + 0.59 * (data[at + 1] ?? 0) + 0.11 * (data[at + 2] ?? 0);
  };
  for (let y = 0; y < height - shift.y; y++) {
    for (let x = 0; x < width - shift.x; x++) {
      const [otherX, otherY] = counterpart(x, y);
      if (Math.abs(brightness(x, y) - brightness(otherX, otherY)) > noise) return false;
    }
  }
  return true;
}
