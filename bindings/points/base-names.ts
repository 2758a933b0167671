import { describe } from '../core/arguments.js';

const MAX_SUFFIXES = 16;
const MAX_SUFFIX_LENGTH = 32;

/** A base, or one suffix applied to a `source`. */
export interface BaseReference {
  /** As written up to here, such as `baseHeadPosition.xz`. */
  readonly text: string;
  /** The base at the start of the chain. */
  readonly name: string;
  readonly width: number;
  /** Whether the numbers are still a whole rotation, which is smoothed as a quaternion. */
  readonly isRotation: boolean;
  readonly source?: BaseReference;
  /** A suffix is either a swizzle, with the components it picks, or smoothing, with its rate per second. */
  readonly swizzle?: readonly number[];
  readonly rate?: number;
}

const combine = (starts: string[], ends: string[]) => starts.flatMap((start) => ends.map((end) => start + end));

let widthsByName: Map<string, number> | undefined;

/** The 40 bases, with how many numbers each stands for. */
export function baseWidths(): ReadonlyMap<string, number> {
  const ofWidth = (width: number, names: string[]) => names.map((name) => [`base${name}`, width] as const);
  widthsByName ??= new Map([
    ...ofWidth(1, [
      ...combine(['', 'ImmediateMaxPossible'], ['MultipliedScore', 'ModifiedScore']),
      ...['Combo', 'RelativeScore', 'Multiplier', 'Energy', 'SongTime', 'SongLength'],
      ...['NoteJumpMovementSpeed', 'NoteJumpStartBeatOffset', 'JumpDistance', 'PlayerHeight'],
    ]),
    ...ofWidth(
      3,
      combine(['Head', 'LeftHand', 'RightHand'], [...combine(['', 'Local'], ['Position', 'Rotation']), 'LocalScale']),
    ),
    ...ofWidth(4, [
      ...combine(['Note0', 'Note1', 'Obstacles', 'SaberA', 'SaberB'], ['Color']),
      ...combine(['EnvironmentColor'], combine(['0', '1', 'W'], ['', 'Boost'])),
    ]),
  ]);
  return widthsByName;
}

export function isRotationBase(name: string): boolean {
  return name.endsWith('Rotation');
}

/** Reads a base with its suffixes, such as `baseHeadPosition.xzy.s2`. `fail` gets an error code and must throw. */
export function parseBase(text: string, fail: (code: string, expected: string, got: string) => never): BaseReference {
  const [name, ...suffixes] = text.split('.', MAX_SUFFIXES + 2);
  const width = baseWidths().get(name) ?? fail('unknown-base', 'the name of a base', describe(name));
  if (suffixes.length > MAX_SUFFIXES) fail('too-deep', `at most ${MAX_SUFFIXES} suffixes`, describe(text));
  let reference: BaseReference = { text: name, name, width, isRotation: isRotationBase(name) };
  for (const suffix of suffixes) {
    if (suffix.length > MAX_SUFFIX_LENGTH) {
      fail('bad-suffix', `a suffix of at most ${MAX_SUFFIX_LENGTH} characters`, describe(suffix));
    }
    const source: BaseReference = reference;
    const step = { text: `${source.text}.${suffix}`, name, source };
    if (/^s(\d+(_\d*)?|_\d+)$/.test(suffix)) {
      const rate = Number(suffix.slice(1).replace('_', '.'));
      reference = { ...step, width: source.width, isRotation: source.isRotation, rate };
    } else {
      const letters = 'xyzw'.slice(0, source.width);
      const swizzle = Array.from(suffix, (letter) => letters.indexOf(letter));
      if (suffix === '' || swizzle.includes(-1)) {
        const expected = `a swizzle of the letters ${letters} or a smoothing such as s0_5 after ${describe(source.text)}`;
        fail('bad-suffix', expected, describe(suffix));
      }
      reference = { ...step, width: swizzle.length, isRotation: false, swizzle };
    }
  }
  return reference;
}
