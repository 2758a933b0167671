// Checks a .vox scene graph once, and then flattens it for any frame.
import type { Triple } from '../types.js';
import type { Allowance } from './allowance.js';
import { fault } from './faults.js';
import { type Shape, VOXEL_BYTES, type VoxFile } from './vox-chunks.js';
import { type Instance, placeShape } from './vox-instances.js';
import type { Keys, Placement, VoxNode } from './vox-nodes.js';

/** The most that a node and all below it come to in any frame. Shared nodes count once for each use. */
interface Totals {
  depth: number;
  nodes: number;
  voxels: number;
  reach: number;
  frames: number;
}

const ROOT = 0;
export const MAX_PLACED_VOXELS = 2 ** 28;
export const MAX_REACH = 2 ** 29;
/** An entry while its chunk is built, and then a colour. */
const PLACED_VOXEL_BYTES = 8;
const LIMITS = [
  ['depth', 1024, 'levels of nesting'],
  ['nodes', 2 ** 20, 'placed nodes'],
  ['voxels', MAX_PLACED_VOXELS, 'placed voxels'],
  ['reach', MAX_REACH, 'voxels of distance from the origin'],
] as const;

function isVisible(file: VoxFile, node: VoxNode): boolean {
  return !node.hidden && !(node.kind === 'transform' && file.hiddenLayers.has(node.layer));
}

function checkLimits(totals: Partial<Totals>, node: VoxNode): void {
  for (const [key, limit, unit] of LIMITS) {
    if ((totals[key] ?? 0) <= limit) continue;
    throw fault('limit-exceeded', `node ${node.id} comes to more than ${limit} ${unit}`, node.offset);
  }
}

function ownTotals(file: VoxFile, node: VoxNode): Totals {
  const totals = { depth: 1, nodes: 1, voxels: 0, reach: 0, frames: 1 };
  if (node.kind === 'group') return totals;
  totals.frames = node.keys.frames[node.keys.frames.length - 1] + 1;
  for (const value of node.keys.values) {
    if (typeof value !== 'number') totals.reach = Math.max(totals.reach, ...value.shift.map(Math.abs));
    else if (file.shapes[value])
      totals.voxels = Math.max(totals.voxels, file.shapes[value].voxels.length / VOXEL_BYTES);
    else throw fault('invalid-node', `node ${node.id} shows model ${value}, which the file lacks`, node.offset);
  }
  return totals;
}

/** Visits each node once, however often it is placed, so runaway instancing is refused at once. Returns the frames. */
export function checkGraph(file: VoxFile, allowance: Allowance): number {
  if (file.nodes.size === 0) return file.shapes.length;
  const done = new Map<number, Totals>();
  const ancestors = new Set<number>();

  function measure(id: number, parent: VoxNode): Totals {
    const node = file.nodes.get(id);
    if (!node) throw fault('invalid-node', `the scene graph needs node ${id}, which the file lacks`, parent.offset);
    if (ancestors.has(id)) throw fault('node-cycle', `node ${id} contains itself`, parent.offset);
    if (!isVisible(file, node)) return { depth: 1, nodes: 1, voxels: 0, reach: 0, frames: 1 };
    const known = done.get(id);
    if (known) return known;
    ancestors.add(id);
    checkLimits({ depth: ancestors.size }, node);
    const own = ownTotals(file, node);
    const totals = { ...own };
    for (const child of node.children) {
      const below = measure(child, node);
      totals.depth = Math.max(totals.depth, own.depth + below.depth);
      totals.reach = Math.max(totals.reach, own.reach + below.reach);
      totals.frames = Math.max(totals.frames, below.frames);
      totals.nodes += below.nodes;
      totals.voxels += below.voxels;
    }
    checkLimits(totals, node);
    ancestors.delete(id);
    done.set(id, totals);
    return totals;
  }

  const [firstNode] = file.nodes.values();
  const { frames, voxels } = measure(ROOT, firstNode);
  // What the file spells out takes memory in step with its size. Only copies can make a small one large.
  const stored = file.shapes.reduce((sum, shape) => sum + shape.voxels.length / VOXEL_BYTES, 0);
  allowance.expect(PLACED_VOXEL_BYTES * (voxels - stored), firstNode.offset);
  // The editor stores a range with still scenes too.
  return frames > 1 ? Math.max(frames, file.rangeFrames) : 1;
}

/** The key in force at `frame`, and the share of the way to the next one. */
function locate({ frames, loops }: Keys<unknown>, frame: number): [key: number, share: number] {
  const last = frames.length - 1;
  const period = frames[last] - frames[0] + 1;
  // A loop runs before its first key too.
  const looped = loops ? frames[0] + ((((frame - frames[0]) % period) + period) % period) : Math.max(frame, frames[0]);
  const key = frames.findLastIndex((start) => start <= looped);
  return [key, key === last ? 0 : (looped - frames[key]) / (frames[key + 1] - frames[key])];
}

/** Between keys the position moves in a straight line, while the rotation stays that of the earlier key. */
function placementAt(keys: Keys<Placement>, frame: number): Placement {
  const [key, share] = locate(keys, frame);
  const from = keys.values[key];
  if (share === 0) return from;
  const to = keys.values[key + 1].shift;
  return { ...from, shift: from.shift.map((start, axis) => Math.trunc(start + (to[axis] - start) * share)) as Triple };
}

function compose(parent: Placement, child: Placement): Placement {
  return {
    axes: parent.axes.map((axis) => child.axes[axis]) as Triple,
    signs: parent.axes.map((axis, row) => parent.signs[row] * child.signs[axis]) as Triple,
    shift: parent.axes.map((axis, row) => parent.signs[row] * child.shift[axis] + parent.shift[row]) as Triple,
  };
}

/** The visible instances of a checked graph, in depth-first order. A file without nodes has one shape a frame. */
export function flattenGraph(file: VoxFile, frame: number): Instance[] {
  const instances: Instance[] = [];
  // A shared node looks up its key once.
  const placements = new Map<VoxNode, Placement>();
  const shapes = new Map<VoxNode, Shape>();

  function add(shape: Shape, placement: Placement): void {
    if (shape.voxels.length > 0) instances.push(placeShape(shape, placement));
  }

  function visit(id: number, parent: Placement): void {
    const node = file.nodes.get(id) as VoxNode;
    if (!isVisible(file, node)) return;
    if (node.kind === 'group') {
      for (const child of node.children) visit(child, parent);
    } else if (node.kind === 'transform') {
      const placement = placements.get(node) ?? placementAt(node.keys, frame);
      placements.set(node, placement);
      visit(node.children[0], compose(parent, placement));
    } else {
      const shape = shapes.get(node) ?? file.shapes[node.keys.values[locate(node.keys, frame)[0]]];
      shapes.set(node, shape);
      add(shape, parent);
    }
  }

  const identity: Placement = { axes: [0, 1, 2], signs: [1, 1, 1], shift: [0, 0, 0] };
  if (file.nodes.size === 0) add(file.shapes[frame], identity);
  else visit(ROOT, identity);
  return instances;
}
