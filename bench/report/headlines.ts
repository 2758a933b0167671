/** Each user's whole job, and then the three kernels that the library began with. */
export const HEADLINES: Record<string, string> = {
  'minecraft-protocol/relay-arena-774': "A proxy's whole process, in a crowded arena",
  'minecraft-protocol/relay-travelling-774': 'The same, while the player travels',
  'minecraft-protocol/bot-arena-774': "A mineflayer bot's whole process, in the arena",
  'minecraft-protocol/bot-travelling-774': 'The same, while the bot travels',
  'minecraft/world': 'A chunk, from its packet into a voxel scene',
  'animation/humanoid-layers': 'Pose 1,000 humanoids from five clips each',
  'voxel/walkers-sparse': 'Move 10,000 walkers on a real, sparse map',
  'lpvec3/encode-f64': 'Encode LpVec3',
  'lpvec3/decode-f64': 'Decode LpVec3',
  'points/mix': 'Sample Heck curves',
  'voxel/sparse-build': 'Build a sparse voxel chunk',
};

/** What `npm start` runs: jobs that have a rival in plain JavaScript, and need no peer and no file. */
export const SAMPLER: Record<string, string> = {
  'packets/track': 'Track entities, in pushes of 1,400 bytes',
  'minecraft/read-blocks': "Read a chunk's blocks",
  'animation/humanoid-layers': HEADLINES['animation/humanoid-layers'],
  'beatmap/game-10k': "A map's frame of 10,000 objects",
  'voxel/walkers': 'Move 10,000 walkers',
  'lpvec3/encode-f64': HEADLINES['lpvec3/encode-f64'],
  'lpvec3/decode-f64': HEADLINES['lpvec3/decode-f64'],
  'points/mix': HEADLINES['points/mix'],
  'voxel/sparse-build': HEADLINES['voxel/sparse-build'],
};
