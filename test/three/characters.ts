// The corpus's characters, as .glb files.
import { Logger, NodeIO } from '@gltf-transform/core';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { corpusPath, listCorpus } from '../support/corpus.js';

// A model's pictures may be missing.
export const io = new NodeIO().setStrictResources(false).setLogger(new Logger(Logger.Verbosity.SILENT));

export const characters = [...listCorpus('characters', '.glb'), ...listCorpus('characters', '.gltf')];

/** A file's JSON and its one buffer, with three of its clips if `hasFewClips`, since loading them takes most of the time. */
export async function readCharacter(name, { hasFewClips = false } = {}) {
  const { json, resources } = await io.readAsJSON(corpusPath('characters', name));
  const { length } = json.animations;
  if (hasFewClips && length > 3) json.animations = [1, length >> 1, length - 1].map((i) => json.animations[i]);
  return { json, resources };
}

/** Pictures in files of their own are left out, and the others too unless `hasPictures`. */
export function glbOf({ json: original, resources }, { hasPictures }) {
  const json = structuredClone(original);
  const bytes = resources[json.buffers[0].uri ?? '@glb.bin'];
  json.buffers = [{ byteLength: bytes.length }];
  if (!hasPictures || json.images?.some(({ uri }) => uri))
    json.materials = json.materials?.map(() => ({ pbrMetallicRoughness: { metallicFactor: 0 } }));
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const chunk = (type, data, padding) => {
    const padded = Buffer.concat([data, Buffer.alloc(-data.length & 3, padding)]);
    return Buffer.concat([words(padded.length), Buffer.from(type), padded]);
  };
  const body = Buffer.concat([chunk('JSON', Buffer.from(JSON.stringify(json)), ' '), chunk('BIN\0', bytes, 0)]);
  return Buffer.concat([Buffer.from('glTF'), words(2, 12 + body.length), body]);
}

export async function loadInThree(file) {
  // Node cannot decode pictures.
  const { buffer } = new Uint8Array(glbOf(file, { hasPictures: false }));
  const { scene, animations } = await new GLTFLoader().parseAsync(buffer, '');
  return { root: scene, clips: animations };
}
