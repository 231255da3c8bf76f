// The rig from JavaScript. tests/rig has its arithmetic; these find an argument or a field in the wrong place.
import assert from "node:assert/strict";
import { test } from "node:test";
import { runtime } from "./tools.mjs";

const rig = await runtime.loadRig();
const rounded = (result) =>
  JSON.parse(JSON.stringify(result, (_, value) => (typeof value === "number" ? Number(value.toFixed(2)) : value)));

test("each mixer has its own influences, until it is flushed", () => {
  const [thigh, shin] = [rig.createMixer(), rig.createMixer()];
  thigh.mix(350);
  shin.mix(90, 0.25);
  thigh.mix(30);
  assert.deepEqual(rounded([thigh.flush(), shin.flush(10), shin.flush(7)]), [10, 30, 7]);
});

test("a limb reaches its target, and bends to either side", () => {
  const [root, target] = [
    { x: 1, y: 2 },
    { x: 4, y: 6 },
  ];
  assert.deepEqual(rounded(rig.reach(root, target, 3, 4)), {
    reached: true,
    joint: { x: 4, y: 2 },
    tip: target,
    upperDegrees: 0,
    lowerDegrees: 90,
  });
  assert.deepEqual(rounded(rig.reach(root, target, 4, 3, -1).joint), { x: 1, y: 6 });
  assert.equal(rig.reach(root, target, 1, 1).reached, false);
});

test("the nearest wall is found within the radius", () => {
  const walls = [9, 4].map((x) => ({ start: { x, y: 0 }, end: { x, y: 5 } }));
  assert.deepEqual(rounded(rig.nearestWall({ x: 1, y: 2 }, Infinity, walls)), {
    point: { x: 4, y: 2 },
    normal: { x: -1, y: 0 },
    distance: 3,
    wall: 1,
  });
  assert.equal(rig.nearestWall({ x: 1, y: 2 }, 2, walls), undefined);
});

test("a foot goes round its ellipse, which grows with the speed", () => {
  const gait = { rest: { x: 10, y: 20 }, radii: { x: 4, y: 2 }, lift: -6, fullSpeed: 2 };
  assert.deepEqual(rounded([rig.gaitTarget(gait, 0, 2), rig.gaitTarget(gait, 0.25, 1)]), [
    { x: 14, y: 14 },
    { x: 10, y: 18 },
  ]);
  assert.throws(() => rig.gaitTarget({ rest: [10, 20] }, 0), { code: "type" });
});
