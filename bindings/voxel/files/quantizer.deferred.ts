import { applyPalette, quantize } from 'gifenc/src/index.js';

export function loadQuantizer() {
  return { applyPalette, quantize };
}
