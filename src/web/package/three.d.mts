// Poses a Three.js model from a Stance instance: `import { Animator } from "stance-runtime/three"`.
import type { AnimationClip, Object3D } from "three";
import type { Sample } from "./index.mjs";

export interface LayerOptions {
  /**
   * The bones that the layer moves, each with all below it; by default, all that its animations do. An object
   * gives each a weight from 0 to 1, and a bone has that of the nearest one named: `{ spine: 1, head: 0 }`.
   */
  mask?: string | string[] | Record<string, number>;
  /** The layer adds how far its animations have moved since their first frame, and replaces nothing. */
  additive?: boolean;
}

export interface AnimatorOptions {
  /** By the chart's name for the layer. */
  layers?: Record<string, LayerOptions>;
  /** The animation for a clip of the chart that has another name. Null is for a clip that shows nothing. */
  clips?: Record<string, string | AnimationClip | null>;
  /** The bone named in `clips from "…" root "BONE"`. Its travel over the ground is left out of the pose. */
  root?: string;
  /** Leave the root's rise and fall out too, and have `move` apply them: for ladders and vaults. */
  vertical?: boolean;
}

export class Animator {
  /**
   * The model must be in its rest pose, as loaded. An animation without a name is known as the chart knows it:
   * `animation0`. Throws for a bone or an animation in the options that the model does not have.
   */
  constructor(model: Object3D, animations: readonly AnimationClip[], options?: AnimatorOptions);

  /**
   * Poses the model. The clips of a layer are blended by their weights, and each layer is laid over those before
   * it. An animation is stretched to its clip's length. A clip that has none is left out, with one warning.
   */
  apply(pose: readonly Pick<Sample, "layer" | "clip" | "phase" | "weight">[]): void;

  /** Root motion: moves and turns an object, by default the model, as far as the instance travelled in its last tick. */
  move(instance: Traveller, body?: Object3D): void;

  /** Puts the model back into its rest pose. */
  reset(): void;
}

/** An instance, or what stands in for one. */
export interface Traveller {
  readonly group: { readonly chart: { readonly travels: readonly string[] } };
  travel(name: string): number;
}
