import type { VoxelBounds } from './content.js';

/** The members of a cluster, sorted once for each axis, and the widest empty slab that runs through it. */
interface Cluster {
  byAxis: number[][];
  gap: number;
  axis: number;
  /** Members that start here or later lie beyond the gap. */
  resume: number;
  /** The members on the side that has fewer. */
  lesser: number;
}

const AXES = [0, 1, 2];

/** Among equal gaps the middle one wins, or a row of objects would leave all but a few in one last cluster. */
const isBetterCut = (gap: number, lesser: number, best: Cluster) =>
  gap > best.gap || (gap === best.gap && lesser > best.lesser);

function findWidestGap(boxes: VoxelBounds[], byAxis: number[][]): Cluster {
  let widest = { byAxis, gap: 0, axis: 0, resume: 0, lesser: 0 };
  for (const axis of AXES) {
    let reached = boxes[byAxis[axis][0]].max[axis];
    for (const [rank, member] of byAxis[axis].entries()) {
      const { min, max } = boxes[member];
      const gap = min[axis] - reached - 1;
      const lesser = Math.min(rank, byAxis[axis].length - rank);
      if (isBetterCut(gap, lesser, widest)) widest = { byAxis, gap, axis, resume: min[axis], lesser };
      reached = Math.max(reached, max[axis]);
    }
  }
  return widest;
}

/**
 * Cuts along empty slabs of at least `gap` cells, widest first, so the boxes of the clusters never overlap. Items
 * keep their order within a cluster.
 */
export function findClusters<Item extends { bounds: VoxelBounds }>(items: Item[], gap: number, most: number): Item[][] {
  if (items.length === 0) return [];
  const boxes = items.map((item) => item.bounds);
  const sorted = AXES.map((axis) => [...boxes.keys()].sort((a, b) => boxes[a].min[axis] - boxes[b].min[axis]));
  const clusters = [findWidestGap(boxes, sorted)];
  while (clusters.length < most) {
    const widest = clusters.reduce((best, cluster) =>
      isBetterCut(cluster.gap, cluster.lesser, best) ? cluster : best,
    );
    if (widest.gap < gap) break;
    const halves = [false, true].map((beyond) => {
      const isMember = (member: number) => boxes[member].min[widest.axis] >= widest.resume === beyond;
      const byAxis = widest.byAxis.map((members) => members.filter(isMember));
      return findWidestGap(boxes, byAxis);
    });
    clusters.splice(clusters.indexOf(widest), 1, ...halves);
  }
  return clusters.map(({ byAxis }) => byAxis[0].sort((a, b) => a - b).map((member) => items[member]));
}
