// The adapter for Three.js. three.d.mts describes it.
//
// Three's own AnimationMixer averages all that moves a bone, and has one time for each animation. A pose needs
// layers that replace each other, and a clip at two times while it fades into itself. So this reads the tracks
// itself, and mixes them into a channel for each property that any of them moves.
import { MathUtils, PropertyBinding, Quaternion, Vector3 } from "three";
/** @import { AnimationClip, Interpolant, KeyframeTrack, Object3D } from "three" */
/** @import * as Adapter from "./three.d.mts" */

/** @typedef {{ channel: Channel, interpolant: Interpolant, first: number[] }} Track */
/** @typedef {{ duration: number, tracks: Track[] }} Animation */
/** @typedef {{ isAdditive: boolean, mask?: Map<Object3D, number> }} Layer */

const UP = new Vector3(0, 1, 0);
const NO_TURN = new Quaternion();
const [turn, otherTurn, step] = [new Quaternion(), new Quaternion(), new Vector3()];

/** One property of the model, such as a bone's rotation. */
class Channel {
  /** @type {number[]} */
  rest = [];
  /** The mean of the clips of the layer that is being mixed, whose weights come to `weight`. @type {number[]} */
  mean = [];
  weight = 0;

  /** @param {Object3D} model @param {KeyframeTrack} track */
  constructor(model, track) {
    this.binding = /** @type {any} */ (PropertyBinding.create(model, track.name));
    this.binding.getValue(this.rest, 0);
    this.value = this.rest.slice();
    this.isTurn = track.ValueTypeName === "quaternion";
    this.isSwitch = track.ValueTypeName === "bool" || track.ValueTypeName === "string";
  }

  /** @param {number[]} from It is changed. @param {ArrayLike<number>} to @param {number} share */
  blend(from, to, share) {
    if (share < 1 && this.isTurn) Quaternion.slerpFlat(from, 0, from, 0, /** @type {number[]} */ (to), 0, share);
    else if (share < 1 && !this.isSwitch) for (let i = 0; i < to.length; i++) from[i] += (to[i] - from[i]) * share;
    else if (share >= 0.5) for (let i = 0; i < to.length; i++) from[i] = to[i];
  }

  /** Adds a share of the difference between two values. @param {ArrayLike<number>} from @param {ArrayLike<number>} to @param {number} share */
  add(from, to, share) {
    const { value } = this;
    if (this.isTurn) {
      turn
        .fromArray(from)
        .invert()
        .multiply(otherTurn.fromArray(to))
        .slerp(NO_TURN, 1 - share);
      otherTurn.fromArray(value).multiply(turn).toArray(value);
    } else if (!this.isSwitch) {
      for (let i = 0; i < to.length; i++) value[i] += (to[i] - from[i]) * share;
    }
  }
}

/** @param {Object3D} model @param {string} name As in the file, or as Three's loader has changed it. */
function findBone(model, name) {
  const bone = model.getObjectByName(name) ?? model.getObjectByName(PropertyBinding.sanitizeNodeName(name));
  if (!bone) throw new RangeError(`the model has no bone named '${name}'`);
  return bone;
}

/** @param {Object3D} model @param {Adapter.LayerOptions} options @returns {Layer} */
function makeLayer(model, { mask, additive = false }) {
  if (mask === undefined) return { isAdditive: additive };
  /** @type {[string, number][]} */
  const weights =
    typeof mask === "string" || Array.isArray(mask) ? [mask].flat().map((name) => [name, 1]) : Object.entries(mask);
  const bones = new Map(weights.map(([name, weight]) => [findBone(model, name), MathUtils.clamp(weight, 0, 1)]));
  model.traverse((bone) => bones.set(bone, bones.get(bone) ?? bones.get(bone.parent ?? bone) ?? 0));
  return { isAdditive: additive, mask: bones };
}

/** @implements {Adapter.Animator} */
export class Animator {
  #model;
  #isVertical;
  /** @type {Map<string, AnimationClip | null>} */
  #clips = new Map();
  /** Those that have been played. @type {Map<string, Animation>} */
  #animations = new Map();
  /** By the tracks' names. @type {Map<string, Channel>} */
  #channels = new Map();
  #layers;
  /** The root bone, and which way is up in its parent's space. @type {{ bone: Object3D, up: Vector3 } | undefined} */
  #root;

  /** @param {Object3D} model @param {readonly AnimationClip[]} animations @param {Adapter.AnimatorOptions} options */
  constructor(model, animations, { layers = {}, clips = {}, root, vertical = false } = {}) {
    this.#model = model;
    this.#isVertical = vertical;
    this.#layers = new Map(Object.entries(layers).map(([name, options]) => [name, makeLayer(model, options)]));
    for (const clip of animations)
      this.#clips.set(clip.name.replace(/^animation_(\d+)$/, "animation$1"), clip).set(clip.name, clip);
    const named = new Map(this.#clips);
    for (const [name, given] of Object.entries(clips)) {
      const clip = typeof given === "string" ? named.get(given) : given;
      if (clip === undefined) throw new RangeError(`the model has no animation named '${given}'`);
      this.#clips.set(name, clip);
    }
    if (root === undefined) return;
    const bone = findBone(model, root);
    turn.identity();
    for (let above = bone.parent; above && above !== model; above = above.parent) turn.premultiply(above.quaternion);
    this.#root = { bone, up: UP.clone().applyQuaternion(turn.invert()) };
  }

  /** @param {KeyframeTrack} track @returns {Track[]} */
  #bindTrack(track) {
    if (!PropertyBinding.findNode(this.#model, PropertyBinding.parseTrackName(track.name).nodeName)) return [];
    const channel = this.#channels.get(track.name) ?? new Channel(this.#model, track);
    const interpolant = /** @type {any} */ (track).createInterpolant();
    this.#channels.set(track.name, channel);
    return [{ channel, interpolant, first: Array.from(interpolant.evaluate(0)) }];
  }

  /** @param {string} name */
  #animation(name) {
    let animation = this.#animations.get(name);
    if (animation) return animation;
    const clip = this.#clips.get(name);
    if (clip === undefined) console.warn(`Stance: the model has no animation for the clip '${name}'`);
    animation = {
      duration: clip?.duration ?? 0,
      tracks: clip?.tracks.flatMap((track) => this.#bindTrack(track)) ?? [],
    };
    this.#animations.set(name, animation);
    return animation;
  }

  /** Takes out of the root's value how far it has gone, or turned, since the first frame. @param {Track} track @param {number[]} value */
  #holdRoot({ channel, first }, value) {
    const { bone, up } = this.#root ?? {};
    if (!up || channel.binding.node !== bone) return;
    if (channel.isTurn) {
      const { x, y, z, w } = turn.fromArray(value).multiply(otherTurn.fromArray(first).invert());
      const yaw = 2 * Math.atan2(step.set(x, y, z).dot(up), w);
      turn.setFromAxisAngle(up, -yaw).multiply(otherTurn.fromArray(value)).toArray(value);
    } else if (channel.binding.parsedPath.propertyName === "position" && value.length === 3) {
      const rise = this.#isVertical ? 0 : step.fromArray(value).dot(up) - step.fromArray(first).dot(up);
      step.fromArray(first).addScaledVector(up, rise).toArray(value);
    }
  }

  /** @param {Parameters<Adapter.Animator["apply"]>[0]} samples Those of one layer. */
  #mixLayer(samples) {
    const { isAdditive, mask } = this.#layers.get(samples[0].layer) ?? {};
    const maskOf = (/** @type {Channel} */ { binding }) => (mask ? (mask.get(binding.node) ?? 0) : 1);
    for (const { clip, phase, weight } of samples) {
      const { duration, tracks } = this.#animation(clip);
      for (const track of weight > 0 ? tracks : []) {
        const { channel } = track;
        if (!maskOf(channel)) continue;
        const value = /** @type {number[]} */ (/** @type {unknown} */ (track.interpolant.evaluate(phase * duration)));
        this.#holdRoot(track, value);
        if (isAdditive) channel.add(track.first, value, weight * maskOf(channel));
        else channel.blend(channel.mean, value, weight / (channel.weight += weight));
      }
    }
    for (const channel of this.#channels.values()) {
      if (channel.weight) channel.blend(channel.value, channel.mean, Math.min(channel.weight, 1) * maskOf(channel));
      channel.weight = 0;
    }
  }

  /** @type {Adapter.Animator["apply"]} */
  apply(pose) {
    for (const channel of this.#channels.values()) channel.blend(channel.value, channel.rest, 1);
    for (const layer of new Set(pose.map((sample) => sample.layer)))
      this.#mixLayer(pose.filter((sample) => sample.layer === layer));
    for (const { binding, value } of this.#channels.values()) binding.setValue(value, 0);
  }

  reset() {
    this.apply([]);
  }

  /** @type {Adapter.Animator["move"]} */
  move(instance, body = this.#model) {
    const { travels } = instance.group.chart;
    const travel = (/** @type {string} */ name) => (travels.includes(name) ? instance.travel(name) : 0);
    // The step was made while turning, so it takes the heading of half way.
    const halfTurn = MathUtils.degToRad(travel("root_yaw")) / 2;
    step.set(travel("root_x"), this.#isVertical ? travel("root_y") : 0, travel("root_z")).multiply(this.#model.scale);
    if (body !== this.#model) step.applyQuaternion(this.#model.quaternion).multiply(body.scale);
    body.rotateOnWorldAxis(UP, halfTurn);
    body.position.add(step.applyQuaternion(body.quaternion));
    body.rotateOnWorldAxis(UP, halfTurn);
  }
}
