// The adapter for Three.js, on models that are made here.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { Animator } from "../../src/web/package/three.mjs";
import { chartOfText, KNIGHT, NEEDS_KNIGHT } from "./tools.mjs";

const UP = new THREE.Vector3(0, 1, 0);

function makeModel() {
  const [model, hips, leg, arm, hand] = ["", "hips", "leg", "armL", "hand"].map((name) =>
    Object.assign(new THREE.Object3D(), { name }),
  );
  model.add(hips.add(leg, arm.add(hand)));
  return { model, hips, leg, arm, hand };
}

/** In a second, each bone goes along x from one place to another. */
function slide(name, from, to = from, bones = ["leg", "armL", "hand"]) {
  return new THREE.AnimationClip(
    name,
    1,
    bones.map((bone) => new THREE.VectorKeyframeTrack(`${bone}.position`, [0, 1], [from, 0, 0, to, 0, 0])),
  );
}

function spin(bone, ...degrees) {
  const keys = degrees.flatMap((angle) =>
    new THREE.Quaternion().setFromAxisAngle(UP, (angle * Math.PI) / 180).toArray(),
  );
  return new THREE.QuaternionKeyframeTrack(`${bone}.quaternion`, [0, 1], keys);
}

const sample = (layer, clip, weight = 1, phase = 0) => ({ layer, clip, weight, phase });
const rounded = (numbers) => numbers.map((number) => Math.round(number * 1000) / 1000 + 0);
const places = (...bones) => rounded(bones.map(({ position }) => position.x));
const yawOf = ({ quaternion }) => rounded([(2 * Math.atan2(quaternion.y, quaternion.w) * 180) / Math.PI])[0];

test("a layer replaces those before it by its weight, in the bones that it moves", () => {
  const { model, leg, arm } = makeModel();
  const animator = new Animator(model, [slide("run", 2), slide("attack", 10, 10, ["armL"])]);
  animator.apply([sample("base", "run"), sample("arms", "attack")]);
  assert.deepEqual(places(leg, arm), [2, 10]);
  animator.apply([sample("base", "run"), sample("arms", "attack", 0.25)]);
  assert.deepEqual(places(leg, arm), [2, 4]);
  animator.reset();
  assert.deepEqual(places(leg, arm), [0, 0]);
});

test("a clip fades into itself, and plays on two layers, each at its own time", () => {
  const { model, leg, arm } = makeModel();
  const animator = new Animator(model, [slide("swing", 0, 8)], { layers: { arms: { mask: "arm.L" } } });
  animator.apply([sample("base", "swing", 0.25, 0), sample("base", "swing", 0.75, 1), sample("arms", "swing", 1, 0.5)]);
  assert.deepEqual(places(leg, arm), [6, 4]);
});

test("in a mask a bone has the weight of the nearest one that is named", () => {
  const { model, leg, arm, hand } = makeModel();
  new Animator(model, [slide("a", 8)], { layers: { top: { mask: { hips: 0.5, armL: 1, hand: 0 } } } }).apply([
    sample("top", "a"),
  ]);
  assert.deepEqual(places(leg, arm, hand), [4, 8, 0]);
});

test("rotations blend the short way, and an additive layer adds its change since the first frame", () => {
  const { model, leg, arm } = makeModel();
  const clips = Object.entries({ a: [350, 350], b: [50, 50], shake: [90, 130] }).map(
    ([name, keys]) => new THREE.AnimationClip(name, 1, [spin("leg", ...keys)]),
  );
  const animator = new Animator(model, [...clips, slide("run", 2), slide("jolt", 5, 9)], {
    layers: { extra: { additive: true } },
  });
  animator.apply([sample("base", "b", 0.5), sample("base", "a", 0.5), sample("extra", "shake", 0.5, 1)]);
  assert.equal(yawOf(leg), 40);
  animator.apply([sample("base", "run"), sample("extra", "jolt", 0.5, 1)]);
  assert.deepEqual(places(arm), [4]);
});

test("animations are found without a name or by another, and what is missing is said", (context) => {
  const { model, leg } = makeModel();
  const warn = context.mock.method(console, "warn", () => {});
  const animator = new Animator(model, [slide("animation_0", 1), slide("Armature|Run", 2)], {
    clips: { run: "Armature|Run", wait: null },
  });
  const placeIn = (clip) => (animator.apply([sample("base", clip)]), leg.position.x);
  assert.deepEqual(["animation0", "run", "wait", "fly", "fly"].map(placeIn), [1, 2, 0, 0, 0]);
  assert.deepEqual(
    warn.mock.calls.map(({ arguments: [text] }) => text),
    ["Stance: the model has no animation for the clip 'fly'"],
  );
  assert.throws(() => new Animator(model, [], { layers: { arms: { mask: "spine" } } }), /no bone named 'spine'/);
  assert.throws(() => new Animator(model, [], { clips: { run: "Run" } }), /no animation named 'Run'/);
});

test("the root keeps its rise in the pose, but not its travel or its turn, whichever way its parent is up", () => {
  const { model, hips } = makeModel();
  const leap = new THREE.AnimationClip("leap", 1, [
    new THREE.VectorKeyframeTrack("hips.position", [0, 1], [1, 1, 1, 3, 4, 5]),
    spin("hips", 10, 70),
  ]);
  const posed = (top, options) => {
    new Animator(top, [leap], { root: "hips", ...options }).apply([sample("base", "leap", 1, 1)]);
    return [...rounded(hips.position.toArray()), yawOf(hips)];
  };
  assert.deepEqual(posed(model), [1, 4, 1, 10]);
  assert.deepEqual(posed(model, { vertical: true }), [1, 1, 1, 10]);
  assert.deepEqual(posed(new THREE.Group().add(model.rotateX(-Math.PI / 2))).slice(0, 3), [1, 1, 5]);
});

test("root motion follows the facing and the model's scale, and an arc ends in one place at any frame rate", async () => {
  const chart =
    await chartOfText(`clip arc 1s { travel root_z = 0 at 0%, ${Math.PI} at 100%; travel root_yaw = 0 at 0%, 90 at 100% }
    chart c { entry play arc }`);
  for (const rate of [30, 144]) {
    const { model } = makeModel();
    const [hero, animator] = [chart.createGroup().spawn(), new Animator(model, [])];
    model.scale.setScalar(0.5);
    for (let frame = 0; frame < 2 * rate; frame++) {
      hero.tick(1 / rate);
      animator.move(hero);
    }
    assert.deepEqual([...rounded(model.position.toArray()), yawOf(model)], [1, 0, 1, 90]);
  }
});

test("with root motion, each bone of the knight is where Three's own mixer puts it", NEEDS_KNIGHT, async () => {
  const load = () => {
    const loader = new GLTFLoader().register(() => ({ name: "no textures", loadTexture: () => Promise.resolve(null) }));
    return loader.parseAsync(new Uint8Array(readFileSync(KNIGHT)).buffer, "");
  };
  const [ours, theirs] = [await load(), await load()];
  const hero = (await chartOfText(`clips from "${KNIGHT}" root "root"; chart c { entry play Dodge_Left }`))
    .createGroup()
    .spawn();
  const animator = new Animator(ours.scene, ours.animations, { root: "root" });
  const mixer = new THREE.AnimationMixer(theirs.scene);
  mixer.clipAction(theirs.animations.find(({ name }) => name === "Dodge_Left")).play();
  const bonesOf = ({ scene }) =>
    scene.getObjectsByProperty("isBone", true).map((bone) => bone.getWorldPosition(new THREE.Vector3()));
  for (let frame = 0; frame < 23; frame++) {
    hero.tick(1 / 60);
    animator.apply(hero.pose());
    animator.move(hero);
    mixer.update(1 / 60);
    const wanted = bonesOf(theirs);
    assert.ok(
      bonesOf(ours).every((place, i) => place.distanceTo(wanted[i]) < 0.001),
      `frame ${frame}`,
    );
  }
  assert.ok(ours.scene.position.length() > 0.2);
});
