// A jointed figure, and an animation for each clip of hero.chart. A game would load these.
import * as THREE from "three";

/**
 * A joint with a limb that hangs from it or, with a negative length, rises from it.
 * @param {THREE.Object3D} parent @param {string} name @param {[number, number, number]} place
 * @param {number} length @param {number} radius @param {number} color
 */
function addJoint(parent, name, place, length, radius, color) {
  const joint = new THREE.Group();
  const limb = new THREE.Mesh(
    new THREE.CapsuleGeometry(radius, Math.abs(length)),
    new THREE.MeshLambertMaterial({ color }),
  );
  joint.name = name;
  joint.position.set(...place);
  limb.position.y = -length / 2;
  limb.castShadow = true;
  parent.add(joint.add(limb));
  return joint;
}

export function buildFigure() {
  const [legs, arms, skin, steel] = [0x3b6fd4, 0xd9534f, 0xf1c9a5, 0xe5e9f0];
  const figure = new THREE.Group();
  // It is built facing +x, and a glTF model faces +z.
  figure.rotation.y = -Math.PI / 2;
  const hips = addJoint(figure, "hips", [0, 0.98, 0], 0.02, 0.16, legs);
  const chest = addJoint(hips, "chest", [0, 0.12, 0], -0.32, 0.17, arms);
  addJoint(chest, "head", [0, 0.62, 0], -0.04, 0.14, skin);
  for (const [side, z] of Object.entries({ left: -1, right: 1 })) {
    const thigh = addJoint(hips, `${side}_thigh`, [0, 0, 0.1 * z], 0.45, 0.08, legs);
    addJoint(thigh, `${side}_shin`, [0, -0.45, 0], 0.45, 0.07, legs);
    const arm = addJoint(chest, `${side}_arm`, [0, 0.34, 0.24 * z], 0.28, 0.06, arms);
    const forearm = addJoint(arm, `${side}_forearm`, [0, -0.28, 0], 0.26, 0.05, skin);
    forearm.rotation.z = 0.9;
    if (side === "right") addJoint(forearm, "sword", [0, -0.28, 0], 0.75, 0.022, steel).rotation.z = 0.9;
  }
  return figure;
}

/** @param {string} name @param {number[]} times In seconds. @param {Record<string, number[]>} angles By joint. */
function makeClip(name, times, angles) {
  const tracks = Object.entries(angles).map(
    ([joint, keys]) => new THREE.NumberKeyframeTrack(`${joint}.rotation[z]`, times, keys),
  );
  return new THREE.AnimationClip(name, -1, tracks);
}

export function buildClips() {
  return [
    makeClip("idle", [0, 0.5, 1], {
      left_thigh: [0.2, 0.28, 0.2],
      left_shin: [-0.2, -0.36, -0.2],
      right_thigh: [-0.05, 0.03, -0.05],
      right_shin: [-0.1, -0.26, -0.1],
    }),
    makeClip("run", [0, 0.15, 0.3, 0.45, 0.6], {
      left_arm: [-0.7, 0, 0.7, 0, -0.7],
      right_arm: [0.7, 0, -0.7, 0, 0.7],
      hips: [-0.15, -0.1, -0.15, -0.1, -0.15],
      left_thigh: [0.9, 0.2, -0.6, 0.4, 0.9],
      left_shin: [-0.3, -0.3, -0.7, -1.8, -0.3],
      right_thigh: [-0.6, 0.4, 0.9, 0.2, -0.6],
      right_shin: [-0.7, -1.8, -0.3, -0.3, -0.7],
    }),
    makeClip("jump", [0, 0.25, 0.5], {
      left_thigh: [0.2, 1.3, 0.6],
      left_shin: [-0.2, -1.7, -0.7],
      right_thigh: [-0.2, 0.5, 0],
      right_shin: [-0.2, -1.6, -0.6],
    }),
    makeClip("dodge", [0, 0.15, 0.4], {
      hips: [0, -0.4, 0],
      left_thigh: [0.2, 1.3, 0.2],
      right_thigh: [0, 1, 0],
      right_shin: [-0.1, -1.1, -0.1],
    }),
    makeClip("flinch", [0, 0.1, 0.4], { chest: [0, 0.45, 0], head: [0, 0.4, 0] }),
    makeClip("slash", [0, 0.33, 0.45, 0.55, 0.8], {
      chest: [0, 0.25, -0.3, -0.35, 0],
      left_arm: [0, 0.8, -0.7, -0.7, 0],
      right_arm: [0, 2.9, 1.3, 0.7, 0],
      right_forearm: [0.9, 0.9, 0.1, 0.1, 0.9],
      sword: [0.9, 0.9, 0.4, 0.4, 0.9],
    }),
  ];
}
