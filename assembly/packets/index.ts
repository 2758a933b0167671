export { setUpWriter, writeDelimiter } from './frame';
export { resumeInflated, scan } from './scan';
export { writeInteractions, writeSpawns } from './write-details';
export { writeVelocities } from './write-velocities';
