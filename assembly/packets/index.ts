export { extendAdler32 } from './adler';
export { packColumns } from './reading/pack';
export { resume, resumeInflated, resumeSelected, scan } from './reading/scan';
export { offerEdits, splice } from './rewriting/splice';
export { listEntities } from './tracking/moves';
export { adoptSelf, createWorld, reindex } from './tracking/world';
export { writeInteractions, writeSpawns } from './writing/details';
export { writeDelimiter } from './writing/frame';
export { writeVelocities } from './writing/velocities';
