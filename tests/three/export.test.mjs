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

// The ids that fcull keeps, for each camera.
function cull({ scene }) {
  writeFileSync('scene.json', JSON.stringify(scene));
  const { results } = JSON.parse(fcull(0, 'cull', 'scene.json', '--strict', '--format=json'));
  return results.map(({ visible }) => visible);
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
    if (object.isPoints) object.material.size = 0; // see the test of points for their size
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

// ---- Weights

const weightOf = (object) => exportScene(THREE, object, ahead()).scene.objects[0].weight;

test('a BatchedMesh weighs what its draw list holds', () => {
  const ball = new THREE.SphereGeometry();
  const batch = new THREE.BatchedMesh(2000, 9000, 9000);
  const shapes = [batch.addGeometry(cube, 100, 300), batch.addGeometry(ball)];
  for (let i = 0; i < 1000; i++) batch.addInstance(shapes[i % 2]);
  for (const id of [0, 1, 500]) batch.deleteInstance(id);
  batch.setVisibleAt(7, false);
  batch.perObjectFrustumCulled = false;
  batch.onBeforeRender({}, null, ahead(), batch.geometry, batch.material);
  const counts = batch._multiDrawCounts.slice(0, batch._multiDrawCount);
  assert.equal(counts.length, 996);
  assert.equal(weightOf(batch), counts.reduce((a, b) => a + b) / 3);
});

test('an InstancedBufferGeometry weighs all its instances', () => {
  const geometry = new THREE.InstancedBufferGeometry().copy(cube);
  const grass = new THREE.Mesh(geometry);
  geometry.instanceCount = 1000;
  assert.equal(weightOf(grass), 12 * 1000);
  geometry.setAttribute('at', new THREE.InstancedBufferAttribute(new Float32Array(600), 3));
  assert.equal(weightOf(grass), 12 * 200);
  geometry.instanceCount = Infinity;
  const shared = new THREE.InstancedInterleavedBuffer(new Float32Array(600), 6, 4);
  geometry.setAttribute('at', new THREE.InterleavedBufferAttribute(shared, 3, 0));
  assert.equal(weightOf(grass), 12 * 400);
  geometry.instanceCount = 5;
  assert.equal(weightOf(grass), 12 * 5);
  assert.equal(weightOf(new THREE.InstancedMesh(geometry, undefined, 3)), 12);
  assert.equal(weightOf(Object.assign(new THREE.Sprite(), { count: 50 })), 2 * 50);
});

test('weights follow draw ranges and groups', () => {
  const [on, off] = [true, false].map((visible) => new THREE.MeshBasicMaterial({ visible }));
  const box = new THREE.Mesh(cube.clone(), [on, off, on]); // a group of 6 indices for each face
  assert.equal(weightOf(box), 4);
  box.geometry.addGroup(0, Infinity, 0);
  assert.equal(weightOf(box), 4 + 12);
  box.geometry.setDrawRange(3, 12);
  assert.equal(weightOf(box), 1 + 1 + 4);
  box.material = on;
  assert.equal(weightOf(box), 4);
  const madeByShader = new THREE.BufferGeometry();
  assert.equal(weightOf(new THREE.Mesh(madeByShader)), 0);
  madeByShader.setDrawRange(0, 30);
  assert.equal(weightOf(new THREE.Mesh(madeByShader)), 10);
});

// ---- WebXR

test("WebXR's cameras keep their rig's pose and scale", () => {
  const rig = place(new THREE.Group(), 'rig', 500, 0, 0);
  rig.rotation.y = Math.PI / 2;
  rig.scale.setScalar(10);
  const scene = sceneOf(rig, mesh('ahead', -200, 0, 0), mesh('aside', 480, 0, -50));
  scene.updateMatrixWorld();
  const headset = new THREE.ArrayCamera([ahead(), ahead()]);
  [headset, ...headset.cameras].forEach((camera, i) => {
    // As WebXRManager does in each frame.
    if (camera !== headset) camera.viewport = new THREE.Vector4();
    camera.matrix.makeTranslation(i === 2 ? 0.03 : -0.03, 1.6, 0);
    camera.matrix.decompose(camera.position, camera.quaternion, camera.scale);
    camera.matrixWorld.multiplyMatrices(rig.matrixWorld, camera.matrix);
    camera.matrixWorldInverse.copy(camera.matrixWorld).invert();
  });
  const views = headset.cameras.map((camera) => [...camera.matrixWorldInverse.elements]);
  for (const cameras of [headset, headset.cameras]) {
    const exported = exportScene(THREE, scene, cameras);
    assert.deepEqual(exported.scene.cameras.map(({ view }) => view), views);
    assert.deepEqual(cull(exported), [['ahead'], ['ahead']]);
    check(0, exported);
  }
});

// ---- Sizes that are set on the screen

test('a sprite without attenuation is kept, and check tells when three.js loses it', () => {
  const material = new THREE.SpriteMaterial({ sizeAttenuation: false });
  const label = place(new THREE.Sprite(material), 'label', 0, 0, -50);
  label.scale.set(0.5, 0.1, 1); // 25 by 5 at this depth, where the picture ends at x = 28.9
  const verdicts = [[20, 0, 0], [40, 0, 1], [43, 0, 0], [40, Math.PI / 2, 0]];
  for (const [x, rotation, status] of verdicts) {
    label.position.x = x;
    material.rotation = rotation;
    const exported = exportScene(THREE, label, ahead());
    assert.deepEqual(cull(exported), [['label']]);
    check(status, exported);
  }
});

test('points are kept while any of their pixels may show', () => {
  const geometry = new THREE.BufferGeometry().setFromPoints([new THREE.Vector3()]);
  const point = (name, x, options) =>
    place(new THREE.Points(geometry, new THREE.PointsMaterial(options)), name, x, 0, -50);
  for (const fov of [30, 150]) {
    // gl_PointSize is size * (height / 2) / depth, so half a point is size / 2 / depth in NDC.
    const touching = (50 + 4 / 2) * Math.tan(THREE.MathUtils.degToRad(fov / 2));
    const scene = sceneOf(
      point('touching', touching, { size: 4 }),
      point('outside', touching + 100, { size: 4 }),
      point('in pixels', touching + 100, { size: 4, sizeAttenuation: false }),
    );
    const exported = exportScene(THREE, scene, new THREE.PerspectiveCamera(fov, 1, 1, 100));
    assert.deepEqual(cull(exported), [['touching', 'in pixels']]);
    check(0, exported);
    const flat = exportScene(THREE, scene, new THREE.OrthographicCamera());
    assert.deepEqual(cull(flat), [ids(flat)]);
    check(0, flat);
  }
});

// ---- Levels of detail

function lodOf(name, distances, hysteresis = 0) {
  const lod = place(new THREE.LOD(), name, 0, 0, 0);
  distances.forEach((distance, i) => lod.addLevel(mesh(`${i}`, 0, 0, 0), distance, hysteresis));
  return lod;
}

function cameraAt(z, zoom = 1) {
  const camera = place(new THREE.PerspectiveCamera(120, 1, 0.1, 1000), '', 0, 0, z);
  camera.zoom = zoom;
  camera.updateProjectionMatrix();
  return camera;
}

// Every level that LOD.update shows, starting from each state that it can have been left in.
function levelsShown(lod, camera) {
  const shown = new Set();
  for (let before = 0; before < lod.levels.length; before++) {
    lod.levels.forEach(({ object }, i) => (object.visible = i <= before));
    lod.update(camera);
    for (const { object } of lod.levels) if (object.visible) shown.add(`lod/${object.name}`);
  }
  return [...shown].sort();
}

test('fcull keeps exactly the levels that LOD.update can show', () => {
  THREE.MathUtils.seededRandom(2);
  for (let round = 0; round < 24; round++) {
    const distances = [between(0, 20), between(20, 40), between(40, 45), between(45, 90)];
    const lod = lodOf('lod', distances, round % 2 ? between(0, 0.5) : 0);
    lod.transition = round % 3 === 0;
    lod.position.set(between(-1, 1), between(-1, 1), between(-1, 1));
    lod.rotation.y = between(0, 6);
    for (const { object } of lod.levels) {
      object.position.set(between(-2, 2), between(-2, 2), between(-2, 2));
      object.scale.set(between(1, 2), round % 4 === 0 ? 0 : 1, 1);
      object.geometry = cube.clone();
      object.geometry.computeBoundingBox();
      object.visible = between(0, 1) < 0.3;
    }
    const zoom = between(0.5, 2);
    const cameras = Array.from({ length: 100 }, () => cameraAt(between(12, 150), zoom));
    const exported = exportScene(THREE, sceneOf(lod), cameras, { boxes: round % 5 === 0 });
    assert.deepEqual(cull(exported), cameras.map((camera) => levelsShown(lod, camera)));
    check(0, exported);
  }
});

test('cameras of different zooms each keep their level', () => {
  const lod = lodOf('lod', [0, 10, 20, 400]);
  const cameras = [cameraAt(30), cameraAt(30, 4), cameraAt(15, 0.5), cameraAt(10)];
  const exported = exportScene(THREE, sceneOf(lod), cameras);
  cull(exported).forEach((kept, i) => {
    assert.ok(kept.includes(levelsShown(lod, cameras[i])[0]));
    assert.ok(!kept.includes('lod/3'));
  });
  check(0, exported);
});

test('a camera exactly where levels switch passes the check', () => {
  const exported = exportScene(THREE, sceneOf(lodOf('lod', [0, 10])), cameraAt(10));
  assert.ok(cull(exported)[0].includes('lod/1'));
  check(0, exported, '--allow-extra');
});

test("an ArrayCamera chooses its cameras' levels", () => {
  const array = place(new THREE.ArrayCamera([cameraAt(5)]), '', 0, 0, 50);
  const exported = exportScene(THREE, sceneOf(lodOf('lod', [0, 10])), array);
  assert.deepEqual(cull(exported), [['lod/1']]);
  check(0, exported);
});

test('LODs that are nested, hidden, switched by hand or never reached', () => {
  const nested = lodOf('nested', [50]).addLevel(lodOf('inner', [0, 10]), 0);
  const hidden = Object.assign(lodOf('hidden', [0, 10]), { visible: false });
  const manual = Object.assign(lodOf('manual', [0, 10]), { autoUpdate: false });
  manual.levels[1].object.visible = false;
  const tied = lodOf('tied', [0, 0]).add(mesh('no level', 0, 0, 0));
  const scene = sceneOf(nested, hidden, manual, tied);
  const exported = exportScene(THREE, scene, [cameraAt(5), cameraAt(11), cameraAt(51)]);
  const always = ['manual/0', 'tied/1', 'tied/no level'];
  const levels = ['nested/inner/0', 'nested/inner/1', 'nested/0'];
  assert.deepEqual(cull(exported), levels.map((level) => [level, ...always]));
  check(0, exported);
});

test('an LOD on a layer that the camera lacks is drawn as it stands', () => {
  const lod = lodOf('lod', [0, 10]);
  lod.layers.set(5);
  lod.levels[0].object.visible = false;
  const exported = exportScene(THREE, sceneOf(lod), cameraAt(5));
  assert.ok(cull(exported)[0].includes('lod/1'));
  check(0, exported);
});
