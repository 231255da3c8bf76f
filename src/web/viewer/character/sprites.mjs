// Draws the frame that each layer shows, from a sheet or from an Aseprite file.
import { bytesOf } from "../bytes.mjs";
import { html } from "../dom.mjs";
import { readAsepriteFile } from "./aseprite.mjs";
/** @import { Art, ViewerData } from "../data.d.mts" */
/** @import { Stage } from "./stage.d.mts" */

/** `draw` paints it with its top left at 0, 0. @typedef {{ width: number, height: number, draw: (into: CanvasRenderingContext2D) => void }} Frame */

/** @param {Art} art @returns {Promise<Frame[]>} */
async function readSheet({ named = [], frames = [] }) {
  if (!named.length) return [];
  const image = await createImageBitmap(new Blob([bytesOf(named[0][1])]));
  // A trimmed frame is a part of its sprite.
  return frames.map(([x, y, w, h, left, top, width, height]) => ({
    width: width || w,
    height: height || h,
    draw: (into) => into.drawImage(image, x, y, w, h, left, top, w, h),
  }));
}

/** @param {Art} art */
async function readFrames(art) {
  try {
    return await (art.format === "sheet" ? readSheet(art) : art.bytes ? readAsepriteFile(bytesOf(art.bytes)) : []);
  } catch (error) {
    throw new Error(`cannot show '${art.name}': ${/** @type {Error} */ (error).message}`);
  }
}

/** @param {ViewerData} data @returns {Promise<Stage>} */
export async function openSprites({ art, clips }) {
  const files = await Promise.all(art.map(readFrames));
  const framesOf = new Map(clips.map(({ name, art: file = -1 }) => [name, files[file]]));
  const largest = (/** @type {"width" | "height"} */ side) =>
    files.flat().reduce((most, frame) => Math.max(most, frame[side]), 1);
  const room = { width: largest("width"), height: largest("height") };
  const canvas = html("canvas");
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  return {
    canvas,
    bones: [],
    draw({ pose, width, height }) {
      const fit = 0.9 * Math.min(width / room.width, height / room.height);
      const scale = Math.floor(fit) || fit;
      Object.assign(canvas, { width, height });
      context.imageSmoothingEnabled = scale < 1;
      // Sprites do not blend: a layer shows its heaviest clip that is not fading out.
      const current = pose.filter(({ outgoing }) => !outgoing);
      for (const { layer, clip, frame, weight } of current) {
        const shown = framesOf.get(clip)?.[frame];
        if (!shown || current.some((other) => other.layer === layer && other.weight > weight)) continue;
        context.setTransform(
          scale,
          0,
          0,
          scale,
          (width - shown.width * scale) >> 1,
          (height - shown.height * scale) >> 1,
        );
        shown.draw(context);
      }
    },
  };
}
