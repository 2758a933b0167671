export { findBadClip, findBadPlacement, findBadShare, findBadTurn, findNonFinite } from './checks';
export { findTimesInClips } from './clips';
export { findSpans } from './masks';
export { morphCrowd, poseCrowd } from './pose';
export { moveCrowd } from './root-motion';
