// npx vite examples/points: 200,000 stars. One expression moves them each frame, in the buffer that three.js draws.

import { flush, init, prepare } from "ferroblas";
import { expr, random, zeros } from "ferroblas/math";
import * as THREE from "three/webgpu";

const COUNT = 200_000;

const device = await init().catch((error) => {
  document.body.textContent = error.message;
  throw error;
});
const draw = (/** @type {number} */ seed) => random.normal([COUNT, 1], { seed });
const radius = expr`0.05 + abs(${draw(1)})`;
const phase = expr`row % 2 * PI - 3 * log(${radius}) + 0.4 * ${draw(2)}`;
const height = expr`0.1 * exp(-${radius}) * ${draw(3)}`;
const positions = zeros([COUNT, 3]);

// Both libraries use one device, and three.js is given our buffer before it makes one of its own.
const renderer = await new THREE.WebGPURenderer({ device }).init();
const attribute = new THREE.BufferAttribute(new Float32Array(3 * COUNT), 3);
/** @type {any} */ (renderer.backend).get(attribute).buffer = positions.buffer;

const geometry = new THREE.BufferGeometry().setAttribute("position", attribute);
const stars = new THREE.Points(
  geometry,
  new THREE.PointsNodeMaterial({ color: 0xaaccff, opacity: 0.5, transparent: true }),
);
// three.js never sees the positions, so it cannot tell what is in view.
stars.frustumCulled = false;
const scene = new THREE.Scene().add(stars);
scene.background = new THREE.Color(0x000010);
const camera = new THREE.PerspectiveCamera(50, innerWidth / innerHeight).translateY(3).translateZ(4);
camera.lookAt(0, 0, 0);
renderer.setSize(innerWidth, innerHeight);
document.body.append(renderer.domElement);

// Column 0 is x, and column 2 is z, which is a quarter of a turn behind it.
const move = (/** @type {number} */ seconds) =>
  expr.into(positions)`col == 1 ? ${height} : ${radius} * cos(${phase} + ${seconds} / (2 + ${radius}) - col * PI / 4)`;

await prepare(device, () => move(0));
renderer.setAnimationLoop((milliseconds) => {
  move(milliseconds / 1000);
  // Our work must reach the GPU before the drawing does.
  flush(device);
  renderer.render(scene, camera);
});
