// Exports a three.js scene for fcull, with the lists of what three.js itself would draw.
// It imports nothing, so it runs in a browser or in node, against your own copy of three.js.
//
//   const { scene, result } = exportScene(THREE, myScene, [myCamera]);
//
// Save each with JSON.stringify, and then:
//
//   fcull check scene.json --against result.json --allow-extra

/**
 * Updates world matrices as a renderer does, and has three.js compute any bounding sphere that it
 * has not cached yet. A cached one is exported as it is, stale or not.
 *
 * @param THREE the three.js module, or an object with its Frustum, Matrix4 and
 *   WebGPUCoordinateSystem
 * @param root a Scene or any other Object3D
 * @param cameras one camera or several; by default, those under `root`
 * @param options.instances false exports an InstancedMesh as one object, not one per instance
 * @param options.boxes true adds each cached bounding box, which three.js does not cull by
 * @returns {{scene: object, result: object}} an fcull scene, and three.js's visible lists for it
 */
export function exportScene(THREE, root, cameras, { instances = true, boxes = false } = {}) {
  root.updateWorldMatrix(true, false);
  root.updateMatrixWorld();
  const nodes = listNodes(root);
  const views = listViews(cameras ?? nodes.map(({ object }) => object).filter((o) => o.isCamera));
  const uniqueId = uniqueNamer();
  const assetOf = assetNamer();
  const drawables = [];
  for (const { object, path, shown } of nodes.filter((node) => isDrawable(node.object))) {
    // Hidden objects take their names too, so that showing one renames no other.
    const id = uniqueId(path);
    const asset = assetOf(object, id);
    const parts = listParts(THREE, object, instances).map((part, i) => ({
      id: part.isInstance ? uniqueId(`${id}[${i}]`) : id,
      asset,
      weight: countPrimitives(object) * (object.isInstancedMesh && !instances ? object.count : 1),
      layers: object.layers.mask >>> 0,
      ...describeBounds(object, part, boxes),
    }));
    if (shown && hasVisibleMaterial(object)) drawables.push({ object, parts });
  }
  return {
    scene: {
      cameras: views.map((view) => describeCamera(THREE, view)),
      objects: drawables.flatMap(({ parts }) => parts),
    },
    result: { results: views.map((view) => listVisible(THREE, view, drawables)) },
  };
}

// ---- Names

// fcull takes 4096 bytes of UTF-8 without control characters. The end of a path says the most.
const cleanName = (name) => String(name).slice(-1000).replace(/[\p{Cc}\p{Cs}]/gu, '_');

// Repeats become name~2, name~3 and so on.
function uniqueNamer() {
  const uses = new Map();
  return (wanted) => {
    let name = wanted;
    while (uses.has(name)) {
      uses.set(wanted, uses.get(wanted) + 1);
      name = `${wanted}~${uses.get(wanted)}`;
    }
    uses.set(name, 1);
    return name;
  };
}

// A geometry's name, else the id of its first user. Uuids and numeric ids differ from run to run.
function assetNamer() {
  const names = new Map();
  return ({ geometry }, id) => {
    if (!names.has(geometry)) names.set(geometry, cleanName(geometry.name || id));
    return names.get(geometry);
  };
}

// Every object with its path of names, which changes only with its ancestors and their namesakes.
function listNodes(root) {
  const nodes = [];
  const visit = (object, path, parentShown) => {
    const shown = parentShown && object.visible !== false;
    nodes.push({ object, path, shown });
    const uniqueChild = uniqueNamer();
    for (const child of object.children) {
      const name = uniqueChild(child.name || child.type);
      visit(child, cleanName(object === root ? name : `${path}/${name}`), shown);
    }
  };
  visit(root, cleanName(root.name || root.type), true);
  return nodes;
}

// ---- Objects

const isDrawable = (object) => object.isMesh || object.isLine || object.isPoints || object.isSprite;

function hasVisibleMaterial({ material, geometry }) {
  if (!Array.isArray(material)) return material.visible;
  return geometry.groups.some((group) => material[group.materialIndex]?.visible);
}

// Triangles, segments or points.
function countPrimitives(object) {
  const { index, attributes, drawRange } = object.geometry;
  const stored = (index ?? attributes.position)?.count ?? 0;
  const vertices = Math.max(0, Math.min(stored - drawRange.start, drawRange.count));
  if (object.isPoints || object.isLineLoop) return vertices;
  if (object.isLineSegments) return Math.floor(vertices / 2);
  return object.isLine ? Math.max(0, vertices - 1) : Math.floor(vertices / 3);
}

// An object's instances, or itself: each a local sphere, perhaps a box, and a world matrix.
function listParts(THREE, object, instances) {
  if (object.isSprite) {
    // A sprite turns to face the camera, so its sphere must not be squashed with its scale.
    const radius = Math.SQRT1_2 + Math.hypot(object.center.x - 0.5, object.center.y - 0.5);
    const scale = object.matrixWorld.getMaxScaleOnAxis();
    const matrix = new THREE.Matrix4().makeScale(scale, scale, scale);
    const sphere = { center: { x: 0, y: 0, z: 0 }, radius };
    return [{ sphere, matrix: matrix.copyPosition(object.matrixWorld) }];
  }
  const split = object.isInstancedMesh && instances;
  // As in Frustum.intersectsObject: instanced, skinned and batched meshes have their own bounds.
  const owner = object.boundingSphere === undefined || split ? object.geometry : object;
  if (owner.boundingSphere === null) owner.computeBoundingSphere();
  const bounds = { sphere: owner.boundingSphere, box: owner.boundingBox };
  if (!split) return [{ ...bounds, matrix: object.matrixWorld }];
  return Array.from({ length: object.count }, (_, i) => {
    const matrix = new THREE.Matrix4();
    object.getMatrixAt(i, matrix);
    return { ...bounds, matrix: matrix.premultiply(object.matrixWorld), isInstance: true };
  });
}

const xyz = ({ x, y, z }) => [x, y, z];
const allFinite = (...numbers) => numbers.flat().every(Number.isFinite);

function describeBounds(object, { sphere, box, matrix }, boxes) {
  // JSON has no NaN or infinity, and three.js draws what has them.
  if (!allFinite(xyz(sphere.center), sphere.radius, matrix.elements)) {
    return { always_visible: true };
  }
  if (sphere.radius < 0 && !object.frustumCulled) return { always_visible: true };
  const withBox = boxes && box && !box.isEmpty() && allFinite(xyz(box.min), xyz(box.max));
  return {
    center: xyz(sphere.center),
    radius: sphere.radius < 0 ? -1 : sphere.radius,
    ...(withBox && { min: xyz(box.min), max: xyz(box.max) }),
    transform: [...matrix.elements],
    ...(!object.frustumCulled && { always_visible: true }),
  };
}

// ---- Cameras

function listViews(cameras) {
  const uniqueName = uniqueNamer();
  const singles = [cameras].flat().flatMap((c) => (c.isArrayCamera ? c.cameras : c));
  return [...new Set(singles)].map((camera) => {
    camera.updateWorldMatrix(true, false);
    return { camera, name: uniqueName(cleanName(camera.name || camera.type)) };
  });
}

function describeCamera(THREE, { camera, name }) {
  const zeroToOne = camera.coordinateSystem === THREE.WebGPUCoordinateSystem;
  return {
    name,
    // Not matrixWorld: three.js leaves a camera's scale out of the matrix that it draws with.
    view: [...camera.matrixWorldInverse.elements],
    projection: [...camera.projectionMatrix.elements],
    depth_range: camera.reversedDepth ? [1, 0] : [zeroToOne ? 0 : -1, 1],
    layers: camera.layers.mask >>> 0,
  };
}

// The renderers' own test, which keeps or drops all of an InstancedMesh at once.
function listVisible(THREE, { camera, name }, drawables) {
  const frustum = new THREE.Frustum().setFromProjectionMatrix(
    new THREE.Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse),
    camera.coordinateSystem,
    camera.reversedDepth,
  );
  const intersects = (object) =>
    object.intersectsFrustum?.(frustum) ?? // newer releases let a subclass decide
    (object.isSprite ? frustum.intersectsSprite(object) : frustum.intersectsObject(object));
  const visible = drawables
    .filter(({ object }) => object.layers.test(camera.layers))
    .filter(({ object }) => !object.frustumCulled || intersects(object))
    .flatMap(({ parts }) => parts.map(({ id }) => id));
  return { camera: name, count: visible.length, visible };
}
