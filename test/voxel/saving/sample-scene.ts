import { packChunk, VoxelScene } from 'kinevox/voxel';

/** A little of all that a scene can hold. test/fixtures/scene-v1.kvs is this scene in version 1 of the format. */
export function sampleScene() {
  const scene = new VoxelScene();
  scene.up = [0, 0, -1];
  scene.removeGrid(scene.addGrid({ vsid: 1, poolDims: [1, 1, 1] }));
  const ground = scene.addGrid({ vsid: 8, poolDims: [2, 2, 1] });
  const cells = Uint32Array.from({ length: 8 * 8 * 256 }, (_, at) => (at % 256 > 250 ? 0x70000000 + at * 0x8d05 : 0));
  ground.refreshChunk([-1, 0, 0], packChunk(cells, 8, { surfaceOnly: true }));
  ground.refreshChunk([0, 1, 0], packChunk(new Uint32Array(cells.length), 8));
  ground.fillBox([0, 0, 250], [3, 2, 252], 0);
  scene.addInstance(ground, { position: [0.1, 20, 0] });
  const lamp = scene.addGrid({ vsid: 16, poolDims: [2, 2, 2], storage: 'sparse' });
  lamp.fillSphere([0, 0, 0], 2.5, 0xffe080);
  lamp.setMaterial(0xffe080, { emission: 1.3, opacity: 0.7 });
  lamp.layers = 0;
  scene.addInstance(lamp, {
    position: [1e9 + 0.1, 0, 240],
    rotation: [1, 2, 3, 4],
    voxelSize: 1 / 3,
  }).layers = 0x80000001;
  scene.removeInstance(scene.addInstance(lamp));
  return scene;
}

const placed = ({ id, pose, layers }) => ({ id, pose, layers });
const hexOf = (words) => Buffer.from(words.buffer).toString('hex');

/** All that saving must keep, as plain values. It takes an id, to see which is next. */
export function contentOf(scene) {
  const grids = scene.grids.map((grid) => {
    const { vsid, poolDims, storage, materials } = grid;
    const chunks = grid
      .chunkIndices()
      .map((index) => [index, grid.isEdited(index), ...Object.values(grid.getChunk(index)).map(hexOf)]);
    return { ...placed(grid), vsid, poolDims, storage, materials, chunks };
  });
  const instances = scene.instances.map((instance) => ({ ...placed(instance), grid: instance.grid.id }));
  return { up: scene.up, grids, instances, nextId: scene.addGrid({ vsid: 1, poolDims: [1, 1, 1] }).id };
}
