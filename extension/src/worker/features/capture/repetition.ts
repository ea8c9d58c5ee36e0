import type { Point } from "../../../shared/geometry";
import type { Size } from "../../engine/tabs";

/** A `blank` part does not change in the direction of its copy, as a margin does not, and so may match by chance. */
export type Repetition = "none" | "blank" | "repeats";

type Pixels = Pick<ImageData, "data" | "width" | "height">;

interface Tolerances {
  /** By how many pixels the tile's size may be off. */
  slack: number;
  /** By how much of 255 a copy's brightness may be off. */
  noise: number;
}

/** A page is told from a copy by far fewer than all of its columns. */
const stride = 7;

/** One value for each pixel, row by row. */
interface Grey extends Size {
  values: Uint8Array;
}

/** Whether an image is made of copies of a tile in its top left corner. */
export function repetitionIn(pixels: Pixels, tile: Size, { slack, noise }: Tolerances): Repetition {
  const grey = greyOf(pixels);
  const along = (side: keyof Size, shiftOf: (size: number) => Point): Repetition[] => {
    if (!exceeds(grey, tile, side)) return [];
    const shift = Array.from({ length: 2 * slack + 1 }, (_, index) => tile[side] - slack + index)
      .filter((size) => size > 0 && size < grey[side])
      .map(shiftOf)
      .find((each) => matches(grey, each, noise, (x, y) => (y + each.y) * grey.width + x + each.x));
    if (!shift) return ["none"];
    return [matches(grey, shift, noise, (x, y) => (shift.x ? y * grey.width : x)) ? "blank" : "repeats"];
  };
  const found = [...along("width", (x) => ({ x, y: 0 })), ...along("height", (y) => ({ x: 0, y }))];
  if (found.length === 0 || found.includes("none")) return "none";
  return found.includes("repeats") ? "repeats" : "blank";
}

/** Whether one is larger by more than rounding explains. */
export function exceeds(image: Size, tile: Size, side: keyof Size): boolean {
  return image[side] > tile[side] + 2;
}

/** JPEG keeps brightness far better than colour. */
function greyOf({ data, width, height }: Pixels): Grey {
  const channel = (at: number): number => data[at] ?? 0;
  const values = new Uint8Array(width * height);
  for (let at = 0; at < values.length; at++)
    values[at] = Math.round(0.3 * channel(4 * at) + 0.59 * channel(4 * at + 1) + 0.11 * channel(4 * at + 2));
  return { values, width, height };
}

/** Whether each pixel that has room for a copy at `shift` is as bright as its `counterpart`. */
function matches(
  { values, width, height }: Grey,
  shift: Point,
  noise: number,
  counterpart: (x: number, y: number) => number,
): boolean {
  for (let y = 0; y < height - shift.y; y++) {
    for (let x = 0; x < width - shift.x; x += stride) {
      if (Math.abs((values[y * width + x] ?? 0) - (values[counterpart(x, y)] ?? 0)) > noise) return false;
    }
  }
  return true;
}
