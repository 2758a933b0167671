export { decodeChunk, encodeChunk } from './chunk-codec.js';
export { isSavedScene } from './scene-file.js';
