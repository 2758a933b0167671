// A moving box against every voxel, by the shadows of their corners in the world. No skin, and no search.

const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const minus = (a, b) => a.map((value, axis) => value - b[axis]);
const cross = (a, b) => [0, 1, 2].map((i) => a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]);
const AXES = [0, 1, 2].map((axis) => [0, 1, 2].map((other) => Number(axis === other)));
const cornersOf = (min, max) =>
  [...Array(8).keys()].map((at) => min.map((low, axis) => (at & (1 << axis) ? max[axis] : low)));
const shadowOf = (corners, line) =>
  [Math.min, Math.max].map((pick) => pick(...corners.map((corner) => dot(corner, line))));
/** Quarter turns put corners beside the planes that they lie on. */
const tidy = (point) =>
  point.map((value) => (Math.abs(8 * value - Math.round(8 * value)) < 1e-11 ? Math.round(8 * value) / 8 : value));

/** Every voxel of the grids and instances, with its shadows on the lines that can part it from a box. */
export function solidsOf(scene) {
  return [...scene.grids, ...scene.instances].flatMap((placed) => {
    const edges = AXES.map((axis) => minus(tidy(placed.gridToWorld(axis)), tidy(placed.gridToWorld([0, 0, 0]))));
    const lines = [...AXES, ...edges, ...AXES.flatMap((axis) => edges.map((edge) => cross(axis, edge)))]
      .filter((line) => Math.hypot(...line) > 1e-6)
      .map((line) => line.map((value) => value / Math.hypot(...line)));
    const solids = [];
    (placed.grid ?? placed).forEachVoxel((x, y, z, color) => {
      const corners = cornersOf([x, y, z], [x + 1, y + 1, z + 1]).map((corner) => tidy(placed.gridToWorld(corner)));
      const shadows = lines.map((line) => shadowOf(corners, line));
      solids.push({ id: placed.id, layers: placed.layers, cell: [x, y, z], color, edges, lines, shadows });
    });
    return solids;
  });
}

/** Each solid that the box runs into, with the distance, and the normals of the lines on which they meet last. */
export function contactsOf(solids, box, layers = -1) {
  const [corners, move] = [cornersOf(box.slice(0, 3), box.slice(3, 6)), [...box.slice(6), 0, 0, 0].slice(0, 3)];
  const shadowsByLines = new Map();
  return solids.flatMap((solid) => {
    if (!shadowsByLines.has(solid.lines))
      shadowsByLines.set(
        solid.lines,
        solid.lines.map((line) => shadowOf(corners, line)),
      );
    const spans = solid.lines.map((line, at) => {
      const [[low, high], [first, last], speed] = [
        shadowsByLines.get(solid.lines)[at],
        solid.shadows[at],
        dot(move, line),
      ];
      if (speed === 0) return low < last && first < high ? [-Infinity, Infinity] : [Infinity, -Infinity];
      return [(first - high) / speed, (last - low) / speed].sort((a, b) => a - b);
    });
    const enter = Math.max(...spans.map(([start]) => start));
    const leave = Math.min(...spans.map(([, end]) => end));
    if (!(enter < leave && leave > 0 && enter < 1 && solid.layers & layers)) return [];
    const lastLines = solid.lines.filter((_, at) => spans[at][0] > enter - 1e-9);
    const normals =
      enter < 0 ? [[0, 0, 0]] : lastLines.map((line) => line.map((value) => -Math.sign(dot(move, line)) * value));
    return [{ ...solid, t: Math.max(enter, 0) * Math.hypot(...move), normals }];
  });
}

/** The face of a voxel that is turned most along a direction in the world, or several in a tie. */
export function facesAlong({ edges }, normal) {
  const parts = edges.map((edge) => dot(edge, normal));
  const most = Math.max(...parts.map(Math.abs));
  return AXES.filter((_, axis) => Math.abs(parts[axis]) > most - 1e-9).map((unit) =>
    unit.map((value, axis) => value * Math.sign(parts[axis]) + 0),
  );
}
