export * from '../core/index.js';
export type { Rules } from './codec.js';
export { type DecodedLpVec3s, decodeLpVec3s, type LpVec3DecodeOptions } from './decode.js';
export { encodeLpVec3s, type LpVec3EncodeOptions } from './encode.js';
export { LpVec3 } from './lpvec3.js';
