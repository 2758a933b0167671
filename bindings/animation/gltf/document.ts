// What is read of glTF-Transform's objects. They fit these shapes, so kinevox needs neither that package nor its types.
import type { Keyframes } from '../tracks/keyframes.js';

export interface GltfAccessor {
  getCount(): number;
  getElementSize(): number;
  getElement(index: number, target: number[]): number[];
}

export interface GltfMesh {
  getWeights(): number[];
  listPrimitives(): { listTargets(): unknown[] }[];
}

export interface GltfNode {
  getName(): string;
  getParentNode(): GltfNode | null;
  getTranslation(): number[];
  getRotation(): number[];
  getScale(): number[];
  getWeights(): number[];
  getMesh(): GltfMesh | null;
}

/** A `Skin` of glTF-Transform. */
export interface GltfSkin {
  listJoints(): GltfNode[];
  getInverseBindMatrices(): GltfAccessor | null;
}

export interface GltfSampler {
  getInput(): GltfAccessor | null;
  getOutput(): GltfAccessor | null;
  getInterpolation(): Keyframes['interpolation'];
}

export interface GltfChannel {
  getTargetNode(): GltfNode | null;
  getTargetPath(): string | null;
  getSampler(): GltfSampler | null;
}

export interface GltfAnimation {
  getName(): string;
  listChannels(): GltfChannel[];
}

/** A `Document` of glTF-Transform. */
export interface GltfDocument {
  getRoot(): { listNodes(): GltfNode[]; listSkins(): GltfSkin[]; listAnimations(): GltfAnimation[] };
}
