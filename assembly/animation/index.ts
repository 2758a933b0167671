export { hasBadClip, hasNonFinite, loopTimes } from './crowd';
export { morphCrowd, poseCrowd, setBlend, setCrowd } from './pose';
