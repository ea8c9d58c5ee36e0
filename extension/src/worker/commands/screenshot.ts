import type { Protocol } from "devtools-protocol";
import type { Label } from "../../page/api/labels";
import type { Commands, ScreenshotArgs } from "../../shared/catalogue.gen";
import { Failure } from "../../shared/failure";
import type { Box } from "../../shared/geometry";
import { debuggingBarShown } from "../engine/debugging-bar";
import { placeBox, placementOf, screenScaleOf } from "../engine/geometry";
import { imageBox, rememberShot } from "../engine/shots";
import { locate, targetOf } from "../engine/target";
import { concealing } from "../features/capture/conceal";
import { type Framing, frameShot, overlap, viewportOffset } from "../features/capture/framing";
import { Picture } from "../features/capture/image";
import { labelsWithin } from "../features/capture/labels";
import { keepingLayout } from "../features/capture/layout";
import { withLazyContent } from "../features/capture/lazy-content";
import { capturePixels } from "../features/capture/pixels";
import { type Captured, withRetakes } from "../features/capture/retakes";
import type { Handlers, TabContext } from "../features/handler";

/** Models refuse an image with a side of 2,000 px, or of 5 MB in base64. */
const modelSide = 2000;
const modelBytes = 3_500_000;

export const handlers = {
  async screenshot(args, context) {
    const { page } = context;
    await debuggingBarShown(page);
    const { clip, screenshotId, fullPage, tile } = args;
    const target = targetOf(args);
    if ([target, clip, fullPage || tile].filter(Boolean).length > 1) {
      throw new Failure("invalid_request", "Picture one thing: an element, a region or the whole page.");
    }
    if (screenshotId && !clip) throw new Failure("invalid_request", "screenshotId needs a region to enlarge.");
    if (fullPage || tile)
      return withLazyContent(page.main, undefined, (lacks) => picture(args, context, undefined, lacks));
    if (!target)
      return picture(args, context, clip && screenshotId ? await imageBox(page.tab, screenshotId, clip) : clip);
    const { frame, ref, label, visible } = await locate(page, target);
    if (!visible)
      throw new Failure("element_not_visible", `[${ref}] ${label} is hidden, so there is nothing to picture.`);
    return withLazyContent(frame, ref, async (lacks) => {
      const box = await frame.call("boxForPicture", ref);
      return picture(args, context, placeBox(await placementOf(frame), box), lacks);
    });
  },
} satisfies Partial<Handlers>;

const strategies = { viewport: "viewport", part: "clip", page: "fullPageClip" } as const;

/** `part` is the element or region asked for, in CSS pixels of the viewport. `lacks` says what will be missing. */
async function picture(
  args: ScreenshotArgs,
  context: TabContext,
  part?: Box,
  lacks?: string,
): Promise<Commands["screenshot"]["result"]> {
  const { page, caller } = context;
  const measured = Promise.all([page.main.call("picturedViewport"), page.send("Page.getLayoutMetrics", undefined)]);
  const [[viewport, metrics], { raw, warning, framing, boxes }] = await Promise.all([
    measured,
    concealing(context, async (boxes) => {
      const [viewport, metrics] = await measured;
      const framing = frameShot(args, part, viewport, metrics);
      const view = metrics.cssVisualViewport;
      const asked = request(args, framing, viewport.dpr, metrics);
      const once = async (): Promise<Picture> => new Picture(await capturePixels(page, asked), args.format ?? "png");
      const capture = (): Promise<Captured> => withRetakes(page, screenScaleOf(metrics), once);
      const { raw, warning } = await (framing.beyondViewport
        ? keepingLayout(page, viewport, view, capture)
        : capture());
      // Without a clip the image shows the viewport as it was at that moment, to the fraction of a pixel.
      if (!asked.clip)
        framing.box = { x: 0, y: 0, width: raw.width / framing.density, height: raw.height / framing.density };
      return { raw, warning, framing, boxes };
    }),
  ]);

  const { box, shows, tiles } = framing;
  const view = metrics.cssVisualViewport;
  const [perX, perY] = [raw.width / box.width, raw.height / box.height];
  const inImage = ({ x, y, width, height }: Box): Box => ({
    x: (x - box.x) * perX,
    y: (y - box.y) * perY,
    width: width * perX,
    height: height * perY,
  });
  const shifted = (part: Box, sign: number): Box => ({
    ...part,
    x: part.x + sign * view.offsetX,
    y: part.y + sign * view.offsetY,
  });
  const masks = boxes
    .map((mask) => overlap(shifted(mask, -1), box))
    .filter(({ width, height }) => width > 0 && height > 0)
    .map(inImage);
  const controls = args.labels ? await labelsWithin(page, shifted(box, 1)) : [];
  const labels = controls.map((label) => ({ ...label, box: inImage(shifted(label.box, -1)) }));
  const { data, format, width, height, bytes } = await finish(raw, masks, labels, args);
  const imageToViewport = { scaleX: box.width / width, scaleY: box.height / height, offsetX: box.x, offsetY: box.y };
  const { loaderId } = page.main.state;
  const record = { width, height, imageToViewport, shows, loaderId, view, callerKey: caller.key };
  return {
    data,
    format,
    width,
    height,
    bytes,
    screenshotId: rememberShot(page.tab, record),
    tabId: page.tab.id,
    url: page.url,
    fullPage: shows === "page" && args.tile === undefined,
    strategy: strategies[shows],
    viewport,
    imageToViewport,
    tiles,
    labelled: labels.length || undefined,
    masked: masks.length || undefined,
    warning: [framing.warning, lacks, warning].filter(Boolean).join(" ") || undefined,
  };
}

function request(
  { format = "png", quality }: ScreenshotArgs,
  { box, density, shows, beyondViewport }: Framing,
  dpr: number,
  metrics: Protocol.Page.GetLayoutMetricsResponse,
): Protocol.Page.CaptureScreenshotRequest {
  const { zoom = 1, scale } = metrics.cssVisualViewport;
  const offset = viewportOffset(metrics);
  const encoding = { format, quality: format === "jpeg" ? quality : undefined, optimizeForSpeed: true };
  // A clip makes Chrome resize the tab's surface for a moment, so the plain case goes without.
  if (shows === "viewport" && density === dpr * scale) return encoding;
  // Chrome takes a clip in the document's pixels after page zoom, and multiplies by the screen's ratio itself.
  const clip = {
    x: (box.x + offset.x) * zoom,
    y: (box.y + offset.y) * zoom,
    width: box.width * zoom,
    height: box.height * zoom,
    scale: density / dpr,
  };
  return { ...encoding, clip, captureBeyondViewport: beyondViewport };
}

/** Redraws the image only if something must be painted over or it breaks a limit. */
async function finish(
  raw: Picture,
  masks: Box[],
  labels: Label[],
  { format: asked, quality, maxSide }: ScreenshotArgs,
): Promise<Picture> {
  let scale = Math.min(1, maxSide / Math.max(raw.width, raw.height));
  let picture =
    masks.length + labels.length > 0 || scale < 1 ? await raw.redrawn(masks, scale, raw.format, quality, labels) : raw;
  while (maxSide < modelSide && picture.bytes > modelBytes) {
    const format = asked ?? "jpeg";
    if (format === picture.format) scale *= 0.95 * Math.sqrt(modelBytes / picture.bytes);
    picture = await raw.redrawn(masks, scale, format, quality, labels);
  }
  return picture;
}
