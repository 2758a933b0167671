export { buildColorMips } from './storage/color-mips';
export { buildColorOffsets, countTextured } from './storage/color-offsets';
export { editBitmaps, editColors } from './storage/edit';
export { buildOccupancyMips, hasSolidVoxel } from './storage/occupancy-mips';
export { packVoxels } from './storage/pack';
export { buildPyramid, setSlotBit } from './storage/pyramid';
