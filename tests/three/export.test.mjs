// Run by run.sh, in a scratch folder that holds three.js and the exporter.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import test from 'node:test';
import * as THREE from 'three';
import { exportScene } from './fcull-three.mjs';

function fcull(status, ...args) {
  const done = spawnSync(process.env.FCULL, args, { encoding: 'utf8' });
  assert.equal(done.status, status, done.stdout + done.stderr);
  return done.stdout + done.stderr;
}

function check(status, { scene, result }, ...options) {
  writeFileSync('scene.json', JSON.stringify(scene));
  writeFileSync('result.json', JSON.stringify(result));
  return fcull(status, 'check', 'scene.json', '--against', 'result.json', ...options);
}

function place(object, name, ...position) {
  object.name = name;
  object.position.set(...position);
  return object;
}

const cube = new THREE.BoxGeometry();
const mesh = (name, ...position) => place(new THREE.Mesh(cube), name, ...position);
const sceneOf = (...objects) => new THREE.Scene().add(...objects);
const ahead = () => new THREE.PerspectiveCamera(60, 1, 1, 100);
const ids = ({ scene }) => scene.objects.map(({ id }) => id);
const seen = ({ result }) => result.results[0].visible;
const between = (low, high) => low + (high - low) * THREE.MathUtils.seededRandom();

function scatter(stretch) {
  THREE.MathUtils.seededRandom(1);
  const scene = new THREE.Scene();
  const groups = [scene];
  const kinds = [THREE.Group, THREE.Mesh, THREE.LineSegments, THREE.Points, THREE.Sprite];
  for (let i = 0; i < 3000; i++) {
    const Kind = kinds[i % kinds.length];
    const object = Kind === THREE.Sprite ? new Kind() : new Kind(cube);
    place(object, '', between(-30, 30), between(-30, 30), between(-30, 30));
    object.rotation.set(between(0, 6), between(0, 6), between(0, 6));
    object.scale.setScalar(between(-2, 2));
    if (object.isSprite) object.center.set(between(0, 1), between(0, 1));
    if (object.isSprite || (stretch && !object.isGroup)) object.scale.x *= 3;
    object.layers.set(i % 7 ? 0 : 31);
    groups[i % groups.length].add(object);
    if (object.isGroup && groups.length < 8) groups.push(object);
  }
  return scene;
}

function everyKindOfCamera() {
  const cameras = [];
  for (const system of [THREE.WebGLCoordinateSystem, THREE.WebGPUCoordinateSystem]) {
    for (const reversed of [false, true]) {
      const perspective = new THREE.PerspectiveCamera(80, 1.5, 12, 35);
      for (const camera of [perspective, new THREE.OrthographicCamera(-9, 20, 15, -9, 5, 30)]) {
        camera.coordinateSystem = system;
        camera._reversedDepth = reversed; // as a renderer with a reversed depth buffer does
        camera.setViewOffset(100, 100, 10, 0, 90, 80);
        camera.scale.setScalar(2);
        camera.position.set(between(-9, 9), between(-9, 9), between(-9, 9));
        camera.lookAt(0, 0, 0);
        if (reversed) camera.layers.enable(31);
        cameras.push(camera);
      }
    }
  }
  return cameras;
}

test('fcull and three.js agree exactly where scales are uniform', () => {
  const exported = exportScene(THREE, scatter(false), everyKindOfCamera());
  assert.ok(exported.result.results.every(({ count }) => count > 20 && count < 1500));
  assert.match(check(0, exported, '--strict'), /Passed: 8 cameras/);
});

test('three.js keeps more where objects are stretched', () => {
  const exported = exportScene(THREE, scatter(true), everyKindOfCamera());
  assert.match(check(1, exported), /: 0 dropped, 0 forgiven, [1-9]/);
  check(0, exported, '--allow-extra');
});

test('a planted wrong list fails', () => {
  const exported = exportScene(THREE, sceneOf(mesh('a', 0, 0, -9), mesh('b', 0, 0, -8)), ahead());
  check(0, exported);
  Object.assign(exported.result.results[0], { count: 1, visible: ['a'] });
  assert.match(check(1, exported, '--allow-extra', '--tolerance=0.01'), /dropped b: .* inside/);
});

test('an instance that moved out of a stale bounding sphere is found', () => {
  const trees = place(new THREE.InstancedMesh(cube, undefined, 2), 'trees', 0, 0, 50);
  const scene = sceneOf(trees);
  trees.computeBoundingSphere();
  trees.setMatrixAt(1, new THREE.Matrix4().makeTranslation(0, 0, -60));
  const report = check(1, exportScene(THREE, scene, ahead()), '--allow-extra');
  assert.match(report, /1 dropped of 1 visible\n {2}dropped trees\[1\]/);
  trees.computeBoundingSphere();
  check(0, exportScene(THREE, scene, ahead()), '--allow-extra');
  const whole = exportScene(THREE, scene, ahead(), { instances: false });
  assert.deepEqual([seen(whole), whole.scene.objects[0].weight], [['trees'], 24]);
  check(0, whole);
});

test('bounds are the cached ones, and boxes are added on request', () => {
  const moved = place(new THREE.Mesh(cube.clone()), 'moved', 0, 0, -9);
  moved.geometry.computeBoundingBox();
  moved.geometry.boundingSphere = new THREE.Sphere(new THREE.Vector3(1, 2, 3), 4);
  const [plain] = exportScene(THREE, moved, ahead()).scene.objects;
  assert.deepEqual([plain.center, plain.radius, plain.max], [[1, 2, 3], 4, undefined]);
  const boxed = exportScene(THREE, moved, ahead(), { boxes: true });
  assert.deepEqual(boxed.scene.objects[0].max, [0.5, 0.5, 0.5]);
  check(0, boxed);
});

test('visibility, layers and odd bounds follow the renderer', () => {
  const sky = Object.assign(mesh('sky', 0, 0, 50), { frustumCulled: false });
  const hidden = Object.assign(mesh('hidden', 0, 0, -9), { visible: false });
  const layered = mesh('layered', 0, 0, -9).add(mesh('child', 0, 0, 0));
  const unpainted = mesh('unpainted', 0, 0, -9);
  const flattened = mesh('flattened', 0, 0, -9);
  const empty = place(new THREE.Mesh(), 'empty', 0, 0, 50);
  layered.layers.set(3);
  unpainted.material.visible = false;
  flattened.scale.setScalar(0);
  hidden.add(mesh('child', 0, 0, 0));
  const scene = sceneOf(sky, hidden, layered, unpainted, flattened, empty, mesh('nan', NaN, 0, 0));
  const exported = exportScene(THREE, scene.add(ahead()));
  assert.deepEqual(ids(exported), ['sky', 'layered', 'layered/child', 'flattened', 'empty', 'nan']);
  assert.deepEqual(seen(exported), ['sky', 'layered/child', 'flattened', 'nan']);
  check(0, exported);
});

test('skinned and batched meshes use their own spheres', () => {
  const batch = place(new THREE.BatchedMesh(1, 24, 36), 'batch', 0, 0, 50);
  const instance = batch.addInstance(batch.addGeometry(cube));
  batch.setMatrixAt(instance, new THREE.Matrix4().makeTranslation(0, 0, -60));
  const skin = place(new THREE.SkinnedMesh(cube), 'skin', 0, 0, 50);
  skin.boundingSphere = new THREE.Sphere(new THREE.Vector3(0, 0, -60), 1);
  const exported = exportScene(THREE, sceneOf(batch, skin), new THREE.ArrayCamera([ahead()]));
  assert.deepEqual(seen(exported), ['batch', 'skin']);
  check(0, exported);
});

test('ids are unique, are text, and survive hiding a namesake', () => {
  const names = ['a', 'a', 'a~2', '', 'tab\t\ud800', '木'.repeat(2000)];
  const scene = sceneOf(...names.map((name) => mesh(name, 0, 0, -9)));
  const exported = exportScene(THREE, scene, ahead());
  assert.deepEqual(ids(exported), ['a', 'a~2', 'a~2~2', 'Mesh', 'tab__', '木'.repeat(1000)]);
  check(0, exported, '--strict');
  scene.children[0].visible = false;
  assert.deepEqual(ids(exportScene(THREE, scene, ahead())), ids(exported).slice(1));
});

test('toJSON() is refused with a pointer to the exporter', () => {
  writeFileSync('native.json', JSON.stringify(sceneOf(mesh('a', 0, 0, -9), ahead()).toJSON()));
  assert.match(fcull(2, 'cull', 'native.json'), /fcull-three\.mjs/);
});
