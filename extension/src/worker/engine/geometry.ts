import type { Protocol } from "devtools-protocol";
import type { Box, Placement, Point } from "../../shared/geometry";
import type { Frame } from "./frame";

/** Where a frame's viewport lies in the tab's viewport. */
export async function placementOf(frame: Frame): Promise<Placement> {
  const { parent } = frame;
  if (!parent) return { x: 0, y: 0, scaleX: 1, scaleY: 1 };
  await parent.linkChildren();
  const [inner, outer] = await Promise.all([parent.call("framePlacement", frame.id), placementOf(parent)]);
  return { ...placePoint(outer, inner), scaleX: outer.scaleX * inner.scaleX, scaleY: outer.scaleY * inner.scaleY };
}

function placePoint(placement: Placement, { x, y }: Point): Point {
  return { x: placement.x + x * placement.scaleX, y: placement.y + y * placement.scaleY };
}

export function placeBox(placement: Placement, box: Box): Box {
  return { ...placePoint(placement, box), width: box.width * placement.scaleX, height: box.height * placement.scaleY };
}

/** The real screen's pixels to one of Chrome's own, whatever the page's zoom. */
export function screenScaleOf({ visualViewport, cssVisualViewport }: Protocol.Page.GetLayoutMetricsResponse): number {
  const { zoom = 1, clientWidth } = cssVisualViewport;
  return visualViewport.clientWidth / (clientWidth * zoom);
}
