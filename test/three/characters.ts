// The corpus's characters, as .glb files.
import { Logger, NodeIO } from '@gltf-transform/core';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { corpusPath, listCorpus } from '../support/corpus.js';

// A model's pictures may be missing.
export const io = new NodeIO().setStrictResources(false).setLogger(new Logger(Logger.Verbosity.SILENT));

export const characters = [...listCorpus('characters', '.glb'), ...listCorpus('characters', '.gltf')];

export const readCharacter = (name) => io.read(corpusPath('characters', name));

export function glbOf(document, { hasPictures }) {
  for (const texture of document.getRoot().listTextures()) if (!hasPictures || !texture.getImage()) texture.dispose();
  return io.writeBinary(document);
}

export async function loadInThree(document) {
  // Node cannot decode pictures.
  const bytes = await glbOf(document, { hasPictures: false });
  const { scene, animations } = await new GLTFLoader().parseAsync(bytes.slice().buffer, '');
  return { root: scene, clips: animations };
}
