// LpVec3 as the game computes it, step by step, with BigInt words. It shares nothing with the library.
import fc from 'fast-check';

const LIMIT = 2 ** 34 - 1;
export const hex = (bytes) => Buffer.from(bytes).toString('hex');
export const unhex = (text) => new Uint8Array(Buffer.from(text, 'hex'));

export function varInt(value) {
  const bytes = [];
  let rest = value >>> 0;
  for (; rest >= 128; rest = Math.floor(rest / 128)) bytes.push(128 + (rest % 128));
  return [...bytes, rest];
}

export function wireBytes(codes, scale) {
  const markers = scale > 3 ? 4 + (scale % 4) : scale;
  const word = codes.reduce((sum, code, axis) => sum | (BigInt(code) << BigInt(3 + 15 * axis)), BigInt(markers));
  const bytes = [0n, 8n, 40n, 32n, 24n, 16n].map((shift) => Number((word >> shift) & 255n));
  return scale > 3 ? [...bytes, ...varInt(Math.floor(scale / 4))] : bytes;
}

export function referenceEncode(vector, rules = 'game') {
  if (rules === 'strict' && vector.some(Number.isNaN)) return [0];
  const clean = vector.map((value) => (Number.isNaN(value) ? 0 : Math.max(-LIMIT, Math.min(LIMIT, value))));
  const largest = Math.max(...clean.map(Math.abs));
  if (largest < 1 / 32766) return [0];
  const scale = Math.ceil(largest);
  const codes = clean.map((value) => Math.round(((value / scale) * 0.5 + 0.5) * 32766));
  return wireBytes(codes, scale);
}

export const referenceValue = (code, scale) => ((Math.min(code, 32766) * 2) / 32766 - 1) * scale;

/** Of one well-formed vector. */
export function referenceDecode(bytes) {
  if (bytes[0] === 0) return [0, 0, 0];
  const word = [2, 3, 4, 5, 1, 0].reduce((sum, at) => (sum << 8n) | BigInt(bytes[at]), 0n);
  const high = [...bytes.slice(6)].reduce((sum, byte, at) => sum + (byte % 128) * 128 ** at, 0) % 2 ** 32;
  return [3n, 18n, 33n].map((shift) => referenceValue(Number((word >> shift) & 32767n), 4 * high + (bytes[0] % 4)));
}

const within = (size) => fc.integer({ min: -(2 ** 30), max: 2 ** 30 }).map((n) => (n / 2 ** 30) * size);
const triple = (component) => fc.tuple(component, component, component);
const odd = fc.constantFrom(0, -0, 0.5, -0.5, 1, 3, 4, 511, 512, 1 / 32766, -1 / 32767, LIMIT, Number.NaN);

/** Vectors of every wire size that the strict rules accept. */
export const vectors = fc.oneof(
  { weight: 2, arbitrary: fc.constant([0, 0, 0]) },
  { weight: 6, arbitrary: triple(within(1)) },
  { weight: 3, arbitrary: triple(within(40)) },
  fc.integer({ min: -16, max: 33 }).chain((power) => triple(within(2 ** power))),
  triple(fc.oneof(odd, within(2))),
);

export const wildVectors = fc.oneof({ weight: 9, arbitrary: vectors }, triple(fc.double()));
