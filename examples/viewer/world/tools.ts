// What a click or a tap can do to the voxels. The toolbar offers whatever is listed here.
import { type Grid, type GridInstance, KinevoxError } from 'kinevox/voxel';
import type { Debris } from './debris.js';
import { LAMP_COLOR, type Lamps } from './lamps.js';
import type { Stage } from './stage.js';

/** The voxel that was pointed at. */
interface Aim {
  stage: Stage;
  /** Where the camera is in the world. */
  eye: number[];
  /** The corners of the walker, if the camera is on foot. */
  body?: number[][];
  /** The radius of a dig, in voxels. */
  brush: number;
  debris: Debris;
  lamps: Lamps;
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

interface Block {
  color: number;
  /** Set only when it is first built, since a scene with materials is slower to draw. */
  material?: Parameters<Grid['setMaterial']>[1];
}

const BRICK: Block = { color: 0xd9683c };
const GLASS: Block = { color: 0x83c7fd, material: { opacity: 0.3 } };
const LAMP: Block = { color: LAMP_COLOR, material: { emission: 2 } };

/** Builds a cube against the face that was pointed at, and returns its middle. */
function placeBlock(aim: Aim, { color, material }: Block, reach = aim.brush >> 1) {
  const { stage, eye, body = [eye], grid, placed, cell, normal } = aim;
  const [min, middle, max] = [-reach, 0, reach].map((side) =>
    cell.map((at, axis) => at + normal[axis] * (reach + 1) + side),
  );
  // From inside, the picture is one colour, and resetting the view may not lead out.
  const corners = body.map((corner) => placed.worldToGrid(corner));
  const buriesUser = [0, 1, 2].every(
    (axis) => corners.some((at) => at[axis] >= min[axis]) && corners.some((at) => at[axis] < max[axis] + 1),
  );
  if (buriesUser) throw new Error('You cannot build further from here. Move back.');
  try {
    stage.edit(grid, (edited) => {
      edited.fillBox(min, max, color);
      if (material) edited.setMaterial(color, material);
    });
    return middle;
  } catch (error) {
    const isOutOfRoom = error instanceof KinevoxError && ['slot-collision', 'out-of-bounds'].includes(error.code);
    throw isOutOfRoom ? new Error('You cannot build further in this direction.') : error;
  }
}

const DIG: Tool = {
  label: 'Dig',
  key: 'X',
  use({ stage, brush, debris, grid, placed, cell, color }) {
    stage.edit(grid, (edited) => edited.clearSphere(cell, brush + 0.4));
    const size = Math.max(0.4, brush / 2) * placed.pose.voxelSize;
    debris.burst(placed.gridToWorld(cell), color, size, grid.storage);
  },
};

export const BUILD: Tool = { label: 'Build', key: 'B', use: (aim) => placeBlock(aim, BRICK) };

export const TOOLS: Tool[] = [
  DIG,
  BUILD,
  { label: 'Glass', key: 'G', use: (aim) => placeBlock(aim, GLASS) },
  { label: 'Lamp', key: 'L', use: (aim) => aim.lamps.add(aim.grid, placeBlock(aim, LAMP, 0)) },
];
