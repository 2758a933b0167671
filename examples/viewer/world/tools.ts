// What a click or a tap can do to the voxels. The toolbar offers whatever is listed here.
import { type Grid, type GridInstance, KinevoxError } from 'kinevox/voxel';
import type { Debris } from './debris.js';
import type { Stage } from './stage.js';

/** The voxel that was pointed at. */
interface Aim {
  stage: Stage;
  debris: Debris;
  grid: Grid;
  /** The grid, or the instance of it that was hit. */
  placed: Grid | GridInstance;
  cell: Int32Array;
  normal: ArrayLike<number>;
  color: number;
}

export interface Tool {
  label: string;
  /** Uses the tool at the middle of the picture. */
  key: string;
  use(aim: Aim): void;
}

const BRICK = 0xd9683c;

function placeBlock({ stage, grid, cell, normal }: Aim, color: number): void {
  const reach = stage.brush >> 1;
  const [min, max] = [-reach, reach].map((side) => cell.map((at, axis) => at + normal[axis] * (reach + 1) + side));
  try {
    stage.edit(grid, (edited) => edited.fillBox(min, max, color));
  } catch (error) {
    const isOutOfRoom = error instanceof KinevoxError && error.code === 'slot-collision';
    throw isOutOfRoom ? new Error('You cannot build further in this direction.') : error;
  }
}

export const DIG: Tool = {
  label: 'Dig',
  key: 'X',
  use({ stage, debris, grid, placed, cell, color }) {
    stage.edit(grid, (edited) => edited.clearSphere(cell, stage.brush + 0.4));
    const size = Math.max(0.4, stage.brush / 2) * placed.pose.voxelSize;
    debris.burst(placed.gridToWorld(cell), color, size, grid.storage);
  },
};

export const BUILD: Tool = { label: 'Build', key: 'B', use: (aim) => placeBlock(aim, BRICK) };

export const TOOLS = [DIG, BUILD];
