// `fcull check` on what Babylon.js itself selects to draw: healthy, and with faults that people meet.
// Run by run.sh, in a scratch folder that holds Babylon.js.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import test from 'node:test';
import BABYLON from 'babylonjs';

const { AbstractMesh, FreeCamera, Logger, MeshBuilder, NullEngine, Scene, Vector3 } = BABYLON;
Logger.LogLevels = Logger.NoneLogLevel;

// Turned and stretched boxes around twelve cameras. It is the same town every time.
function town(cullingStrategy = AbstractMesh.CULLINGSTRATEGY_STANDARD) {
  let seed = 1;
  const between = (low, high) => low + ((high - low) * (seed = (seed * 48271) % 2147483647)) / 2147483647;
  const vector = (low, high) => new Vector3(between(low, high), between(low, high), between(low, high));
  const size = { width: 1600, height: 900 };
  const engine = new NullEngine();
  engine.getRenderWidth = () => size.width;
  engine.getRenderHeight = () => size.height;
  const scene = new Scene(engine);
  const box = MeshBuilder.CreateBox('box 0', {}, scene);
  const meshes = Array.from({ length: 1500 }, (_, i) => Object.assign(i ? box.clone(`box ${i}`) : box, {
    position: vector(-100, 100), rotation: vector(-3, 3), scaling: vector(1, i % 10 ? 4 : 40), cullingStrategy,
  }));
  const cameras = Array.from({ length: 12 }, (_, i) => {
    const camera = Object.assign(new FreeCamera(`camera ${i}`, vector(-20, 20), scene), { minZ: 0.5, maxZ: 80 });
    camera.setTarget(vector(-100, 100));
    return camera;
  });
  return { scene, meshes, cameras, size };
}

// Babylon's matrices lie in memory as fcull's do, with the translation at 12, 13 and 14.
function saveScene({ meshes, cameras }) {
  writeFileSync('scene.json', JSON.stringify({
    cameras: cameras.map((camera) => ({
      name: camera.name,
      view_projection: [...camera.getViewMatrix(true).multiply(camera.getProjectionMatrix(true)).m],
      depth_range: [-1, 1],
      layers: camera.layerMask,
    })),
    objects: meshes.map((mesh) => ({
      id: mesh.name,
      min: mesh.getBoundingInfo().minimum.asArray(),
      max: mesh.getBoundingInfo().maximum.asArray(),
      transform: [...mesh.computeWorldMatrix(true).m],
      layers: mesh.layerMask,
    })),
  }));
}

// Renders a frame for each camera, and checks its active meshes against the saved scene.
function check(status, { scene, cameras }, ...options) {
  writeFileSync('result.json', JSON.stringify(cameras.map((camera) => {
    scene.activeCamera = camera;
    camera.getProjectionMatrix(true);
    scene.render();
    const { data, length } = scene.getActiveMeshes();
    return { camera: camera.name, visible: data.slice(0, length).map((mesh) => mesh.name) };
  })));
  const args = ['check', 'scene.json', '--against=result.json', '--tolerance=0.001', '--format=json', ...options];
  const done = spawnSync(process.env.FCULL, args, { encoding: 'utf8', maxBuffer: 1 << 26 });
  assert.equal(done.status, status, done.stdout.slice(0, 1000) + done.stderr);
  return JSON.parse(done.stdout);
}

test('its box test passes, with nothing extra', () => {
  const world = town();
  saveScene(world);
  assert.ok(check(0, world).results.every(({ visible }) => visible > 10));
});

test('its sphere test passes within a limit, which culling nothing does not', () => {
  const world = town(AbstractMesh.CULLINGSTRATEGY_BOUNDINGSPHERE_ONLY);
  saveScene(world);
  assert.equal(check(1, world).counts.dropped, 0);
  check(0, world, '--max-extra=100');
  world.scene.skipFrustumClipping = true;
  check(1, world, '--max-extra=100');
});

test('a stale aspect ratio is found at the left and right planes', () => {
  const world = town();
  saveScene(world);
  world.size.width = 1200;
  const { counts, dropped } = check(1, world);
  assert.ok(dropped.causes.left_right > 0.9 * counts.dropped, JSON.stringify(dropped));
  assert.match(dropped.suggests[0], /aspect/);
});

test('a mesh whose bounds were left behind is named, and can be made known', () => {
  const world = town();
  const [mesh] = world.meshes, [camera] = world.cameras;
  mesh.position.set(0, 1000, 0);
  mesh.computeWorldMatrix(true);
  mesh.doNotSyncBoundingInfo = true;
  mesh.position = camera.getFrontPosition(30);
  saveScene(world);
  const { results } = check(1, world);
  assert.deepEqual(results[0].dropped.map(({ id }) => id), [mesh.name]);
  const known = results.map(({ camera: name, dropped }) => ({ camera: name, visible: dropped.map(({ id }) => id) }));
  writeFileSync('known.json', JSON.stringify(known));
  assert.ok(check(0, world, '--known=known.json').counts.known > 0);
});

test('a wrong layer mask is named', () => {
  const world = town();
  world.meshes.forEach((mesh, i) => { mesh.layerMask = 1 << (i % 2); });
  saveScene(world);
  world.cameras.forEach((camera) => { camera.layerMask = 1; });
  assert.match(check(1, world).dropped.suggests[0], /layer mask/);
});
