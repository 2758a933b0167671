// Cuts keyframes into pieces, by the rules of glTF 2.0.
import { MODE_ROTATION } from '../../../assembly/points/layout.js';
import { justBefore, type PieceWriter } from '../../points/compile/piece-writer.js';
import { type Keyframes, valueStart } from './keyframes.js';

/** The count of numbers in a value, or a quaternion's four. */
export type Width = number | 'quaternion';

/** Takes the pieces. With a sink other than a `PieceWriter`, values may be wider than four numbers. */
export type PieceSink = Pick<PieceWriter, 'constant' | 'line' | 'arc' | 'cubic' | 'endCurve'>;

const lanesOf = (width: Width) => (width === 'quaternion' ? 4 : width);

/** The value of one key, with quaternions normalised: quantised ones are never quite of unit length. */
export function keyValue(keyframes: Keyframes, width: Width, key: number): number[] {
  const { values } = keyframes;
  const lanes = lanesOf(width);
  const at = valueStart(keyframes, lanes, key);
  const length =
    width === 'quaternion'
      ? Math.sqrt(values[at] ** 2 + values[at + 1] ** 2 + values[at + 2] ** 2 + values[at + 3] ** 2)
      : 1;
  const value: number[] = [];
  for (let lane = 0; lane < lanes; lane++) value.push(values[at + lane] / length);
  return value;
}

/**
 * The Hermite spline from `key` to the next, as the coefficients of 1, s, s^2 and s^3. Quaternions are taken as
 * written, signs included, since their tangents belong to them; it is the result that is normalised.
 */
export function cubicTerms(keyframes: Keyframes, width: Width, key: number): number[][] {
  const { times, values } = keyframes;
  const lanes = lanesOf(width);
  const duration = times[key + 1] - times[key];
  const terms: number[][] = [[], [], [], []];
  for (let lane = 0, at = valueStart(keyframes, lanes, key); lane < lanes; lane++, at++) {
    const from = values[at];
    const leaving = values[at + lanes] * duration;
    const arriving = values[at + 2 * lanes] * duration;
    const rise = values[at + 3 * lanes] - from;
    terms[0].push(from);
    terms[1].push(leaving);
    terms[2].push(3 * rise - 2 * leaving - arriving);
    terms[3].push(leaving + arriving - 2 * rise);
  }
  return terms;
}

/** Longer quaternions are scaled down to this, so that their squares stay within 32-bit floats. */
const MAX_QUATERNION_TERM = 1e18;

function quaternionTerms(keyframes: Keyframes, key: number): number[][] {
  const terms = cubicTerms(keyframes, 'quaternion', key);
  let largest = 0;
  for (const term of terms) for (const value of term) largest = Math.max(largest, Math.abs(value));
  if (largest <= MAX_QUATERNION_TERM) return terms;
  return terms.map((term) => term.map((value) => (value * MAX_QUATERNION_TERM) / largest));
}

/**
 * Writes checked keyframes as one curve. Returns the upper bounds of all its pieces but the last, which has none.
 * A key's time belongs to the piece that starts there, so it gives the key's own value, sign included.
 */
export function writeKeyframes(writer: PieceSink, keyframes: Keyframes, width: Width): number[] {
  const { times, interpolation } = keyframes;
  const isRotation = width === 'quaternion';
  const bounds: number[] = [];
  let from = keyValue(keyframes, width, 0);
  if (times.length > 1) {
    writer.constant(from);
    bounds.push(justBefore(times[0]));
  }
  for (let key = 0; key + 1 < times.length; key++) {
    const to = keyValue(keyframes, width, key + 1);
    const span = { start: times[key], end: times[key + 1], mode: isRotation ? MODE_ROTATION : 0 };
    if (span.end > span.start) {
      if (interpolation === 'STEP') writer.constant(from);
      else if (interpolation === 'CUBICSPLINE') {
        writer.cubic(span, isRotation ? quaternionTerms(keyframes, key) : cubicTerms(keyframes, width, key));
      } else if (isRotation) writer.arc(span, from, to);
      else writer.line(span, from, to);
      bounds.push(justBefore(span.end));
    }
    from = to;
  }
  writer.constant(from);
  writer.endCurve();
  return bounds;
}
