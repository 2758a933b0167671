/** Every voxel of a model or a grid, as "x,y,z" to colour. */
export function voxelsOf(...sources) {
  const voxels = {};
  for (const source of sources) {
    source.forEachVoxel((x, y, z, color) => {
      if (`${x},${y},${z}` in voxels) throw new Error(`${x},${y},${z} was visited twice`);
      voxels[`${x},${y},${z}`] = color;
    });
  }
  return voxels;
}

export function boundsOf(voxels) {
  const cells = Object.keys(voxels).map((key) => key.split(',').map(Number));
  const extreme = (pick) =>
    [0, 1, 2].map((axis) => cells.reduce((best, cell) => pick(best, cell[axis]), cells[0][axis]));
  return cells.length === 0 ? undefined : { min: extreme(Math.min), max: extreme(Math.max) };
}
