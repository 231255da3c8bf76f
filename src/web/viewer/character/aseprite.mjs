// Reads the pictures in Aseprite's own format: visible layers, with their opacity and blend modes, but no tilemaps.
/** @import { Frame } from "./sprites.mjs" */

/** @typedef {{ isShown: boolean, isBackground: boolean, level: number, opacity: number, mode: number }} Layer */
/** @typedef {{ layer: number, order: number, x: number, y: number, opacity: number, image?: ImageBitmap }} Cel */

const HEADER_SIZE = 128;
const FRAME_HEADER_SIZE = 16;
const CHUNK_HEADER_SIZE = 6;
const CHUNKS = { oldPalette: 0x0004, layer: 0x2004, cel: 0x2005, palette: 0x2019 };
const CELS = { raw: 0, linked: 1, compressed: 2 };
const LAYER_FLAGS = { visible: 1, background: 8, reference: 64 };
const BLEND_MODES = /** @type {GlobalCompositeOperation[]} */ (
  (
    "source-over multiply screen overlay darken lighten color-dodge color-burn hard-light soft-light difference " +
    "exclusion hue saturation color luminosity lighter"
  ).split(" ")
);

class AsepriteFile {
  /** @type {Layer[]} */
  layers = [];
  /** By frame. @type {Cel[][]} */
  cels = [];
  /** @type {number[][]} */
  #palette = [];
  #bytes;
  #view;

  /** @param {Uint8Array<ArrayBuffer>} bytes */
  constructor(bytes) {
    this.#bytes = bytes;
    this.#view = new DataView(bytes.buffer);
  }

  word = (/** @type {number} */ at) => this.#view.getUint16(at, true);
  #short = (/** @type {number} */ at) => this.#view.getInt16(at, true);
  #long = (/** @type {number} */ at) => this.#view.getUint32(at, true);

  /** @param {number} at */
  #readLayer(at) {
    const [flags, level] = [this.word(at), this.word(at + 4)];
    const group = this.layers.filter((above) => above.level < level).at(-1);
    const isShown = !!(flags & LAYER_FLAGS.visible) && !(flags & LAYER_FLAGS.reference) && (group?.isShown ?? true);
    const opacity = this.#long(14) & 1 ? this.#bytes[at + 12] / 255 : 1;
    this.layers.push({
      isShown,
      isBackground: !!(flags & LAYER_FLAGS.background),
      level,
      opacity,
      mode: this.word(at + 10),
    });
  }

  /** @param {number} at */
  #readPalette(at) {
    for (let index = this.#long(at + 4), entry = at + 20; index <= Math.min(this.#long(at + 8), 255); index++) {
      this.#palette[index] = [...this.#bytes.subarray(entry + 2, entry + 6)];
      entry += this.word(entry) & 1 ? 8 + this.word(entry + 6) : 6;
    }
  }

  /** @param {number} at */
  #readOldPalette(at) {
    for (let packets = this.word(at), index = 0, entry = at + 2; packets > 0; packets--) {
      index += this.#bytes[entry++];
      for (let count = this.#bytes[entry++] || 256; count > 0; count--, entry += 3)
        this.#palette[index++] ??= [...this.#bytes.subarray(entry, entry + 3), 255];
    }
  }

  /** @param {Uint8Array} pixels @param {number} width @param {number} height @param {Layer} layer */
  #toImage(pixels, width, height, { isBackground }) {
    const [depth, clear] = [this.word(12), isBackground ? -1 : this.#bytes[28]];
    const image = new ImageData(width, height);
    if (depth === 32) image.data.set(pixels.subarray(0, image.data.length));
    for (let i = 0; depth < 32 && i < width * height; i++) {
      const grey = pixels[2 * i];
      if (depth === 16) image.data.set([grey, grey, grey, pixels[2 * i + 1]], 4 * i);
      else if (pixels[i] !== clear) image.data.set(this.#palette[pixels[i]] ?? [], 4 * i);
    }
    return createImageBitmap(image);
  }

  /** @param {number} at @param {number} end @returns {Promise<Cel>} */
  async #readCel(at, end) {
    const [layer, kind] = [this.word(at), this.word(at + 7)];
    const cel = {
      layer,
      order: layer + this.#short(at + 9),
      x: this.#short(at + 2),
      y: this.#short(at + 4),
      opacity: this.#bytes[at + 6] / 255,
    };
    if (kind === CELS.linked)
      return { ...cel, image: this.cels[this.word(at + 16)]?.find((other) => other.layer === layer)?.image };
    const [width, height] = [this.word(at + 16), this.word(at + 18)];
    if (kind > CELS.compressed || !this.layers[layer]?.isShown || !width || !height) return cel;
    const stored = new Blob([this.#bytes.subarray(at + 20, end)]).stream();
    const pixels = await new Response(
      kind === CELS.raw ? stored : stored.pipeThrough(new DecompressionStream("deflate")),
    ).arrayBuffer();
    return { ...cel, image: await this.#toImage(new Uint8Array(pixels), width, height, this.layers[layer]) };
  }

  // The compiler has checked that the frames and their chunks lie within the file.
  async read() {
    for (let frame = HEADER_SIZE; this.cels.length < this.word(6); frame += this.#long(frame)) {
      const cels = [];
      let chunk = frame + FRAME_HEADER_SIZE;
      for (let count = this.#long(frame + 12) || this.word(frame + 6); count > 0; count--, chunk += this.#long(chunk)) {
        const [kind, at] = [this.word(chunk + 4), chunk + CHUNK_HEADER_SIZE];
        if (kind === CHUNKS.layer) this.#readLayer(at);
        if (kind === CHUNKS.palette) this.#readPalette(at);
        if (kind === CHUNKS.oldPalette) this.#readOldPalette(at);
        if (kind === CHUNKS.cel) cels.push(await this.#readCel(at, chunk + this.#long(chunk)));
      }
      this.cels.push(cels.sort((a, b) => a.order - b.order || b.layer - a.layer));
    }
  }
}

/** @param {Uint8Array<ArrayBuffer>} bytes @returns {Promise<Frame[]>} */
export async function readAsepriteFile(bytes) {
  const file = new AsepriteFile(bytes);
  await file.read();
  const [width, height] = [file.word(8), file.word(10)];
  return file.cels.map((cels) => ({
    width,
    height,
    draw(into) {
      into.save();
      into.beginPath();
      into.rect(0, 0, width, height);
      into.clip();
      for (const { layer, x, y, opacity, image } of cels) {
        if (!image) continue;
        into.globalAlpha = opacity * file.layers[layer].opacity;
        into.globalCompositeOperation = BLEND_MODES[file.layers[layer].mode] ?? BLEND_MODES[0];
        into.drawImage(image, x, y);
      }
      into.restore();
    },
  }));
}
