export type { LoadOptions } from './allowance.js';
export { decodeChunk, encodeChunk } from './chunk-codec.js';
export { isSavedScene } from './scene-file.js';
