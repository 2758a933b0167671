export { findPalette, packLongs } from './pack';
export { lookUpStates } from './palette';
export { unpackIndices, unpackStates } from './unpack';
