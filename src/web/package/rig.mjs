// The arithmetic of rig.h, for posing a 2D skeleton by code. It keeps nothing in the runtime's memory.
import { bytesAt, failure, heap, scratch, startWasm, wasm } from "./wasm.mjs";
/** @import * as Stance from "./index.d.mts" */

const FLOAT_SIZE = 4;
const MIXER_SIZE = 24;

/**
 * WebAssembly passes a struct by its address, and those of rig.h are all floats.
 * @param {number[]} floats
 * @returns {(index: number) => number} The address of one of them. The result's room comes after the last.
 */
function passFloats(floats, resultCount = 0) {
  checkNumbers(floats);
  const start = scratch((floats.length + resultCount) * FLOAT_SIZE);
  floats.forEach((value, i) => heap().setFloat32(start + i * FLOAT_SIZE, value, true));
  return (index) => start + index * FLOAT_SIZE;
}

/** @param {unknown[]} numbers */
function checkNumbers(numbers) {
  if (numbers.some((number) => typeof number !== "number"))
    throw failure("type", "the rig takes numbers, and points as { x, y }");
}

/** @param {number} address */
function floatAt(address) {
  return heap().getFloat32(address, true);
}

/** @param {number} address */
function vectorAt(address) {
  return { x: floatAt(address), y: floatAt(address + FLOAT_SIZE) };
}

/** @param {Stance.Vector[]} vectors */
function floatsOf(...vectors) {
  return vectors.flatMap((vector) => [vector?.x, vector?.y]);
}

/** @implements {Stance.Mixer} */
class Mixer {
  #sums = new Uint8Array(MIXER_SIZE);

  /** @param {Function} call @param {number[]} numbers */
  #call(call, ...numbers) {
    checkNumbers(numbers);
    const address = scratch(MIXER_SIZE);
    bytesAt(address).set(this.#sums);
    const result = call(address, ...numbers);
    this.#sums.set(bytesAt(address, MIXER_SIZE));
    return result;
  }

  /** @param {number} degrees */
  mix(degrees, weight = 1) {
    this.#call(wasm.stance_rig_mix, degrees, weight);
  }

  flush(restDegrees = 0) {
    return this.#call(wasm.stance_rig_flush, restDegrees);
  }
}

/** @type {Stance.Rig} */
const rig = {
  createMixer: () => new Mixer(),

  reach(root, target, upperLength, lowerLength, bend = 1) {
    checkNumbers([upperLength, lowerLength, bend]);
    const at = passFloats(floatsOf(root, target), 6);
    const reached = wasm.stance_rig_reach(at(0), at(2), upperLength, lowerLength, Math.sign(bend), at(4)) !== 0;
    return {
      reached,
      joint: vectorAt(at(4)),
      tip: vectorAt(at(6)),
      upperDegrees: floatAt(at(8)),
      lowerDegrees: floatAt(at(9)),
    };
  },

  nearestWall(seeker, radius, walls) {
    checkNumbers([radius]);
    const floats = [...floatsOf(seeker), ...walls.flatMap((wall) => floatsOf(wall?.start, wall?.end))];
    const [at, result] = [passFloats(floats, 6), floats.length];
    if (!wasm.stance_rig_nearest_wall(at(0), radius, at(2), (result - 2) / 4, at(result))) return undefined;
    const wall = heap().getUint32(at(result + 5), true);
    return { point: vectorAt(at(result)), normal: vectorAt(at(result + 2)), distance: floatAt(at(result + 4)), wall };
  },

  gaitTarget({ rest, radii, lift = 0, fullSpeed = 0 }, phase, speed = 0) {
    checkNumbers([phase, speed]);
    const at = passFloats([...floatsOf(rest, radii), lift, fullSpeed], 2);
    wasm.stance_rig_gait_target(at(6), at(0), phase, speed);
    return vectorAt(at(6));
  },
};

/** @type {typeof Stance.loadRig} */
export async function loadRig() {
  await startWasm();
  return rig;
}
