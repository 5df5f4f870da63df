// Prunes a model and packs it as docs/assets.md says. Each result must be valid glTF, and rays
// from every camera must hit the same materials at the same distances as in the original.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import validator from 'gltf-validator';
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

const GUIDE = fs.readFileSync('assets.md', 'utf8');
const TRANSFORM_OPTIONS = GUIDE.match(/^gltf-transform prune \S+ \S+ (.*)$/m)[1].split(' ');
const PACK_OPTIONS = GUIDE.match(/^gltfpack -i \S+ -o \S+ (.*)$/m)[1].split(' ');
const PIXEL = Buffer.from('iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==', 'base64');

// The cameras look down -Z. Each kind of node stands once in front of them and once behind.
function makeModel() {
  const json = { asset: { version: '2.0' }, extensionsUsed: ['EXT_mesh_gpu_instancing'], scene: 0 };
  const add = (key, element) => (json[key] ??= []).push(element) - 1;
  let data = Buffer.alloc(0);
  const view = (bytes) => {
    const index = add('bufferViews', { buffer: 0, byteOffset: data.length, byteLength: bytes.length });
    data = Buffer.concat([data, bytes, Buffer.alloc(-bytes.length & 3)]);
    return index;
  };
  const accessor = (type, rows, Numbers = Float32Array) => {
    const extremes = (pick) => rows[0].map((_, k) => pick(...rows.map((row) => row[k])));
    return add('accessors', {
      type, count: rows.length, componentType: Numbers === Float32Array ? 5126 : 5123,
      bufferView: view(Buffer.from(new Numbers(rows.flat()).buffer)), min: extremes(Math.min), max: extremes(Math.max),
    });
  };
  const thrice = (row) => [row, row, row];
  const triangle = (name, z, attributes = {}, more = {}) => ({
    attributes: { POSITION: accessor('VEC3', [[-1, -1, z], [1, -1, z], [0, 1, z]]), ...attributes },
    // gltfpack would merge materials that differ only in name.
    material: add('materials', { name, doubleSided: true, emissiveFactor: [json.accessors.length / 100, 0, 0] }), ...more,
  });
  const mesh = (...primitives) => add('meshes', { primitives });
  const roots = [];
  const root = (node) => roots[roots.push(add('nodes', node)) - 1];
  const channels = [], samplers = [];
  const animate = (node, property, output) => channels.push({
    target: { node, path: property }, sampler: samplers.push({ input: accessor('SCALAR', [[0], [1]]), output }) - 1,
  });
  const camera = add('cameras', { type: 'perspective', perspective: { yfov: 1.2, aspectRatio: 1.5, znear: 0.1, zfar: 50 } });

  for (const [side, z] of [['front', -10], ['back', 30]]) {
    const named = (kind) => `${side}-${kind}`;
    const at = (kind, x, y) => ({ name: named(kind), translation: [x, y, z] });
    const textured = triangle(named('textured'), 0, { TEXCOORD_0: accessor('VEC2', thrice([0, 0])) });
    const image = add('images', { name: named('image'), mimeType: 'image/png', bufferView: view(PIXEL) });
    json.materials[textured.material].pbrMetallicRoughness = { baseColorTexture: { index: add('textures', { source: image }) } };
    root({ ...at('textured', -6, 3), mesh: mesh(textured) });

    const morphed = (kind) => mesh(triangle(named(kind), 0, {}, { targets: [{ POSITION: accessor('VEC3', thrice([0, 1, 0])) }] }));
    root({ ...at('posed', -3, 3), mesh: morphed('posed'), weights: [0.5] });
    animate(root({ ...at('morphing', 0, 3), mesh: morphed('morphing') }), 'weights', accessor('SCALAR', [[0], [1]]));
    animate(root({ ...at('moving', 3, 3), mesh: mesh(triangle(named('moving'), 0)) }), 'translation', accessor('VEC3', [[3, 3, z], [6, 3, z]]));

    const skinning = { JOINTS_0: accessor('VEC4', thrice([0, 0, 0, 0]), Uint16Array), WEIGHTS_0: accessor('VEC4', thrice([1, 0, 0, 0])) };
    root({ name: named('skinned'), mesh: mesh(triangle(named('skinned'), 0, skinning)), skin: add('skins', { joints: [root(at('joint', -6, 0))] }) });

    const attributes = { TRANSLATION: accessor('VEC3', [[0, 0, 0], [0, 0, 40]]) };
    root({ ...at('instanced', -3, 0), mesh: mesh(triangle(named('instanced'), 0)), extensions: { EXT_mesh_gpu_instancing: { attributes } } });
    root({ ...at('split', 3, 0), mesh: mesh(triangle(named('part'), 0), triangle(`back-part-of-${side}`, 40)) });
  }
  root({ name: 'main', camera });
  root({ name: 'back-rig', translation: [0, 0, 9], mesh: mesh(triangle('back-rig', 0)), children: [add('nodes', { name: 'mounted', camera, translation: [1, 0, -8] })] });
  json.scenes = [{ nodes: roots }, { nodes: [root({ name: 'shared', translation: [0, 0, 30], mesh: mesh(triangle('shared', 0)) })] }];
  json.animations = [{ channels, samplers }];
  json.buffers = [{ byteLength: data.length }];
  return { json, data };
}

function toGlb({ json, data }) {
  const words = (...numbers) => Buffer.from(new Uint32Array(numbers).buffer);
  const text = Buffer.from(JSON.stringify(json));
  const padded = Buffer.concat([text, Buffer.alloc(-text.length & 3, ' ')]);
  return Buffer.concat([Buffer.from('glTF'), words(2, 28 + padded.length + data.length, padded.length), Buffer.from('JSON'),
    padded, words(data.length), Buffer.from('BIN\0'), data]);
}

const readBeside = (file, uri) => fs.readFileSync(path.join(path.dirname(file), decodeURIComponent(uri)));

function read(file) {
  const bytes = fs.readFileSync(file);
  if (file.endsWith('.glb')) {
    const end = 20 + bytes.readUInt32LE(12);
    return { json: JSON.parse(bytes.subarray(20, end)), data: bytes.subarray(end + 8) };
  }
  const json = JSON.parse(bytes);
  const data = readBeside(file, json.buffers[0].uri);
  delete json.buffers[0].uri;
  return { json, data };
}

async function errorsOf(file) {
  const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)), {
    externalResourceFunction: async (uri) => new Uint8Array(readBeside(file, uri)),
  });
  return report.issues.messages.filter((message) => message.severity === 0);
}

// What a grid of rays from each camera hits, at the start and the middle of the animation.
async function pictures(file) {
  const model = read(file);
  model.json.materials.forEach((material) => delete material.pbrMetallicRoughness); // Node cannot decode images
  const { scene, animations } = await new GLTFLoader().parseAsync(new Uint8Array(toGlb(model)).buffer, '');
  const mixer = new THREE.AnimationMixer(scene), rays = new THREE.Raycaster(), hits = [];
  mixer.clipAction(animations[0]).play();
  for (const time of [0, 0.5]) {
    mixer.setTime(time);
    scene.updateMatrixWorld(true);
    for (const name of ['main', 'mounted']) {
      const camera = scene.getObjectByName(name).getObjectByProperty('isCamera', true);
      for (let i = 0; i < 41 * 41; i++) {
        rays.setFromCamera(new THREE.Vector2(i % 41 / 20.3 - 0.99, Math.floor(i / 41) / 20.3 - 0.99), camera);
        const [hit] = rays.intersectObject(scene);
        hits.push(hit ? `${hit.object.material.name} ${hit.distance.toFixed(3)}` : '');
      }
    }
  }
  return hits;
}

const { json, data } = makeModel();
fs.mkdirSync('source files', { recursive: true });
fs.mkdirSync('out', { recursive: true });
fs.writeFileSync('source files/model.glb', toGlb({ json, data }));
fs.writeFileSync('source files/model.bin', data);
fs.writeFileSync('source files/model.gltf', JSON.stringify({ ...json, buffers: [{ ...json.buffers[0], uri: 'model.bin' }] }, null, 1));

for (const [ending, options, keptBehind] of [
  ['glb', [], ['back-morphing', 'back-part-of-front']],
  ['gltf', [], ['back-morphing', 'back-part-of-front']],
  ['glb', ['--primitives'], ['back-morphing']],
]) {
  test(`a .${ending} with options [${options}]`, async () => {
    const [source, pruned, lean, packed] = [`source files/model.${ending}`, `out/pruned.${ending}`, 'out/lean.glb', 'out/small.glb'];
    execFileSync(process.env.FCULL, ['prune', source, '-o', pruned, ...options]);
    execFileSync('node_modules/.bin/gltf-transform', ['prune', pruned, lean, ...TRANSFORM_OPTIONS]);
    execFileSync('node_modules/.bin/gltfpack', ['-i', lean, '-o', packed, ...PACK_OPTIONS]);

    const expected = await pictures(source);
    const shown = new Set(expected.filter(Boolean).map((hit) => hit.split(' ')[0]));
    assert.deepEqual(shown, new Set(json.materials.map((m) => m.name).filter((name) => name.startsWith('front'))));
    for (const file of [source, pruned, lean, packed]) {
      assert.deepEqual(await errorsOf(file), [], file);
      assert.deepEqual(await pictures(file), expected, file);
    }
    const small = read(lean).json;
    assert.deepEqual(small.materials.map((m) => m.name).filter((name) => name.startsWith('back')).sort(), keptBehind);
    assert.deepEqual(small.images.map((image) => image.name), ['front-image']);
    assert.ok(small.materials.some((m) => m.name === 'shared'));
  });
}
