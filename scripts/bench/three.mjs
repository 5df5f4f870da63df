// What a user would write in place of fcull. For a scene from `fcull gen` it prints the same tsv.
import fs from 'node:fs';
import { Box3, Frustum, Matrix4, PerspectiveCamera, Vector3 } from 'three';

const scene = JSON.parse(fs.readFileSync(process.argv[2], 'utf8'));
const boxes = scene.objects.map((o) => new Box3(new Vector3(...o.min), new Vector3(...o.max)));
for (const { name, position, target, perspective: lens } of scene.cameras) {
  const camera = new PerspectiveCamera(lens.fov_y_degrees, lens.aspect, lens.near, lens.far);
  camera.position.fromArray(position);
  camera.lookAt(...target);
  camera.updateMatrixWorld();
  const frustum = new Frustum().setFromProjectionMatrix(
    new Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse));
  let lines = '';
  for (let i = 0; i < boxes.length; i++)
    if (frustum.intersectsBox(boxes[i])) lines += `${name}\t${scene.objects[i].id}\n`;
  fs.writeFileSync(1, lines);
}
