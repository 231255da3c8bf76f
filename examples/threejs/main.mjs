// A character under hero.chart. The game moves the body, the chart says what plays, and an Animator poses the model.
import { attachDebugger, loadChart } from "stance-runtime";
import * as THREE from "three";
import { castModel, onModelChosen } from "./casting.mjs";
import { buildClips, buildFigure } from "./figure.mjs";
import { buildStage, STAGE_RADIUS } from "./stage.mjs";

const RUN_SPEED = 3;
const JUMP_SPEED = 4.2;
const GRAVITY = 13;
const REACH = 1.6;
const CLOSEST = 0.65;
const LONGEST_FRAME = 0.1;

const stage = buildStage();
const body = new THREE.Group();
body.rotation.y = Math.PI / 2;
stage.scene.add(body);
let cast = castModel(body, buildFigure(), buildClips());
onModelChosen((model, animations) => (cast = castModel(body, model, animations)));

const chart = await loadChart(await (await fetch("hero.chartb")).arrayBuffer());
const characters = chart.createGroup({ onEmit: ({ signal }) => signal === "strike" && strike() });
const hero = characters.spawn("player");
const game = { speed: 0, climb: 0, hits: 0, isTouching: false };

// Open the page with `#` and the URL that `stance debug examples/threejs/hero.chart` prints.
if (location.hash) (await attachDebugger({ url: location.hash.slice(1), game: "Three.js" })).add(characters);

const keys = new Set();
addEventListener("keydown", (event) => {
  if (/^(?:Arrow|Space)/.test(event.code)) event.preventDefault();
  if (event.code === "KeyX" && !event.repeat) hero.send("attack");
  if (event.code === "KeyC" && !event.repeat) hero.send("dodge");
  keys.add(event.code);
});
addEventListener("keyup", (event) => keys.delete(event.code));
addEventListener("blur", () => keys.clear());

/** @param {string} more @param {string} less */
function axis(more, less) {
  return Number(keys.has(more)) - Number(keys.has(less));
}

function towardDummy() {
  return stage.dummy.position.clone().sub(body.position).setY(0);
}

function strike() {
  const way = towardDummy();
  if (way.length() > REACH || way.dot(body.getWorldDirection(new THREE.Vector3())) < 0) return;
  stage.shakeDummy(way);
  show("hits", String(++game.hits));
}

/** @param {number} dt */
function steer(dt) {
  const [x, z] = [axis("ArrowRight", "ArrowLeft"), axis("ArrowDown", "ArrowUp")];
  const runs = (x || z) && !hero.in("dodging");
  if (runs) body.rotation.set(0, Math.atan2(x, z), 0);
  game.speed = THREE.MathUtils.damp(game.speed, runs ? RUN_SPEED : 0, 12, dt);
  game.climb = body.position.y > 0 ? game.climb - GRAVITY * dt : keys.has("Space") ? JUMP_SPEED : 0;
  body.translateZ(game.speed * dt);
  body.position.y = Math.max(body.position.y + game.climb * dt, 0);
}

function collide() {
  const { position } = body;
  const way = towardDummy();
  const overlap = CLOSEST - way.length();
  if (overlap > 0) position.addScaledVector(way.normalize(), -overlap);
  if (overlap > 0 && !game.isTouching) hero.send("bump");
  game.isTouching = overlap > -0.05 && (overlap > 0 || game.isTouching);
  const { y } = position;
  position
    .setY(0)
    .clampLength(0, STAGE_RADIUS - CLOSEST)
    .setY(y);
}

/** @param {string} id @param {string} text */
function show(id, text) {
  document.getElementById(id)?.replaceChildren(text);
}

let before = NaN;
stage.renderer.setAnimationLoop((now) => {
  const dt = Math.min((now - before) / 1000 || 0, LONGEST_FRAME);
  before = now;
  steer(dt);

  hero.set("speed", game.speed);
  hero.set("grounded", body.position.y === 0);
  characters.tick(dt);
  const pose = hero.pose();
  cast.animator.apply(pose);
  cast.animator.move(hero, body);

  collide();
  stage.draw(body.position, dt);
  show("place", `${body.position.x.toFixed(2)}, ${body.position.z.toFixed(2)}`);
  show("pose", pose.flatMap(({ layer, clip, weight }) => (weight > 0.5 ? `${layer}: ${clip}` : [])).join("\n"));
});
