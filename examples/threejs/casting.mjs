// Casts any glTF model as the hero: guesses which animation plays each clip, and lets the user choose otherwise.
import { Animator } from "stance-runtime/three";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const HEIGHT = 1.8;

/** The names to look for, the best first. */
const GUESSES = {
  idle: [/^idle/i, /idle|stand|survey/i],
  run: [/run/i, /walk/i],
  jump: [/jump.*(?:idle|loop)/i, /jump|fall/i],
  dodge: [/dodge.*back/i, /dodge|dash|roll/i],
  slash: [/slash|slice/i, /attack|punch/i],
  flinch: [/flinch|hurt|^hit/i],
  "upper body": [/spine/i, /chest|torso/i],
};

const byId = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @param {keyof GUESSES} role @param {string[]} names */
function makeList(role, names) {
  const list = Object.assign(document.createElement("select"), { name: role });
  list.append(new Option("none", ""), ...names.map((name) => new Option(name, name)));
  list.value = GUESSES[role].flatMap((guess) => names.filter((name) => guess.test(name)))[0] ?? "";
  const label = document.createElement("label");
  label.append(role, list);
  byId("roles").append(label);
  return list;
}

/** The chart's travel is in metres, so the model is scaled inside a holder that is not. @param {THREE.Object3D} model */
function holdAtHumanSize(model) {
  model.updateMatrixWorld(true);
  const box = new THREE.Box3().setFromObject(model, true);
  const size = Math.max(...box.getSize(new THREE.Vector3()).toArray());
  if (size) model.scale.multiplyScalar(HEIGHT / size);
  model.traverse((part) => Object.assign(part, { castShadow: true, frustumCulled: false }));
  return new THREE.Group().add(model);
}

/** @param {THREE.Object3D} body @param {THREE.Object3D} model It faces +z. @param {THREE.AnimationClip[]} animations */
export function castModel(body, model, animations) {
  const holder = holdAtHumanSize(model);
  body.clear().add(holder);
  const bones = model
    .getObjectsByProperty("isObject3D", true)
    .filter((part) => part.name && !("isMesh" in part))
    .map(({ name }) => name);
  const moved = new Set(animations.flatMap(({ tracks }) => tracks.map(({ name }) => name)));
  const root = bones.find((bone) => moved.has(`${bone}.position`));

  byId("roles").replaceChildren();
  const roles = /** @type {(keyof GUESSES)[]} */ (Object.keys(GUESSES)).slice(0, -1);
  const lists = roles.map((role) =>
    makeList(
      role,
      animations.map(({ name }) => name),
    ),
  );
  const upperBody = makeList("upper body", bones);
  const makeAnimator = () =>
    new Animator(holder, animations, {
      clips: Object.fromEntries(lists.map(({ name, value }) => [name, value || null])),
      layers: { arms: { mask: upperBody.value || undefined }, reaction: { additive: true } },
      root,
    });
  const cast = { animator: makeAnimator() };
  byId("roles").onchange = ({ target }) => {
    cast.animator.reset();
    cast.animator = makeAnimator();
    /** @type {HTMLElement} */ (target).blur();
  };
  return cast;
}

/** @param {File[]} files A GLB, or a glTF with its buffers and images. */
async function loadModel(files) {
  const urls = new Map(files.map((file) => [file.name, URL.createObjectURL(file)]));
  const main = files.find(({ name }) => /\.(?:glb|gltf)$/i.test(name));
  const locate = (/** @type {string} */ url) =>
    /^(?:blob|data):/.test(url) ? url : (urls.get(decodeURIComponent(url.replace(/.*\//, ""))) ?? "data:,");
  try {
    if (!main) throw new Error("choose a .glb, or a .gltf together with its files");
    return await new GLTFLoader(new THREE.LoadingManager().setURLModifier(locate)).parseAsync(
      await main.arrayBuffer(),
      "",
    );
  } finally {
    urls.forEach((url) => URL.revokeObjectURL(url));
  }
}

/** @param {(model: THREE.Object3D, animations: THREE.AnimationClip[]) => void} use */
export function onModelChosen(use) {
  /** @param {FileList | null | undefined} files */
  async function open(files) {
    try {
      const { scene, animations } = await loadModel([...(files ?? [])]);
      use(scene, animations);
      byId("trouble").textContent = "";
    } catch (error) {
      byId("trouble").textContent = `The model was not loaded: ${/** @type {Error} */ (error).message}`;
    }
    byId("model").blur();
  }
  byId("model").onchange = () => open(byId("model").files);
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = (event) => {
    event.preventDefault();
    open(event.dataTransfer?.files);
  };
}
