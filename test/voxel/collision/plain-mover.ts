// The rule of `moveBoxes` for voxels that lie square to the world, on a list of them. It knows no grid and no skin.
// Where the rule leaves a choice, as at a corner that is met exactly, it gives every outcome.

const AXES = [0, 1, 2];
/** Faces that are this close only touch. */
const TOUCH = 1e-7;

/** Every voxel of the grids and instances, as a box in the world. */
export function cubesOf(scene) {
  return [...scene.grids, ...scene.instances].flatMap((placed) => {
    const cubes = [];
    (placed.grid ?? placed).forEachVoxel((x, y, z) => {
      const corners = [placed.gridToWorld([x, y, z]), placed.gridToWorld([x + 1, y + 1, z + 1])];
      const [min, max] = [Math.min, Math.max].map((pick) => AXES.map((at) => pick(corners[0][at], corners[1][at])));
      cubes.push({ id: placed.id, layers: placed.layers, min, max });
    });
    return cubes;
  });
}

const overlapsOn = (cube, place, size, axis) =>
  place[axis] < cube.max[axis] - TOUCH && cube.min[axis] + TOUCH < place[axis] + size[axis];
const isFree = (cubes, place, size) => !cubes.some((cube) => AXES.every((at) => overlapsOn(cube, place, size, at)));
const besides = (cube, size, axis, sign) => (sign > 0 ? cube.max[axis] : cube.min[axis] - size[axis]);
const unit = (axis, sign) => AXES.map((each) => (each === axis ? sign : 0));

/** The nearest free places that lie within half a side on each axis. */
function freePlaces(allCubes, place, size) {
  if (isFree(allCubes, place, size)) return [place];
  const [low, wide] = [place.map((value, axis) => value - size[axis] / 2), size.map((side) => 2 * side)];
  const cubes = allCubes.filter((cube) => !isFree([cube], low, wide));
  const [xs, ys, zs] = AXES.map((axis) => {
    const faces = cubes.flatMap((cube) => [1, -1].map((sign) => besides(cube, size, axis, sign)));
    return [...new Set([place[axis], ...faces])].filter((at) => Math.abs(at - place[axis]) <= size[axis] / 2);
  });
  const free = xs.flatMap((x) => ys.flatMap((y) => zs.map((z) => [x, y, z]))).filter((at) => isFree(cubes, at, size));
  const distance = (at) => Math.hypot(...at.map((value, axis) => value - place[axis]));
  const least = Math.min(...free.map(distance));
  return free.filter((at) => distance(at) < least + TOUCH);
}

/** The faces that a move meets first. */
function firstFaces(cubes, place, size, move) {
  const faces = cubes.flatMap((cube) => {
    const spans = AXES.map((axis) => {
      if (move[axis] === 0) return overlapsOn(cube, place, size, axis) ? [-Infinity, Infinity] : [Infinity, -Infinity];
      const sign = Math.sign(move[axis]);
      const [near, far] = [-sign, sign].map((side) => besides(cube, size, axis, side) - place[axis]);
      return [near / move[axis], (far - sign * TOUCH) / move[axis], (near + sign * TOUCH) / move[axis]];
    });
    const deepAt = Math.max(...spans.map(([enter, , deep = enter]) => deep), 0);
    if (deepAt >= Math.min(1, ...spans.map(([, leave]) => leave))) return [];
    const time = Math.max(...spans.map(([enter]) => enter));
    return AXES.filter((axis) => spans[axis][0] > time - 1e-6).map((axis) => ({ cube, axis, time: Math.max(time, 0) }));
  });
  const first = Math.min(...faces.map(({ time }) => time));
  const keyed = faces.filter(({ time }) => time < first + 1e-6).map((face) => [`${face.axis} ${face.cube.id}`, face]);
  return [...new Map(keyed).values()];
}

/** The ids of the voxels that a body stands on. */
function groundsAt(cubes, place, size, { axis, sign }) {
  const isUnder = (cube) =>
    AXES.every((each) =>
      each === axis
        ? Math.abs(besides(cube, size, axis, sign) - place[axis]) < TOUCH
        : overlapsOn(cube, place, size, each),
    );
  return [...new Set(cubes.filter(isUnder).map(({ id }) => id))];
}

/** The lowest place above the body, with room on the way, from which it can pass a face that it leans on. */
function stepOver(cubes, { place, move, stepLeft }, size, wall, up) {
  const heights = cubes
    .map((cube) => (besides(cube, size, up.axis, up.sign) - place[up.axis]) * up.sign)
    .filter((height) => height > TOUCH && height <= stepLeft + TOUCH)
    .sort((a, b) => a - b);
  for (const height of heights) {
    const raised = place.with(up.axis, place[up.axis] + up.sign * height);
    if (!isFree(cubes, raised, size)) return undefined;
    const past = raised.with(wall, raised[wall] + 3 * TOUCH * Math.sign(move[wall]));
    if (isFree(cubes, past, size)) return { raised, height, grounds: groundsAt(cubes, past, size, up) };
  }
  return undefined;
}

function slide(cubes, body, size, up) {
  const faces = firstFaces(cubes, body.place, size, body.move);
  if (faces.length === 0) {
    const position = body.place.map((value, axis) => value + body.move[axis]);
    return [{ position, ground: body.ground, normal: body.normal, stuck: 0 }];
  }
  return faces.flatMap(({ cube, axis, time }) => {
    const sign = -Math.sign(body.move[axis]);
    const place = body.place.map((value, each) => value + time * body.move[each]);
    place[axis] = besides(cube, size, axis, sign);
    const met = { ...body, place, move: body.move.map((part) => part * (1 - time)) };
    const ground = axis === up.axis && sign === up.sign ? cube.id : body.ground;
    const stop = () =>
      slide(cubes, { ...met, move: met.move.with(axis, 0), ground, normal: unit(axis, sign) }, size, up);
    if (axis === up.axis || body.ground < 0) return stop();
    // At a corner, it may have come to the next row of voxels just before.
    const across = 3 - axis - up.axis;
    const ahead = place.with(across, place[across] + 2 * TOUCH * Math.sign(met.move[across]));
    const isAtCorner = cubes.some(
      (each) => overlapsOn(each, ahead, size, across) && !overlapsOn(each, place, size, across),
    );
    return (isAtCorner && isFree(cubes, ahead, size) ? [place, ahead] : [place]).flatMap((from) => {
      const step = stepOver(cubes, { ...met, place: from }, size, axis, up);
      if (step === undefined) return stop();
      const raised = {
        ...met,
        place: step.raised,
        stepLeft: met.stepLeft - step.height,
        normal: unit(up.axis, up.sign),
      };
      return step.grounds.flatMap((id) => slide(cubes, { ...raised, ground: id }, size, up));
    });
  });
}

/** `numbers` are min, max and move, and `up` is one of the world's axes. */
export function plainMoves(allCubes, numbers, { up: direction, stepHeight = 0, layers = -1, ignored = -1 }) {
  const [min, max, move] = [0, 3, 6].map((at) => numbers.slice(at, at + 3));
  const size = max.map((value, axis) => value - min[axis]);
  const axis = direction.findIndex((part) => part !== 0);
  const up = { axis, sign: direction[axis] };
  const reach = AXES.map((each) => Math.abs(move[each]) + size[each] + stepHeight);
  const cubes = allCubes.filter(
    (cube) =>
      cube.layers & layers &&
      cube.id !== ignored &&
      AXES.every((each) => cube.max[each] > min[each] - reach[each] && cube.min[each] < max[each] + reach[each]),
  );
  const starts = freePlaces(cubes, min, size);
  if (starts.length === 0) return [{ position: min, ground: -1, normal: [0, 0, 0], stuck: 1 }];
  return starts.flatMap((place) => {
    const body = { place, move, ground: -1, normal: [0, 0, 0], stepLeft: stepHeight };
    const grounds = move[axis] * up.sign > 0 ? [] : groundsAt(cubes, place, size, up);
    if (grounds.length === 0) return slide(cubes, body, size, up);
    const standing = { ...body, move: move.with(axis, 0), normal: unit(axis, up.sign) };
    return grounds.flatMap((ground) => slide(cubes, { ...standing, ground }, size, up));
  });
}
