// What draws the character: sprites.mjs or model.mjs.
import type { Sample } from "../../package/index.mjs";
import type { LayerOptions } from "../../package/three.mjs";

/** Where root motion has taken the character. The yaw is in radians. */
export interface Place {
  x: number;
  z: number;
  yaw: number;
}

/** The size is in the screen's own pixels. */
export interface Scene {
  pose: Sample[];
  place: Place;
  width: number;
  height: number;
}

export type LayerModes = Map<string, LayerOptions>;

export interface Stage {
  canvas: HTMLCanvasElement;
  /** What a layer can be limited to. None for sprites. */
  bones: string[];
  setLayers?(layers: LayerModes): void;
  draw(scene: Scene): void;
  dispose?(): void;
}
