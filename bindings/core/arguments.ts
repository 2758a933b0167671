// Argument checks. Every message reads "NAME must be EXPECTED, got ACTUAL", and is built only on failure.
import { type ErrorPlace, sizeError } from './errors.js';

interface ArrayTypes {
  Uint8Array: Uint8Array;
  Uint8ClampedArray: Uint8ClampedArray;
  Int8Array: Int8Array;
  Int16Array: Int16Array;
  Uint16Array: Uint16Array;
  Uint32Array: Uint32Array;
  Int32Array: Int32Array;
  Float32Array: Float32Array;
  Float64Array: Float64Array;
}
export type TypedArray = ArrayTypes[keyof ArrayTypes];

const MAX_QUOTED_LENGTH = 60;

/** A short form of any value for a message. Strings are quoted and escaped. */
export function describe(value: unknown): string {
  if (typeof value === 'string') {
    return JSON.stringify(value.length > MAX_QUOTED_LENGTH ? `${value.slice(0, MAX_QUOTED_LENGTH)}...` : value);
  }
  if (typeof value === 'bigint') return `${value}n`;
  if (Object(value) !== value) return String(value);
  return Object.prototype.toString.call(value).slice('[object '.length, -1);
}

export function mustBe(name: string, expected: string, actual: unknown): string {
  return `${name} must be ${expected}, got ${describe(actual)}`;
}

/** The tag, unlike `instanceof`, also knows arrays from another realm (a vm context, an iframe). */
function isArrayOf<Type extends keyof ArrayTypes>(value: unknown, type: Type): value is ArrayTypes[Type] {
  return ArrayBuffer.isView(value) && (value as TypedArray)[Symbol.toStringTag] === type;
}

/** Accepts a typed array of either type. A detached one would pass for empty, so it is refused. */
export function expectArray<Type extends keyof ArrayTypes>(
  name: string,
  value: unknown,
  type: Type,
  otherType?: Type,
): asserts value is ArrayTypes[Type] {
  if (!isArrayOf(value, type) && !(otherType && isArrayOf(value, otherType))) {
    const article = type.startsWith('I') ? 'an' : 'a';
    throw new TypeError(mustBe(name, `${article} ${otherType ? `${type} or ${otherType}` : type}`, value));
  }
  if (value.length === 0 && isDetached(value.buffer)) {
    throw new TypeError(`${name} must be a live array, got one whose buffer is detached`);
  }
}

function isDetached(buffer: ArrayBufferLike): boolean {
  // Node 20 has no `detached` property.
  try {
    new Uint8Array(buffer, 0, 0);
    return false;
  } catch {
    return true;
  }
}

export function expectBytesOrBlob(name: string, value: unknown): asserts value is Uint8Array | Blob {
  if (isArrayOf(value, 'Uint8Array')) expectArray(name, value, 'Uint8Array');
  else if (!(value instanceof Blob)) throw new TypeError(mustBe(name, 'a Uint8Array or a Blob', value));
}

export function expectFunction(name: string, value: unknown): void {
  if (typeof value !== 'function') throw new TypeError(mustBe(name, 'a function', value));
}

export function expectInteger(name: string, value: unknown, min: number, max: number): asserts value is number {
  if (Number.isInteger(value) && (value as number) >= min && (value as number) <= max) return;
  const message = mustBe(name, `an integer from ${min} to ${max}`, value);
  throw typeof value === 'number' ? new RangeError(message) : new TypeError(message);
}

/** `expectInteger` for a count or a size whose `max` is a limit of kinevox. More than that has the code `too-large`. */
export function expectSize(name: string, value: unknown, min: number, max: number): asserts value is number {
  if (typeof value === 'number' && value > max) {
    throw sizeError('too-large', mustBe(name, `an integer from ${min} to ${max}`, value));
  }
  expectInteger(name, value, min, max);
}

/** Accepts every number, NaN and the infinities too. */
export function expectNumber(name: string, value: unknown): asserts value is number {
  if (typeof value !== 'number') throw new TypeError(mustBe(name, 'a number', value));
}

export function expectFinite(name: string, value: unknown, min = -Infinity): asserts value is number {
  expectNumber(name, value);
  if (!Number.isFinite(value) || value < min) {
    throw new RangeError(mustBe(name, min === -Infinity ? 'finite' : `finite and at least ${min}`, value));
  }
}

export function expectPositive(name: string, value: unknown): asserts value is number {
  expectNumber(name, value);
  if (!(value > 0 && value < Infinity)) throw new RangeError(mustBe(name, 'finite and above 0', value));
}

export function expectString(name: string, value: unknown): asserts value is string {
  if (typeof value !== 'string') throw new TypeError(mustBe(name, 'a string', value));
}

export function expectChoice<Choice>(
  name: string,
  value: unknown,
  choices: readonly Choice[],
): asserts value is Choice {
  if (choices.includes(value as Choice)) return;
  const message = mustBe(name, `one of ${choices.map(describe).join(', ')}`, value);
  throw choices.some((choice) => typeof choice === typeof value) ? new RangeError(message) : new TypeError(message);
}

/** Also catches an `out` array passed where the options belong, which would otherwise be ignored. */
export function expectObject(name: string, value: unknown): asserts value is object {
  if (typeof value !== 'object' || value === null || Array.isArray(value) || ArrayBuffer.isView(value)) {
    throw new TypeError(mustBe(name, 'an object', value));
  }
}

/** Kernels read ahead of what they write, so an output that shares bytes with an input is refused. */
export function expectDisjoint(outName: string, out: TypedArray, inputName: string, input: TypedArray): void {
  // Node 20 inlines `length`, but calls a builtin for `byteLength`.
  const outStart = out.byteOffset;
  const inputStart = input.byteOffset;
  const end = Math.min(
    outStart + out.length * out.BYTES_PER_ELEMENT,
    inputStart + input.length * input.BYTES_PER_ELEMENT,
  );
  const sharedBytes = end - Math.max(outStart, inputStart);
  if (sharedBytes > 0 && out.buffer === input.buffer) {
    throw new RangeError(`${outName} must not overlap ${inputName}, got ${sharedBytes} shared bytes`);
  }
}

/** The error for an `out` of `length` elements. `index` is the first item that does not fit. */
export function outTooSmall(length: number, needed: number, place: ErrorPlace & { index: number }): RangeError {
  const message = `out must hold at least ${needed} elements, got ${length}: item ${place.index} does not fit`;
  return sizeError('out-too-small', message, place);
}
