// Drives a Three.js AnimationMixer from character.chart. The game moves the body; the chart says what plays.
import { loadChart } from "stance-runtime";
import * as THREE from "three";
import { buildClips, buildFigure } from "./figure.mjs";
import { buildStage } from "./stage.mjs";

const RUN_SPEED = 2.6;
const JUMP_SPEED = 4.2;
const GRAVITY = 13;
const REACH = 1.6;
const STAGE_EDGE = 3.5;
const LONGEST_FRAME = 0.1;

const { scene, camera, renderer, dummy } = buildStage();
const figure = buildFigure();
scene.add(figure);
const mixer = new THREE.AnimationMixer(figure);
const actions = new Map(buildClips().map((clip) => [clip.name, mixer.clipAction(clip).play()]));

const keys = new Set();
addEventListener("keydown", (event) => keys.add(event.code));
addEventListener("keyup", (event) => keys.delete(event.code));
addEventListener("blur", () => keys.clear());
const steering = () => Number(keys.has("ArrowRight")) - Number(keys.has("ArrowLeft"));

const game = { facing: 1, climb: 0, hits: 0, flash: 0 };

const chart = await loadChart(await (await fetch("character.chartb")).arrayBuffer());
const characters = chart.createGroup({ onEmit: ({ signal }) => signal === "attack_hit" && strike() });
characters.bind("moving", () => steering() !== 0);
characters.bind("airborne", () => figure.position.y > 0);
characters.bind("attacking", () => keys.has("KeyX"));
const hero = characters.spawn();

function strike() {
  const distance = (dummy.position.x - figure.position.x) * game.facing;
  if (distance < 0 || distance > REACH) return;
  game.flash = game.facing;
  show("hits", String(++game.hits));
}

/** @param {number} dt */
function move(dt) {
  const { position } = figure;
  game.facing = steering() || game.facing;
  game.climb = position.y > 0 ? game.climb - GRAVITY * dt : keys.has("Space") ? JUMP_SPEED : 0;
  position.x = THREE.MathUtils.clamp(position.x + steering() * RUN_SPEED * dt, -STAGE_EDGE, STAGE_EDGE);
  position.y = Math.max(position.y + game.climb * dt, 0);
  figure.rotation.y = game.facing > 0 ? 0 : Math.PI;

  game.flash = THREE.MathUtils.damp(game.flash, 0, 7, dt);
  dummy.rotation.z = -0.5 * game.flash;
  dummy.material.emissive.setScalar(Math.abs(game.flash));
}

// The chart owns the clock, so the mixer is told each clip's time and weight, and is updated by 0.
function applyPose() {
  const pose = hero.pose();
  for (const action of actions.values()) action.weight = 0;
  for (const { clip, time, weight } of pose) {
    const action = actions.get(clip);
    if (action) Object.assign(action, { time, weight });
  }
  mixer.update(0);
  show("pose", pose.map(({ layer, clip }) => `${layer}: ${clip}`).join("\n"));
}

/** @param {string} id @param {string} text */
function show(id, text) {
  document.getElementById(id)?.replaceChildren(text);
}

let before = NaN;
renderer.setAnimationLoop((now) => {
  const dt = Math.min((now - before) / 1000 || 0, LONGEST_FRAME);
  before = now;
  move(dt);
  characters.tick(dt);
  applyPose();
  renderer.render(scene, camera);
});
