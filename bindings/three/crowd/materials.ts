// Chooses how a material learns to draw a crowd, by the renderer that is about to use it.
import { type Material, REVISION } from 'three';
import { KinevoxError } from '../../core/errors.js';
import { hasFlag } from '../kinds.js';
import { teachGlsl } from './glsl-skinning.js';

/** Older versions run a material's `positionNode` before its morph targets. */
const OLDEST_WITH_NODES = 186;

let loading: Promise<void> | undefined;
let teachNodes: ((material: Material) => void) | undefined;
/** Materials that were compiled for a crowd while the nodes were loading, and so without them. */
const compiledEarly = /* @__PURE__ */ new Set<Material>();

export function usesNodes(renderer: unknown, material?: Material): boolean {
  return hasFlag(renderer, 'isWebGPURenderer') || hasFlag(material, 'isNodeMaterial');
}

async function importNodes(): Promise<void> {
  if (Number.parseInt(REVISION, 10) < OLDEST_WITH_NODES) {
    const message = `A crowd in WebGPURenderer needs three.js r${OLDEST_WITH_NODES} or later, got r${REVISION}`;
    throw new KinevoxError('three-too-old', message);
  }
  teachNodes = (await import('./node-skinning.js')).teachNodes;
  for (const material of compiledEarly) material.needsUpdate = true;
  compiledEarly.clear();
}

export function loadNodes(): Promise<void> {
  loading ??= importNodes();
  return loading;
}

/**
 * Returns whether the material can draw a crowd now.
 * @param override What the scene draws everything with, as in a shadow pass.
 */
export function teachMaterial(renderer: unknown, material: Material, override?: Material | null): boolean {
  if (!usesNodes(renderer, material)) teachGlsl(material);
  else if (teachNodes !== undefined) teachNodes(material);
  else {
    if (override) compiledEarly.add(override);
    // A failure shows as one unhandled rejection.
    void loadNodes();
    return false;
  }
  return true;
}
