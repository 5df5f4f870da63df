// Exports a three.js scene for fcull, with the lists of what three.js itself would draw.
// It imports nothing, so it runs in a browser or in node, against your own copy of three.js.
//
//   const { scene, result } = exportScene(THREE, myScene, [myCamera]);
//
// Save each with JSON.stringify, and then:
//
//   fcull check scene.json --against result.json --max-extra 50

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
  const views = listViews(cameras ?? camerasUnder(root));
  const nodes = listNodes(root, views);
  const uniqueId = uniqueNamer();
  const assetOf = assetNamer();
  const drawables = [];
  for (const { object, path, shown, level } of nodes.filter((node) => isDrawable(node.object))) {
    // Hidden objects take their names too, so that showing one renames no other.
    const id = uniqueId(path);
    const asset = assetOf(object, id);
    const isSplit = object.isInstancedMesh && instances;
    const weight = countPrimitives(object) * (isSplit ? 1 : countInstances(object));
    const padding = overhang(object, views);
    const parts = listParts(THREE, object, isSplit).map((part, i) => ({
      id: isSplit ? uniqueId(`${id}[${i}]`) : id,
      asset,
      weight,
      layers: object.layers.mask >>> 0,
      ...describeBounds(object, boxes ? part : { ...part, box: null }, padding, level),
    }));
    if (shown && listDrawnGroups(object).length > 0) {
      drawables.push({ object, parts, padding, level });
    }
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
// `level` is the range of distances in which the LODs above an object show it, if there are any.
function listNodes(root, views) {
  const nodes = [];
  const visit = (object, path, shown, level) => {
    nodes.push({ object, path, shown, level });
    const uniqueChild = uniqueNamer();
    for (const child of object.children) {
      const name = uniqueChild(child.name || child.type);
      const childPath = cleanName(object === root ? name : `${path}/${name}`);
      const range = levelRange(object, child, views);
      if (range) {
        const childLevel = level ? intersectRanges(level, range) : range;
        visit(child, childPath, shown && childLevel.min < childLevel.max, childLevel);
      } else {
        visit(child, childPath, shown && child.visible !== false, level);
      }
    }
  };
  visit(root, cleanName(root.name || root.type), root.visible !== false, null);
  return nodes;
}

// ---- Levels of detail

// The distances from an LOD's origin at which LOD.update may show a child, whatever it showed
// before. Null if the child's own `visible` decides instead.
function levelRange(lod, child, views) {
  if (!lod.isLOD || !lod.autoUpdate || lod.levels.length < 2) return null;
  const { levels } = lod;
  const isChild = ({ object }) => object === child;
  const first = levels.findIndex(isChild);
  if (first < 0) return null;
  // A camera that shares no layer with the LOD does not update it, and draws it as it is.
  if (child.visible && views.some(({ viewer }) => !lod.layers.test(viewer.layers))) return null;

  // Hysteresis keeps a level nearer than its distance, and a transition fades it in there.
  const starts = levels.map(({ distance, hysteresis = 0 }) => distance * (1 - hysteresis));
  let min = Math.max(0, ...starts.slice(1, first + 1));
  if (lod.transition && first > 1) min = Math.max(min, levels[first - 1].distance);
  const max = levels[levels.findLastIndex(isChild) + 1]?.distance ?? Infinity;

  // three.js divides a distance by the camera's zoom, and one range has to serve every camera.
  const zooms = views.length > 0 ? views.map(({ viewer }) => viewer.zoom ?? 1) : [1];
  return {
    origin: worldPosition(lod),
    min: min * zooms.reduce((a, b) => Math.min(a, b)),
    max: max * zooms.reduce((a, b) => Math.max(a, b)),
  };
}

// For an LOD inside a level of another, measured from the inner one's origin.
function intersectRanges(outer, inner) {
  const apart = outer.origin.distanceTo(inner.origin);
  return {
    origin: inner.origin,
    min: Math.max(inner.min, outer.min - apart),
    max: outer.min < outer.max ? Math.min(inner.max, outer.max + apart) : 0,
  };
}

// fcull measures to the centre of an object's box, and three.js to the LOD's origin. So a level
// gets a box that is centred there and holds its bounds.
function describeLevel({ sphere, box, matrix }, { origin, min, max }) {
  const center = xyz(origin.clone().applyMatrix4(matrix.clone().invert()));
  const low = box ? xyz(box.min) : xyz(sphere.center).map((x) => x - sphere.radius);
  const high = box ? xyz(box.max) : xyz(sphere.center).map((x) => x + sphere.radius);
  const half = center.map((x, axis) => Math.max(x - low[axis], high[axis] - x));
  return {
    min: center.map((x, axis) => x - half[axis]),
    max: center.map((x, axis) => x + half[axis]),
    ...(min > 0 && { min_distance: min }),
    ...(max < Infinity && { max_distance: max }),
  };
}

// ---- Objects

const isDrawable = (object) => object.isMesh || object.isLine || object.isPoints || object.isSprite;

const xyz = ({ x, y, z }) => [x, y, z];
const allFinite = (...numbers) => numbers.flat().every(Number.isFinite);
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const worldPosition = (object) => object.position.clone().setFromMatrixPosition(object.matrixWorld);

// The runs of vertices that have a visible material. Groups count only with a list of materials.
function listDrawnGroups({ material, geometry }) {
  const groups = Array.isArray(material)
    ? geometry.groups.map((group) => ({ ...group, material: material[group.materialIndex] }))
    : [{ start: 0, count: Infinity, material }];
  return groups.filter((group) => group.material?.visible);
}

// The triangles, segments or points of one instance, or of all of a BatchedMesh.
function countPrimitives(object) {
  if (object.isBatchedMesh) return countBatchedTriangles(object);
  const { index, attributes, drawRange } = object.geometry;
  const stored = (index ?? attributes.position)?.count ?? Infinity;
  const countGroup = (group) => {
    const start = Math.max(0, drawRange.start, group.start);
    const end = Math.min(stored, drawRange.start + drawRange.count, group.start + group.count);
    if (end <= start || end === Infinity) return 0;
    const vertices = end - start;
    if (object.isPoints || object.isLineLoop) return vertices;
    if (object.isLineSegments) return Math.floor(vertices / 2);
    return object.isLine ? vertices - 1 : Math.floor(vertices / 3);
  };
  return sum(listDrawnGroups(object).map(countGroup));
}

function countBatchedTriangles(batch) {
  let triangles = 0;
  let remaining = batch.instanceCount;
  for (let id = 0; remaining > 0 && id < batch.maxInstanceCount; id++) {
    let geometryId;
    try {
      geometryId = batch.getGeometryIdAt(id);
    } catch {
      continue; // three.js has no other public way to tell that an instance was deleted
    }
    remaining--;
    if (batch.getVisibleAt(id)) {
      triangles += Math.floor(batch.getGeometryRangeAt(geometryId).count / 3);
    }
  }
  return triangles;
}

function countInstances(object) {
  const { isInstancedBufferGeometry, instanceCount, attributes } = object.geometry;
  if (object.isInstancedMesh || !isInstancedBufferGeometry) return object.count ?? 1;
  // instanceCount is infinite by default, and then the instanced attributes set the limit.
  const capacities = Object.values(attributes)
    .map((attribute) => (attribute.isInterleavedBufferAttribute ? attribute.data : attribute))
    .filter((buffer) => buffer.meshPerAttribute)
    .map((buffer) => buffer.meshPerAttribute * buffer.count);
  if (capacities.length > 0) return Math.min(instanceCount, Math.max(...capacities));
  return Number.isFinite(instanceCount) ? instanceCount : 0;
}

const isPerspective = (camera) => camera.projectionMatrix.elements[11] !== 0;

// How far an object is drawn outside its bounding sphere, in world units. This is infinite if its
// size is set on the screen, since it then grows with distance.
function overhang(object, views) {
  if (object.isSprite) return object.material.sizeAttenuation === false ? Infinity : 0;
  if (!object.isPoints) return 0;
  const materials = listDrawnGroups(object).map(({ material }) => material);
  const size = Math.max(0, ...materials.map((material) => material.size ?? 0));
  if (size === 0) return 0;
  if (materials.some((material) => material.sizeAttenuation === false)) return Infinity;
  if (!views.every(({ camera }) => isPerspective(camera))) return Infinity;
  // An attenuated point is a square of side size * tan(fov / 2). Allow for at least 90 degrees.
  const tangents = views.map(({ camera }) => Math.abs(1 / camera.projectionMatrix.elements[5]));
  return size * tangents.reduce((a, b) => Math.max(a, b), 1) * Math.SQRT1_2;
}

// An object's instances, or itself: each a local sphere, perhaps a box, and a world matrix.
function listParts(THREE, object, isSplit) {
  if (object.isSprite) {
    // A sprite turns to face the camera, so its sphere must not be squashed with its scale.
    const radius = Math.SQRT1_2 + Math.hypot(object.center.x - 0.5, object.center.y - 0.5);
    const scale = object.matrixWorld.getMaxScaleOnAxis();
    const matrix = new THREE.Matrix4().makeScale(scale, scale, scale);
    const sphere = { center: { x: 0, y: 0, z: 0 }, radius };
    return [{ sphere, matrix: matrix.copyPosition(object.matrixWorld) }];
  }
  // As in Frustum.intersectsObject: instanced, skinned and batched meshes have their own bounds.
  const owner = object.boundingSphere === undefined || isSplit ? object.geometry : object;
  if (owner.boundingSphere === null) owner.computeBoundingSphere();
  const bounds = { sphere: owner.boundingSphere, box: owner.boundingBox };
  if (!isSplit) return [{ ...bounds, matrix: object.matrixWorld }];
  return Array.from({ length: object.count }, (_, i) => {
    const matrix = new THREE.Matrix4();
    object.getMatrixAt(i, matrix);
    return { ...bounds, matrix: matrix.premultiply(object.matrixWorld) };
  });
}

function describeBounds(object, { sphere, box, matrix }, padding, level) {
  // JSON has no NaN or infinity, and three.js draws what has them.
  if (!allFinite(xyz(sphere.center), sphere.radius, matrix.elements)) {
    return { always_visible: true };
  }
  const alwaysVisible = !object.frustumCulled || padding === Infinity;
  if (sphere.radius < 0 && alwaysVisible) return { always_visible: true };
  const withBox = box && !box.isEmpty() && allFinite(xyz(box.min), xyz(box.max));
  const bounds = {
    center: xyz(sphere.center),
    radius: sphere.radius < 0 ? -1 : sphere.radius,
    ...(withBox && { min: xyz(box.min), max: xyz(box.max) }),
    transform: [...matrix.elements],
  };
  if (alwaysVisible) return { ...bounds, always_visible: true };
  if (padding > 0) bounds.padding = padding;
  if (!level || sphere.radius < 0) return bounds;
  if (matrix.determinant() !== 0) {
    return { ...bounds, ...describeLevel({ sphere, box: withBox ? box : null, matrix }, level) };
  }
  // A flattened object has no local point for the LOD's origin, so it is given in world space.
  const inWorld = {
    center: level.origin.clone().copy(sphere.center).applyMatrix4(matrix),
    radius: sphere.radius * matrix.getMaxScaleOnAxis(),
  };
  const identity = matrix.clone().identity();
  return describeBounds(object, { sphere: inWorld, matrix: identity }, padding, level);
}

// ---- Cameras

function camerasUnder(root) {
  const cameras = [];
  root.traverse((object) => object.isCamera && cameras.push(object));
  return cameras;
}

// Each single camera. Its `viewer` chooses the levels of detail: its ArrayCamera, else itself.
function listViews(cameras) {
  const viewers = new Map();
  for (const viewer of [cameras].flat()) {
    updateCamera(viewer, viewer.isArrayCamera || viewer.viewport);
    for (const camera of viewer.isArrayCamera ? viewer.cameras : [viewer]) {
      if (camera !== viewer) updateCamera(camera, true);
      if (camera !== viewer || !viewers.has(camera)) viewers.set(camera, viewer);
    }
  }
  const uniqueName = uniqueNamer();
  return [...viewers].map(([camera, viewer]) => {
    return { camera, viewer, name: uniqueName(cleanName(camera.name || camera.type)) };
  });
}

// WebXR's cameras have no parent: it multiplies the rig into their world matrices itself, and an
// update would undo that.
function updateCamera(camera, mayBeXr) {
  const isInRig = mayBeXr && camera.parent === null && !camera.matrixWorld.equals(camera.matrix);
  if (!isInRig) camera.updateWorldMatrix(true, false);
}

function describeCamera(THREE, { camera, viewer, name }) {
  const zeroToOne = camera.coordinateSystem === THREE.WebGPUCoordinateSystem;
  return {
    name,
    // Not matrixWorld: three.js leaves a camera's scale out of the matrix that it draws with.
    view: [...camera.matrixWorldInverse.elements],
    projection: [...camera.projectionMatrix.elements],
    depth_range: camera.reversedDepth ? [1, 0] : [zeroToOne ? 0 : -1, 1],
    layers: camera.layers.mask >>> 0,
    ...(viewer !== camera && { eye: xyz(worldPosition(viewer)) }),
  };
}

// ---- What three.js keeps

// fcull keeps both levels of detail within about this share of the distance where they switch.
const ROUNDING = 1e-9;

// The renderers' own test, which keeps or drops all of an InstancedMesh at once. Where the scene
// has to keep more than is drawn, so does this list, so that `check` reports only real losses.
function listVisible(THREE, { camera, viewer, name }, drawables) {
  const frustum = new THREE.Frustum().setFromProjectionMatrix(
    new THREE.Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse),
    camera.coordinateSystem,
    camera.reversedDepth,
  );
  const intersects = (object) =>
    object.intersectsFrustum?.(frustum) ?? // newer releases let a subclass decide
    (object.isSprite ? frustum.intersectsSprite(object) : frustum.intersectsObject(object));
  const eye = worldPosition(viewer);
  const keeps = ({ object, parts, padding, level }) => {
    if (!object.layers.test(camera.layers)) return false;
    if (level && !parts[0]?.always_visible) {
      const distance = eye.distanceTo(level.origin);
      const slack = distance * ROUNDING;
      if (distance + slack < level.min || distance - slack > level.max) return false;
    }
    if (!object.frustumCulled || intersects(object)) return true;
    if (padding === 0) return false;
    // three.js has dropped it by a sphere that is too small. Only for a sprite is the loss certain.
    if (object.isSprite) return !isFixedSpriteInView(object, camera, frustum);
    const sphere = object.geometry.boundingSphere.clone().applyMatrix4(object.matrixWorld);
    sphere.radius += padding;
    return frustum.intersectsSphere(sphere);
  };
  const visible = drawables.filter(keeps).flatMap(({ parts }) => parts.map(({ id }) => id));
  return { camera: name, count: visible.length, visible };
}

// Places the corners of a sprite without size attenuation as its vertex shader does.
function isFixedSpriteInView(sprite, camera, frustum) {
  const anchor = worldPosition(sprite).applyMatrix4(camera.matrixWorldInverse);
  const { elements } = sprite.matrixWorld;
  const growth = isPerspective(camera) ? -anchor.z : 1;
  const width = growth * Math.hypot(...elements.slice(0, 3));
  const height = growth * Math.hypot(...elements.slice(4, 7));
  const viewAxis = anchor.clone().set(0, 0, 1);
  const viewToWorld = camera.matrixWorldInverse.clone().invert();
  const corners = [[0, 0], [0, 1], [1, 0], [1, 1]].map(([u, v]) =>
    anchor
      .clone()
      .set((u - sprite.center.x) * width, (v - sprite.center.y) * height, 0)
      .applyAxisAngle(viewAxis, sprite.material.rotation ?? 0)
      .add(anchor)
      .applyMatrix4(viewToWorld),
  );
  return frustum.planes.every((plane) => corners.some((at) => plane.distanceToPoint(at) >= 0));
}
