// Seeded scenes of glass, lamps and lights, for the tests of both back ends.
import { VoxelScene } from 'kinevox/voxel';
import { integerIn, pick } from '../generate.js';

const triple = (make) => [0, 1, 2].map(make);
const pointWithin = (random, size) => triple(() => (2 * random() - 1) * size);

function addBlocks(random, scene, storage, colors) {
  const grid = scene.addGrid({ vsid: pick(random, [8, 16]), poolDims: [4, 4, 2], storage });
  for (let count = 0; count < 9; count++) {
    const low = triple(() => integerIn(random, -9, 5));
    const high = low.map((value) => value + integerIn(random, 0, 6));
    grid.fillBox(low, high, pick(random, colors));
  }
  return grid;
}

/** Grids and an instance that lie in one another. They share their colours, but each grid has its own materials. */
export function glassworks(random, stores) {
  const scene = new VoxelScene();
  const colors = Array.from({ length: 6 }, () => integerIn(random, 0, 0xffffff));
  const pose = () => ({
    position: pointWithin(random, 5),
    rotation: [...pointWithin(random, 1), 1],
    voxelSize: 0.5 + random(),
  });
  const grids = stores.map((storage) => addBlocks(random, scene, storage, colors));
  for (const grid of grids) {
    for (const color of colors) {
      const opacity = pick(random, [1, 1, 0, 0.5 * random(), 0.5 * random(), random()]);
      grid.setMaterial(color, { opacity, emission: pick(random, [0, 0, 0, random()]) });
    }
  }
  for (const grid of grids.slice(1)) grid.setPose(pose());
  scene.addInstance(pick(random, grids), pose());
  scene
    .addGrid({ vsid: 16, poolDims: [2, 2, 1], storage: stores[0] })
    .fillBox([-16, -16, -11], [15, 15, -11], colors[0]);

  const lamp = triple(() => integerIn(random, -8, 8));
  grids[0].fillBox(lamp, [lamp[0] + 2, lamp[1], lamp[2] + 1], 0xffe0a0);
  grids[0].setMaterial(0xffe0a0, { emission: 1 });
  const lights = [lamp.map((value) => value + 0.4), pointWithin(random, 8), pointWithin(random, 16)].map(
    (position) => ({
      position,
      range: 10 + 30 * random(),
      color: integerIn(random, 0, 0xffffff),
      intensity: 2 * random(),
      shadows: random() < 0.85,
    }),
  );
  const skyColor = integerIn(random, 0, 0xffffff);
  const options = {
    width: 29,
    height: 21,
    camera: { position: pointWithin(random, pick(random, [6, 20, 20])), target: pointWithin(random, 2), fov: 70 },
    sun: { direction: [...pointWithin(random, 1).slice(1), 0.8], color: 0xfff0e0, intensity: random() },
    sky: { zenith: skyColor, horizon: skyColor, ground: skyColor, intensity: 0 },
    fog: { distance: pick(random, [30, 1e6]), color: 0x806040 },
    ambientOcclusion: false,
    lodDistance: 0,
    lights,
  };
  return { scene, options };
}
