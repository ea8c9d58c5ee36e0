// For a picture larger than its window Chrome enlarges the tab's surface. Whenever it lays out its own bars, as just
// after a page has loaded, the surface shrinks back, and Chrome fills the picture with copies of what still fits.
// It reports none of this, so only the picture can tell.

import { pause } from "../../../shared/async";
import type { Page } from "../../engine/page";
import type { Picture } from "./image";
import { exceeds, type Repetition, repetitionIn } from "./repetition";

const pausesMs = [150, 300, 600];
/** While a bar slides in, the tab's size may be off by this much. */
const barPx = 60;
const noise = { png: 0, jpeg: 64 };
const stillRepeats = "The picture repeats itself at the window's size. If the page does not, take it again.";

export interface Captured {
  raw: Picture;
  warning?: string;
}

/** Takes a picture again for as long as it looks like copies of one part. */
export async function withRetakes(page: Page, screenScale: number, capture: () => Promise<Picture>): Promise<Captured> {
  for (let tries = 0; ; tries++) {
    const [raw, info] = await Promise.all([capture(), page.tab.info()]);
    const found = await repetitionOfTab(raw, info, screenScale);
    if (found === "none" || (found === "blank" && tries > 0)) return { raw };
    const pauseMs = pausesMs[tries];
    if (pauseMs === undefined) return { raw, warning: stillRepeats };
    await pause(pauseMs, page.signal);
  }
}

async function repetitionOfTab(picture: Picture, info: chrome.tabs.Tab, screenScale: number): Promise<Repetition> {
  if (!info.active || !info.width || !info.height) return "none";
  const tile = { width: Math.round(info.width * screenScale), height: Math.round(info.height * screenScale) };
  if (!exceeds(picture, tile, "width") && !exceeds(picture, tile, "height")) return "none";
  const pixels = await picture.corner({ width: 2 * tile.width, height: 2 * tile.height });
  return repetitionIn(pixels, tile, { slack: Math.ceil(barPx * screenScale), noise: noise[picture.format] });
}
