// The floor, the light, the camera and a dummy to hit.
import * as THREE from "three";

export const STAGE_RADIUS = 4.5;
const CAMERA_OFFSET = new THREE.Vector3(0, 2, 7.5);

export function buildStage() {
  const scene = new THREE.Scene();
  scene.background = new THREE.Color(0x171c26);

  const floor = new THREE.Mesh(
    new THREE.CylinderGeometry(STAGE_RADIUS, STAGE_RADIUS, 0.1, 64),
    new THREE.MeshLambertMaterial({ color: 0x394458 }),
  );
  floor.position.y = -0.05;
  floor.receiveShadow = true;

  const post = new THREE.CapsuleGeometry(0.24, 1.2).translate(0, 0.84, 0);
  const dummy = new THREE.Mesh(post, new THREE.MeshLambertMaterial({ color: 0xb08a55 }));
  dummy.position.set(1.4, 0, 0);
  dummy.castShadow = true;

  const sun = new THREE.DirectionalLight(0xffffff, 2.2);
  sun.position.set(-2, 6, 4);
  sun.castShadow = true;
  const grid = new THREE.PolarGridHelper(STAGE_RADIUS, 12, 4, 64, 0x566072, 0x566072);
  grid.position.y = 0.005;
  scene.add(grid, floor, dummy, sun, new THREE.AmbientLight(0xffffff, 1));

  const camera = new THREE.PerspectiveCamera(35);
  const focus = new THREE.Vector3(0, 1.1, 0);
  const lean = new THREE.Vector3();

  const renderer = new THREE.WebGLRenderer({ antialias: true });
  renderer.shadowMap.enabled = true;
  document.body.append(renderer.domElement);
  const resize = () => {
    renderer.setPixelRatio(devicePixelRatio);
    renderer.setSize(innerWidth, innerHeight);
    camera.aspect = innerWidth / innerHeight;
    camera.updateProjectionMatrix();
  };
  addEventListener("resize", resize);
  resize();
  return {
    scene,
    renderer,
    dummy,

    /** @param {THREE.Vector3} direction */
    shakeDummy: (direction) => lean.copy(direction).normalize(),

    /** The camera follows the hero, who so stays in a window of any shape. @param {THREE.Vector3} hero @param {number} dt */
    draw(hero, dt) {
      lean.multiplyScalar(Math.exp(-7 * dt));
      dummy.rotation.set(0.5 * lean.z, 0, -0.5 * lean.x);
      dummy.material.emissive.setScalar(lean.length());
      focus.lerp(hero.clone().setY(focus.y), 1 - Math.exp(-6 * dt));
      camera.position.copy(focus).add(CAMERA_OFFSET);
      camera.lookAt(focus);
      renderer.render(scene, camera);
    },
  };
}
