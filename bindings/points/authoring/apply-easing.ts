import { expectChoice, expectNumber } from '../../core/arguments.js';
import { EASING_NAMES, ease } from '../easings.js';
import type { EASE } from '../types.js';

/**
 * Heck's easing curve at the fraction `p`, which is clamped to 0..1 as it is between two keys. Undefined, which
 * `getPointEasing` gives for a key without an easing, is linear.
 * @throws RangeError for an easing that the game does not know.
 * @example
 * applyEasing('easeOutBack', 0.5); // 1.375
 */
export function applyEasing(easing: EASE | undefined, p: number): number {
  if (easing !== undefined) expectChoice('easing', easing, EASING_NAMES);
  expectNumber('p', p);
  return ease(EASING_NAMES.indexOf(easing ?? 'easeLinear'), Math.min(Math.max(p, 0), 1));
}
