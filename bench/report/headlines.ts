/** Each user's whole job, and then the three kernels that the library began with. */
export const HEADLINES: Record<string, string> = {
  'packets/track': 'Track entities, in pushes of 1,400 bytes',
  'packets/rewrite': 'Rewrite that stream',
  'animation/crowd': 'Pose 1,000 characters',
  'beatmap/game-10k': "A map's frame of 10,000 objects",
  'voxel/sparse-rays': 'Rays into a sparse model',
  'voxel/sweeps': "Sweep 10,000 players' boxes",
  'lpvec3/encode-f64': 'Encode LpVec3',
  'lpvec3/decode-f64': 'Decode LpVec3',
  'points/mix': 'Sample Heck curves',
  'voxel/occupancy-mips': 'Occupancy mips (kernel alone)',
};
