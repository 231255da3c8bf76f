// Draws a glTF model in the pose. With Three.js it is a bundle of its own, which only pages with a model have.
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { Animator } from "../../package/three.mjs";
import { bytesOf } from "../bytes.mjs";
/** @import { Art, ViewerData } from "../data.d.mts" */
/** @import { LayerModes, Scene, Stage } from "./stage.d.mts" */

const GRID_CELLS = 12;
const FIELD_OF_VIEW = 30;

/** @param {Art} art */
async function loadModel({ name, bytes = "", named = [] }) {
  const urls = new Map(named.map(([uri, content]) => [uri, URL.createObjectURL(new Blob([bytesOf(content)]))]));
  const manager = new THREE.LoadingManager().setURLModifier(
    (url) => urls.get(url) ?? (/^(?:blob|data):/.test(url) ? url : "data:,"),
  );
  try {
    return await new GLTFLoader(manager).setMeshoptDecoder(MeshoptDecoder).parseAsync(bytesOf(bytes).buffer, "");
  } catch (error) {
    throw new Error(`cannot show '${name}': ${/** @type {Error} */ (error).message}`);
  } finally {
    urls.forEach((url) => URL.revokeObjectURL(url));
  }
}

/** @param {THREE.Object3D} model */
function countMeshes(model) {
  return model.getObjectsByProperty("isMesh", true).length;
}

/** @implements {Stage} */
class ModelStage {
  #renderer = new THREE.WebGLRenderer({ antialias: true, alpha: true, preserveDrawingBuffer: true });
  #scene = new THREE.Scene();
  #camera = new THREE.PerspectiveCamera(FIELD_OF_VIEW);
  #orbit = new OrbitControls(this.#camera, this.#renderer.domElement);
  /** It turns with the root's travel. The floor slides under it, so the camera need not follow. */
  #body = new THREE.Group();
  #floor;
  #cell;
  #model;
  #options;
  #animator;
  canvas = this.#renderer.domElement;

  /** @param {THREE.Object3D} model @param {Record<string, THREE.AnimationClip | null>} clips @param {string} [root] */
  constructor(model, clips, root) {
    this.#model = model;
    this.#options = { clips, root };
    this.#animator = new Animator(model, [], this.#options);
    const bones = model.getObjectsByProperty("isBone", true);
    this.bones = (bones.length ? bones : model.getObjectsByProperty("isObject3D", true).slice(1)).map(
      ({ name }) => name,
    );
    // A skinned mesh has the bounds of its rest pose, which an animation may leave.
    model.traverse((part) => (part.frustumCulled = false));
    const box = this.#boundsOf(model);
    const size = box.getSize(new THREE.Vector3()).length() || 1;
    this.#cell = 10 ** Math.round(Math.log10(size / 4)) / 2;
    this.#floor = new THREE.GridHelper(GRID_CELLS * this.#cell, GRID_CELLS, 0x7c8aa0, 0x7c8aa0);
    Object.assign(this.#floor.material, { transparent: true, opacity: 0.45 });
    const sun = new THREE.DirectionalLight(0xffffff, 2);
    sun.position.set(1, 2, 2);
    this.#scene.add(this.#body.add(model), this.#floor, sun, new THREE.HemisphereLight(0xffffff, 0x667088, 2));
    if (!countMeshes(model)) this.#scene.add(new THREE.SkeletonHelper(model));

    Object.assign(this.#camera, { near: size / 100, far: size * 100 });
    box.getCenter(this.#orbit.target);
    this.#camera.position
      .set(-0.55, 0.3, 0.8)
      .setLength(1.75 * size)
      .add(this.#orbit.target);
    this.#orbit.update();
    this.#orbit.addEventListener("change", () => this.#renderer.render(this.#scene, this.#camera));
  }

  /** @param {THREE.Object3D} model */
  #boundsOf(model) {
    model.updateMatrixWorld(true);
    const box = new THREE.Box3().setFromObject(model, true);
    if (box.isEmpty()) model.traverse((part) => box.expandByPoint(part.getWorldPosition(new THREE.Vector3())));
    return box;
  }

  /** @param {LayerModes} layers */
  setLayers(layers) {
    this.#animator.reset();
    this.#animator = new Animator(this.#model, [], { ...this.#options, layers: Object.fromEntries(layers) });
  }

  /** @param {Scene} scene */
  draw({ pose, place, width, height }) {
    this.#animator.apply(pose);
    this.#body.rotation.y = place.yaw;
    this.#floor.position.set(-place.x % this.#cell, 0, -place.z % this.#cell);
    if (this.canvas.width !== width || this.canvas.height !== height) this.#renderer.setSize(width, height, false);
    this.#camera.aspect = width / height;
    this.#camera.zoom = Math.min(this.#camera.aspect, 1);
    this.#camera.updateProjectionMatrix();
    this.#renderer.render(this.#scene, this.#camera);
  }

  dispose() {
    this.#orbit.dispose();
    this.#renderer.dispose();
    this.#renderer.forceContextLoss();
  }
}

/** Of several files, the one with the most meshes is the model, and all give animations. @param {ViewerData} data */
export async function openModel({ art, clips }) {
  const files = await Promise.all(
    art.map((file) => (file.format === "gltf" && file.bytes ? loadModel(file) : undefined)),
  );
  const [model] = files.flatMap((file) => file?.scene ?? []).sort((a, b) => countMeshes(b) - countMeshes(a));
  if (!model) throw new Error("the model has no scene to show");
  const animations = clips.map(({ name, art: file = -1, animation = 0 }) => [
    name,
    files[file]?.animations[animation] ?? null,
  ]);
  return new ModelStage(model, Object.fromEntries(animations), clips.find(({ root }) => root)?.root);
}
