// What a game asks of `moveBoxes`, one situation at a time.
import { ChunkStreamer, packChunk, VoxelScene } from 'kinevox/voxel';
import { describe, expect, test } from 'vitest';
import { quatd } from 'wgpu-matrix';
import { thrownBy } from '../../support/errors.js';
import { STORAGES, seededRandom } from '../generate.js';

const near = (numbers, digits = 7) => numbers.map((value) => expect.closeTo(value, digits));
const about = (axis, degrees) =>
  [0, 0, 0, Math.cos((degrees * Math.PI) / 360)].with(axis, Math.sin((degrees * Math.PI) / 360));

/** One body, which keeps its place between moves. */
function bodyIn(scene, place, size = [0.6, 0.6, 1.8], options = {}) {
  const body = {
    place,
    move(move, times = 1) {
      for (let left = times; left > 0; left--) {
        const max = body.place.map((value, axis) => value + size[axis]);
        const moved = scene.moveBoxes(Float64Array.of(...body.place, ...max, ...move), undefined, options);
        const { position, ground, normal, waiting, stuck } = moved;
        Object.assign(body, { place: [...position], normal: [...normal] });
        Object.assign(body, { ground: ground[0], waiting: waiting[0], stuck: stuck[0] });
      }
      return body;
    },
  };
  return body;
}

// Beside an instance of itself, a grid is never the only one in reach, so its bodies are swept and get no patch.
describe.each(
  STORAGES.flatMap((storage) => [
    [storage, 'alone'],
    [storage, 'doubled'],
  ]),
)('in a %s grid, %s', (storage, company) => {
  /** A floor whose top is z = 0. */
  function level(pose = {}) {
    const scene = new VoxelScene();
    const grid = scene.addGrid({ vsid: 16, poolDims: [8, 8, 2], storage });
    grid.fillBox([-60, -60, -1], [59, 59, -1], 1);
    const placed = company === 'doubled' ? [grid, scene.addInstance(grid)] : [grid];
    const setPose = (change) => {
      for (const each of placed) each.setPose(change);
    };
    setPose(pose);
    return { scene, grid, setPose };
  }

  test('a walker rides a rising lift, walks on, and follows it down', () => {
    const { scene, setPose } = level();
    const body = bodyIn(scene, [0.25, 0.25, 0]);
    for (const frame of [...Array(200).keys()]) {
      const height = 0.02 * (100 - Math.abs(99 - frame));
      setPose({ position: [0, 0, height] });
      expect(body.move([0.05, 0, -0.03])).toMatchObject({ ground: 0, stuck: 0, normal: [0, 0, 1] });
      expect(body.place).toEqual(near([0.25 + 0.05 * (frame + 1), 0.25, height], 12));
    }
  });

  test.each([1, 0.1, 0.3])('a box lands, and passes a door of its own height and width; voxels of %s', (voxelSize) => {
    const { scene, grid } = level({ voxelSize });
    grid.fillBox([5, -9, 0], [5, 9, 9], 2);
    grid.clearBox([5, 1, 0], [5, 1, 1]);
    grid.fillBox([0, 2, 0], [4, 2, 0], 2);
    const scaled = (vector) => vector.map((value) => value * voxelSize);
    const body = bodyIn(scene, scaled([0.1, 0.4, 0.777]), scaled([1, 1, 2]));
    expect(body.move(scaled([0, 0.3, -0.31]), 3).place[2]).toBe(0);
    expect(body.move(scaled([0.7, 0, -0.1]), 10).place).toEqual(near(scaled([7.1, 1, 0])));
  });

  test('a box that leans on a wall far away can walk off after both are shifted to the origin', () => {
    const random = seededRandom(1);
    const { scene, grid, setPose } = level();
    grid.fillBox([5, -9, 0], [5, 9, 9], 2);
    for (let round = 0; round < 40; round++) {
      const far = [100_000 + random(), -3e7 * random(), 1e5 * random()];
      setPose({ position: far });
      const body = bodyIn(scene, grid.gridToWorld([2 + random(), random(), 1])).move([0.9, 0, -0.4], 5);
      setPose({ position: [0, 0, 0] });
      body.place = body.place.map((value, axis) => value - far[axis]);
      const [, y] = body.place;
      expect(body.move([-0.5, 0.25, -0.1]).place).toEqual(near([3.9, y + 0.25, 0], 6));
    }
  });

  test('stairs are climbed by no more than they need, also under a low ceiling, and only from the ground', () => {
    const { scene, grid } = level();
    for (const stair of [0, 1, 2]) grid.fillBox([3 + 2 * stair, -9, stair], [9, 9, stair], 2);
    grid.fillBox([7, -9, 5], [9, 9, 5], 2);
    grid.fillBox([10, -9, 0], [10, 9, 4], 2);
    const walker = (stepHeight, z = 0) => bodyIn(scene, [1, 0.2, z], [0.6, 0.6, 2], { stepHeight });
    expect(walker(1.9).move([0.3, 0, -0.1], 40)).toMatchObject({ place: [9.4, 0.2, 3], normal: [-1, 0, 0], ground: 0 });
    expect(walker(1).move([1.5, 0, 0])).toMatchObject({ place: [2.5, 0.2, 1], normal: [0, 0, 1], ground: 0 });
    expect(walker(2).move([9, 0, -0.1]).place).toEqual([6.4, 0.2, 2]);
    expect(walker(0.99).move([0.3, 0, -0.1], 40).place).toEqual([2.4, 0.2, 0]);
    expect(walker(1, 0.5).move([2, 0, -0.25])).toMatchObject({ place: [2.4, 0.2, 0.25], ground: -1 });
    grid.fillBox([1, -9, 2], [2, 9, 2], 2);
    expect(walker(1).move([2, 0, -0.1]).place).toEqual([2.4, 0.2, 0]);
  });

  test('a step is climbed when its corner is met exactly', () => {
    const { scene, grid } = level();
    grid.fillBox([1, 1, 0], [9, 9, 0], 2);
    for (const [x, y] of [
      [0.25, 0.5],
      [0.5, 0.25],
      [0.5, 0.5],
    ]) {
      expect(bodyIn(scene, [0, 0, 0], [1, 1, 2], { stepHeight: 1 }).move([x, y, -0.1]).place).toEqual(near([x, y, 1]));
    }
  });

  test('a ceiling ends a jump and is no ground, and a corner stops both ways', () => {
    const { scene, grid } = level();
    grid.fillBox([-9, -9, 3], [9, 9, 3], 2);
    grid.fillBox([3, -9, 0], [3, 9, 2], 2);
    grid.fillBox([-9, 3, 0], [9, 3, 2], 2);
    const body = bodyIn(scene, [0, 0, 0], [0.5, 0.5, 1.75]);
    expect(body.move([0.5, 0, 2])).toMatchObject({ place: [0.5, 0, 1.25], ground: -1, normal: [0, 0, -1] });
    expect(body.move([0.4, 0.7, -0.2], 9)).toMatchObject({ place: [2.5, 2.5, 0], ground: 0 });
  });

  test('nothing tunnels, however fast or thin', () => {
    const { scene, grid } = level();
    grid.fillBox([50, -9, 0], [50, 9, 9], 2);
    for (const side of [0, 1e-9, 1]) {
      for (const speed of [55, 1e3, 1e12, 1e30]) {
        const body = bodyIn(scene, [0, 3, 5], [side, side, side]).move([0, 0, -speed]);
        expect([body.place, body.ground]).toEqual([[0, 3, 0], 0]);
        expect(body.move([speed, 0, -speed]).place).toEqual(near([50 - side, 3, 0]));
        const box = [...body.place, ...body.place.map((value) => value + side)];
        expect(scene.overlapBoxes(Float64Array.from(box))[0]).toBe(-1);
      }
    }
  });

  test('a body that is buried or crushed stays, and says so', () => {
    const { scene, grid } = level();
    grid.fillBox([-9, -9, 2], [9, 9, 9], 2);
    const stuck = { stuck: 1, ground: -1, normal: [0, 0, 0] };
    expect(bodyIn(scene, [0, 0, 4]).move([1, 0, -1])).toMatchObject({ ...stuck, place: [0, 0, 4] });
    expect(bodyIn(scene, [0, 0, 0], [1, 1, 2.1]).move([1, 0, 1])).toMatchObject({ ...stuck, place: [0, 0, 0] });
  });

  test('a body many voxels wide is pushed out of a floor, and steps', () => {
    const { scene, grid } = level({ voxelSize: 0.1 });
    grid.fillBox([-60, -60, -20], [59, 59, -1], 1);
    grid.fillBox([20, -60, 0], [59, 59, 2], 1);
    const body = bodyIn(scene, [0.03, 0.03, -0.75], [1.2, 1.2, 1.8], { stepHeight: 0.3 });
    expect(body.move([0, 0, 0]).place).toEqual([0.03, 0.03, 0]);
    expect(body.move([0.25, 0, -0.1], 8).place).toEqual(near([2.03, 0.03, 0.3]));
  });

  test('a swinging door pushes a body aside', () => {
    const { scene } = level();
    const leaf = scene.addGrid({ vsid: 16, poolDims: [1, 1, 1], storage });
    leaf.fillBox([0, 0, 0], [15, 0, 19], 3);
    const body = bodyIn(scene, [0.6, 0.3, 0]);
    for (let degrees = 0; degrees <= 80; degrees += 2) {
      leaf.setPose({ rotation: about(2, degrees), voxelSize: 0.125 });
      expect(body.move([0, 0, -0.1])).toMatchObject({ stuck: 0, ground: 0 });
      expect(scene.overlapBoxes(Float64Array.of(...body.place, body.place[0] + 0.6, body.place[1] + 0.6, 1.8))[0]).toBe(
        -1,
      );
    }
    expect(body.place[0]).toBeLessThan(0);
  });

  test('a gentle slope is walked and does not slip, and a steep one is never climbed', () => {
    const gentle = bodyIn(level({ rotation: about(1, -30) }).scene, [0, 0, 3]).move([0, 0, -1], 2000);
    const slope = Math.tan(Math.PI / 6);
    expect(gentle).toMatchObject({ place: near([0, 0, 0.6 * slope]), ground: 0, normal: near([-0.5, 0, 0.866], 3) });
    expect(gentle.move([0.01, 0.01, -0.1], 2000).place).toEqual(near([20, 20, 20.6 * slope]));
    expect(gentle.move([-0.1, 0, -0.1], 100)).toMatchObject({ place: near([10, 20, 10.6 * slope]), ground: 0 });

    const { scene, grid } = level();
    scene.addInstance(grid, { rotation: about(1, -60) });
    const climber = bodyIn(scene, [-3, 0, 0], undefined, { stepHeight: 1 });
    expect(climber.move([0.3, 0.1, -0.01], 50)).toMatchObject({ place: near([-0.6, 5, 0]), ground: 0 });
    climber.place = [0, 0, 4];
    expect(climber.move([0.3, 0, -0.2], 100).place).toEqual(near([-0.6, 0, 0]));
  });

  test('a groove between two steep slopes is ground', () => {
    const { scene, grid } = level({ rotation: about(1, -60) });
    scene.addInstance(grid, { rotation: about(1, 60) });
    const body = bodyIn(scene, [0.5, 0, 6]).move([0, 0, -0.5], 30);
    expect([body.place, body.ground >= 0]).toEqual([near([-0.3, 0, 0.3 * Math.sqrt(3)]), true]);
    expect(body.move([0, 0.5, -0.5], 4).place[1]).toBeCloseTo(2, 7);
  });

  test('a body rests in a groove that runs downhill, and walks up it', () => {
    const side = (degrees) => ({ rotation: [...quatd.multiply(about(0, 20), about(1, degrees))] });
    const { scene, grid } = level(side(-60));
    scene.addInstance(grid, side(60));
    const body = bodyIn(scene, [0.5, 0, 6]).move([0, 0, -0.5], 30);
    const { place } = body;
    expect([body.move([0, 0, -0.5], 20).place, body.ground >= 0]).toEqual([near(place), true]);
    expect(body.move([0, 0.1, -0.5], 20).place[1]).toBeGreaterThan(place[1] + 1.5);
  });

  test('a fall down a steep slope ends at its foot', () => {
    const { scene, grid } = level();
    scene.addInstance(grid, { rotation: about(1, -60) });
    expect(bodyIn(scene, [0, 0, 4]).move([0, 0, -40]).place).toEqual(near([-0.6, 0, 0]));
  });

  test.each([
    [0, 0],
    [1, 10],
    [1, -10],
    [0, 10],
    [2, 35],
  ])('stairs are climbed on a deck that is turned about axis %i by %i degrees', (axis, degrees) => {
    const { scene, grid } = level({ rotation: about(axis, degrees), position: [1e6, -2e6, 0.1] });
    for (const stair of [0, 1, 2]) grid.fillBox([3 + 2 * stair, -19, stair], [29, 19, stair], 2);
    const body = bodyIn(scene, grid.gridToWorld([0, 0, 1]), undefined, { stepHeight: 1.2 }).move([0, 0, -5]);
    const [x, , z] = grid.worldToGrid(body.move([0.05, 0, -0.02], 300).place);
    expect([x > 9, Math.round(z), body.ground]).toEqual([true, 3, 0]);
  });

  test('a body passes through its own instance, and stands on those of others', () => {
    const { scene } = level();
    const figure = scene.addGrid({ vsid: 1, poolDims: [1, 1, 1], storage });
    figure.fillBox([0, 0, 0], [0, 0, 1], 3);
    figure.layers = 0;
    const { id } = scene.addInstance(figure);
    const moves = Float64Array.of(0, 0, 0, 1, 1, 2, 0.5, 0, -1, 0, 0, 3, 1, 1, 5, 0, 0, -9);
    const { position, ground } = scene.moveBoxes(moves, undefined, { ignore: Int32Array.of(id, -1) });
    expect([...position, ...ground]).toEqual([0.5, 0, 0, 0, 0, 2, 0, id]);
  });

  test("up is the scene's unless it is given", () => {
    const { scene } = level({ rotation: about(0, -90) });
    const groundOf = (options) => bodyIn(scene, [0, 1, 0], [1, 1, 1], options).move([0, -2, 0]).ground;
    expect([groundOf(), groundOf({ up: [0, 5, 0] }), groundOf({ up: [0.3, 1, 0] })]).toEqual([-1, 0, 0]);
    scene.up = [0, 1, 0];
    expect([groundOf(), groundOf({ up: [0, -1, 0] })]).toEqual([0, -1]);
  });
});

describe.each(STORAGES)('in a streamed %s grid', (storage) => {
  /** Ground up to z = 2 in the chunks at z = 0, and air above them. No chunk comes before `deliver`. */
  function streamed(options = {}) {
    const scene = new VoxelScene();
    const grid = scene.addGrid({ vsid: 8, poolDims: [4, 4, 4], storage });
    const ground = packChunk(
      new Uint32Array(8 * 8 * 256).map((_, at) => (at % 256 < 2 ? 0x80406040 : 0)),
      8,
    );
    const waiting = [];
    const source = ([, , z]) => new Promise((resolve) => waiting.push(() => resolve(z === 0 ? ground : undefined)));
    const streamer = new ChunkStreamer(grid, { source, radius: [1, 1, 0], maxPending: 99, ...options });
    async function deliver(point) {
      streamer.update(point);
      for (const answer of waiting.splice(0)) answer();
      await new Promise((resolve) => setTimeout(resolve));
      expect(streamer.update(point).missing).toBe(0);
    }
    return { scene, grid, deliver };
  }

  test('a body waits for its chunk, then lands, and waits again at the edge of what has come', async () => {
    const { scene, grid, deliver } = streamed();
    grid.setPose({ position: [100, 0, 0], rotation: about(2, 90) });
    const body = bodyIn(scene, [95, 4, 5]);
    expect(body.move([0.5, 0, -1], 20)).toMatchObject({ place: [95, 4, 5], waiting: 1, stuck: 0, ground: -1 });
    expect(bodyIn(scene, [95, 4, 5], undefined, { layers: 2 }).move([0, 0, -1]).waiting).toBe(0);
    await deliver(body.place);
    // The move reaches far into the chunk below, which never comes.
    expect(body.move([0, 0, -50])).toMatchObject({ place: [95, 4, 2], waiting: 0, ground: 0 });
    expect(body.move([0, 1, -1], 30)).toMatchObject({ place: [95, 15, 2], waiting: 1 });
    await deliver(body.place);
    expect(body.move([0, 1, -1], 3)).toMatchObject({ place: [95, 18, 2], waiting: 0 });
    expect(body.move([0, 1e30, 1e30]).waiting).toBe(1);
  });

  test('nobody waits for air that has come, or beyond the bounds', async () => {
    const { scene, deliver } = streamed({ radius: 1, bounds: { min: [0, 0, 0], max: [0, 0, 1] } });
    expect(bodyIn(scene, [20, 4, 5]).move([0, 0, -1e9])).toMatchObject({ waiting: 0, place: [20, 4, 5 - 1e9] });
    const body = bodyIn(scene, [4, 4, 600]);
    expect(body.move([0, 0, -40], 20)).toMatchObject({ place: [4, 4, 520], waiting: 1 });
    await deliver(body.place);
    expect(body.move([0, 0, -40], 20)).toMatchObject({ place: [4, 4, 2], waiting: 0 });
  });
});

test('in an empty scene every box makes its whole move', () => {
  const moved = new VoxelScene().moveBoxes(Float32Array.of(1, 2, 3, 2, 3, 4, 0.5, -1, 8));
  expect(Object.values(moved).flatMap((array) => [...array])).toEqual([1.5, 1, 11, -1, 0, 0, 0, 0, 0]);
});

test('wrong arguments are named, and nothing is written', () => {
  const scene = new VoxelScene();
  const moves = new Float64Array(9 * 300);
  const out = { position: new Float64Array(900).fill(7), ground: new Int32Array(300), normal: new Float32Array(900) };
  expect(thrownBy(() => scene.moveBoxes(moves.with(9 * 299, Number.NaN), out))).toMatchObject({ index: 299 });
  for (const [options, message] of [
    [{ stepHeight: -1 }, 'stepHeight must be at least 0'],
    [{ stepHeight: Number.NaN }, 'stepHeight'],
    [{ up: [0, 0, 0] }, 'up must be a direction'],
    [{ ignore: [1] }, 'ignore must be'],
    [{ ignore: new Int32Array(299) }, 'ignore.length must be at least 300'],
    [{ ignore: out.ground }, 'out.ground'],
    [null, 'options must be an object'],
  ]) {
    expect(() => scene.moveBoxes(moves, out, options)).toThrow(message);
  }
  expect(() => scene.moveBoxes(moves, { ...out, position: new Float32Array(900) })).toThrow('out.position must be');
  expect(() => scene.moveBoxes(moves, { ...out, position: moves })).toThrow('out.position');
  expect(thrownBy(() => scene.moveBoxes(moves, { ...out, stuck: new Uint8Array(9) })).code).toBe('out-too-small');
  expect(new Set(out.position)).toEqual(new Set([7]));
  expect(scene.moveBoxes(moves, out)).toBe(out);
});
