import type { Label } from "../../../page/api/labels";
import { Failure } from "../../../shared/failure";
import type { Box } from "../../../shared/geometry";
import type { Size } from "../../engine/tabs";
import { drawLabels } from "./labels";

type Format = "png" | "jpeg";

/** The colour of what is painted over: plainly no part of a page. */
const maskColour = "#ff00ff";

/** An encoded image. It stays in base64, as Chrome gave it, unless it must be redrawn. */
export class Picture {
  readonly width: number;
  readonly height: number;

  constructor(
    readonly data: string,
    readonly format: Format,
  ) {
    [this.width, this.height] = sizeOf(new DataView(Uint8Array.fromBase64(data.slice(0, 65_536)).buffer), format);
  }

  get bytes(): number {
    return (this.data.length / 4) * 3 - (this.data.slice(-2).split("=").length - 1);
  }

  /** The pixels at the top left, up to that size. */
  async corner({ width, height }: Size): Promise<ImageData> {
    const bitmap = await this.decoded();
    const pen = newPen(Math.min(width, this.width), Math.min(height, this.height));
    pen.drawImage(bitmap, 0, 0);
    bitmap.close();
    return pen.getImageData(0, 0, pen.canvas.width, pen.canvas.height);
  }

  /** Paints over boxes, which are in this image's pixels, and scales the whole. */
  async redrawn(boxes: Box[], scale: number, format: Format, quality: number, labels: Label[] = []): Promise<Picture> {
    const bitmap = await this.decoded();
    const size = (side: number): number => Math.max(1, Math.floor(side * scale));
    const pen = newPen(size(this.width), size(this.height));
    const { canvas } = pen;
    pen.imageSmoothingQuality = "high";
    pen.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
    bitmap.close();
    pen.fillStyle = maskColour;
    for (const { x, y, width, height } of boxes) {
      const [left, top] = [Math.floor(x * scale), Math.floor(y * scale)];
      pen.fillRect(left, top, Math.ceil((x + width) * scale) - left, Math.ceil((y + height) * scale) - top);
    }
    drawLabels(pen, labels, scale);
    const blob = await canvas.convertToBlob({ type: `image/${format}`, quality: quality / 100 });
    return new Picture(new Uint8Array(await blob.arrayBuffer()).toBase64(), format);
  }

  private decoded(): Promise<ImageBitmap> {
    return createImageBitmap(new Blob([Uint8Array.fromBase64(this.data)]));
  }
}

function newPen(width: number, height: number): OffscreenCanvasRenderingContext2D {
  const pen = new OffscreenCanvas(width, height).getContext("2d", { alpha: false, willReadFrequently: true });
  if (!pen) throw new Failure("screenshot_too_large", "Chrome has no memory for this image. Lower maxSide.");
  return pen;
}

/** Reads the size from a PNG's first chunk or a JPEG's start-of-frame segment. */
function sizeOf(header: DataView, format: Format): [number, number] {
  if (format === "png") return [header.getUint32(16), header.getUint32(20)];
  let offset = 2;
  while (![0xffc0, 0xffc1, 0xffc2].includes(header.getUint16(offset))) offset += 2 + header.getUint16(offset + 2);
  return [header.getUint16(offset + 7), header.getUint16(offset + 5)];
}
