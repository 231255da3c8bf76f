// Writes small art files into the scratch folder.
import { crc32, deflateSync } from "node:zlib";
import { writeScratch } from "./tools.mjs";

export const [RED, GREEN, BLUE] = [
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
];

const words = (...numbers) => Buffer.from(Uint16Array.from(numbers).buffer);
const long = (number) => Buffer.from(Uint32Array.of(number).buffer);

/** One row of pixels. */
export function png(colours) {
  const chunk = (kind, content) => {
    const body = Buffer.concat([Buffer.from(kind), content]);
    return Buffer.concat([long(content.length).reverse(), body, long(crc32(body)).reverse()]);
  };
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IHDR", Buffer.from([0, 0, 0, colours.length, 0, 0, 0, 1, 8, 2, 0, 0, 0])),
    chunk("IDAT", deflateSync(Buffer.from([0, ...colours.flat()]))),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

/** Three frames of 100 ms, red, green and blue, under the tag `blink`. JSON.parse would sort their keys. */
export function writeSheet(image = "lamp.png") {
  writeScratch("lamp.png", png([RED, GREEN, BLUE]));
  const frames = [9, 8, 7].map(
    (key, x) => `"${key}": { "frame": { "x": ${x}, "y": 0, "w": 1, "h": 1 }, "duration": 100 }`,
  );
  const meta = { image, frameTags: [{ name: "blink", from: 0, to: 2 }] };
  return writeScratch("lamp.json", `{ "frames": { ${frames.join()} }, "meta": ${JSON.stringify(meta)} }`);
}

/** Indexed frames of 100 ms under the tag `blink`: red, green, and one that is linked to the first. A hidden layer is blue. */
export function writeAsepriteFile() {
  const chunk = (kind, ...parts) => Buffer.concat([long(6 + Buffer.concat(parts).length), words(kind), ...parts]);
  const frame = (...chunks) =>
    Buffer.concat([long(16 + Buffer.concat(chunks).length), words(0xf1fa, chunks.length, 100, 0, 0, 0), ...chunks]);
  const layer = (flags) => chunk(0x2004, words(flags, 0, 0, 0, 0, 0, 255, 0, 1), Buffer.from("a"));
  const cel = (number, kind, ...rest) =>
    chunk(0x2005, words(number, 0, 0), Buffer.from([255, kind, 0]), Buffer.alloc(7), ...rest);
  const pixel = (number, index) => cel(number, 2, words(1, 1), deflateSync(Buffer.from([index])));
  const palette = chunk(0x0004, words(1), Buffer.from([1, 3, ...RED, ...GREEN, ...BLUE]));
  const tags = chunk(0x2018, words(1), Buffer.alloc(8), words(0, 2), Buffer.alloc(13), words(5), Buffer.from("blink"));
  const frames = Buffer.concat([
    frame(palette, layer(1), layer(0), tags, pixel(0, 1), pixel(1, 3)),
    frame(pixel(0, 2)),
    frame(cel(0, 1, words(0))),
  ]);
  const header = Buffer.concat([long(128 + frames.length), words(0xa5e0, 3, 1, 1, 8), long(1)], 128);
  return writeScratch("lamp.aseprite", Buffer.concat([header, frames]));
}

/**
 * A glTF, its buffer and its texture: a red triangle on the bone `arm`, under `hips`. In a second, `idle` moves
 * nothing, an animation without a name moves the arm along x, and `veer` takes the hips 1 along z and 90 degrees round.
 */
export function writeModel() {
  const arrays = [
    ["VEC3", [-0.5, 0, 0, 0.5, 0, 0, 0, 1, 0], { min: [-0.5, 0, 0], max: [0.5, 1, 0] }],
    ["VEC2", [0, 0, 0, 0, 0, 0]],
    ["SCALAR", [0, 1], { min: [0], max: [1] }],
    ["VEC3", [0, 0, 0, 0, 0, 0]],
    ["VEC3", [0, 0, 0, 0.5, 0, 0]],
    ["VEC3", [0, 0, 0, 0, 0, 1]],
    ["VEC4", [0, 0, 0, 1, 0, Math.SQRT1_2, 0, Math.SQRT1_2]],
  ];
  const offsetOf = (index) => 4 * arrays.slice(0, index).flatMap(([, numbers]) => numbers).length;
  const animate = (name, ...channels) => ({
    name,
    samplers: channels.map(([, , output]) => ({ input: 2, output })),
    channels: channels.map(([node, path], sampler) => ({ sampler, target: { node, path } })),
  });
  const byteLength = offsetOf(arrays.length);
  const model = {
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [
      { name: "hips", children: [1] },
      { name: "arm", mesh: 0 },
    ],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, material: 0 }] }],
    materials: [
      {
        doubleSided: true,
        pbrMetallicRoughness: { baseColorTexture: { index: 0 } },
        extensions: { KHR_materials_unlit: {} },
      },
    ],
    extensionsUsed: ["KHR_materials_unlit"],
    textures: [{ source: 0 }],
    images: [{ uri: "red%20skin.png" }],
    buffers: [{ uri: "kite.bin", byteLength }],
    bufferViews: [{ buffer: 0, byteLength }],
    accessors: arrays.map(([type, numbers, bounds], index) => ({
      bufferView: 0,
      byteOffset: offsetOf(index),
      componentType: 5126,
      type,
      count: numbers.length / (Number(type[3]) || 1),
      ...bounds,
    })),
    animations: [
      animate("idle", [1, "translation", 3]),
      animate(undefined, [1, "translation", 4]),
      animate("veer", [0, "translation", 5], [0, "rotation", 6]),
    ],
  };
  return [
    writeScratch("kite.gltf", JSON.stringify(model)),
    writeScratch("kite.bin", Float32Array.from(arrays.flatMap(([, numbers]) => numbers))),
    writeScratch("red skin.png", png([RED])),
  ];
}
