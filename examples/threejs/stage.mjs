// The floor, the light, the camera and a dummy to hit.
import * as THREE from "three";

export function buildStage() {
  const scene = new THREE.Scene();
  scene.background = new THREE.Color(0x171c26);

  const floor = new THREE.Mesh(
    new THREE.CylinderGeometry(4.5, 4.5, 0.1, 64),
    new THREE.MeshLambertMaterial({ color: 0x394458 }),
  );
  floor.position.y = -0.05;
  floor.receiveShadow = true;

  const post = new THREE.CapsuleGeometry(0.24, 1.2).translate(0, 0.84, 0);
  const dummy = new THREE.Mesh(post, new THREE.MeshLambertMaterial({ color: 0xb08a55 }));
  dummy.position.set(1.4, 0, -0.1);
  dummy.castShadow = true;

  const sun = new THREE.DirectionalLight(0xffffff, 2.2);
  sun.position.set(-2, 6, 4);
  sun.castShadow = true;
  scene.add(floor, dummy, sun, new THREE.AmbientLight(0xffffff, 1));

  const camera = new THREE.PerspectiveCamera(35);
  camera.position.set(0, 2.2, 7.5);
  camera.lookAt(0, 1.1, 0);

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
  return { scene, camera, renderer, dummy };
}
