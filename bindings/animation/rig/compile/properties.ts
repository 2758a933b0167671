// Checks the clips of a rig, and sorts their channels by what they animate.
import { expectArray, expectChoice, expectNumber, expectObject, mustBe } from '../../../core/arguments.js';
import { KinevoxError } from '../../../core/errors.js';
import { withGuideKeys } from '../../tracks/guide-keys.js';
import { checkKeyframes, type Keyframes, type KeyframesPlace } from '../../tracks/keyframes.js';
import { keyValue, type Width } from '../../tracks/pieces.js';
import type { RigChannel, RigClip, RigOptions } from '../types.js';
import { checkNumbers } from './check-skeleton.js';
import { expectAtMost, MAX_VALUES } from './limits.js';

const SHAPES = { translation: 3, rotation: 'quaternion', scale: 3, weights: 'any' } as const;
const PATHS = ['translation', 'rotation', 'scale', 'weights'] as const;
const ONE_TIME = /* @__PURE__ */ new Float32Array(1);

/** One node's translation, rotation, scale or morph weights, in all clips. */
export interface Property {
  readonly width: Width;
  /** A single key. */
  readonly rest: Keyframes;
  /** By clip. A channel whose value never changes has a single key here. */
  readonly channels: Map<number, Keyframes>;
}

export interface NodeProperties {
  translation: Property;
  rotation: Property;
  scale: Property;
  weights?: Property;
}

export function numbersIn({ width }: Property): number {
  return width === 'quaternion' ? 4 : width;
}

export function keyframesIn(property: Property, clip: number): Keyframes {
  return property.channels.get(clip) ?? property.rest;
}

/** The value, if it is the same in every clip and at every time. */
export function fixedValue(property: Property, clipCount: number): number[] | undefined {
  const sources = [...property.channels.values(), ...(property.channels.size < clipCount ? [property.rest] : [])];
  const [first = property.rest] = sources;
  const isSame = ({ times, values }: Keyframes) => times.length === 1 && values.every((v, i) => v === first.values[i]);
  return sources.every(isSame) ? keyValue(first, property.width, 0) : undefined;
}

function atRest(width: Width, values: Float32Array): Property {
  return { width, rest: { times: ONE_TIME, values }, channels: new Map() };
}

/** Exporters key every property of every joint, and most of those never change. */
function simplified({ times, values, interpolation }: Keyframes, numbers: number): Keyframes {
  if (interpolation === 'CUBICSPLINE') {
    if (times.length === 1) return { times, values: values.subarray(numbers, 2 * numbers) };
  } else if (values.every((value, i) => i < numbers || value === values[i - numbers])) {
    return { times: ONE_TIME, values: values.subarray(0, numbers) };
  }
  return { times, values, interpolation };
}

function restProperties({ parents, translations, rotations, scales, weights = [] }: RigOptions): NodeProperties[] {
  if (!Array.isArray(weights)) throw new TypeError(mustBe('weights', 'an array, by node', weights));
  if (weights.length > parents.length) {
    const message = `weights must hold at most ${parents.length} entries, one for each node, got ${weights.length}`;
    throw new KinevoxError('wrong-count', message, { path: 'weights' });
  }
  return Array.from(parents, (_, node) => {
    const morph: Float32Array | undefined = weights[node];
    if (morph !== undefined) {
      expectArray(`weights[${node}]`, morph, 'Float32Array');
      checkNumbers(`weights[${node}]`, morph, 'node', 1, morph.length, node);
    }
    return {
      translation: atRest(3, translations.subarray(3 * node, 3 * node + 3)),
      rotation: atRest('quaternion', rotations.subarray(4 * node, 4 * node + 4)),
      scale: atRest(3, scales.subarray(3 * node, 3 * node + 3)),
      weights: morph?.length ? atRest(morph.length, morph) : undefined,
    };
  });
}

/** Returns how many numbers were added to the channel's own. */
function addChannel(nodes: NodeProperties[], channel: RigChannel, place: KeyframesPlace): number {
  const { name, path, index: clip } = place;
  expectObject(path, channel);
  expectNumber(`${path}.node`, channel.node);
  expectChoice(`${path}.path`, channel.path, PATHS);
  const node = nodes[channel.node];
  if (node === undefined) {
    const message = `${name}: ${mustBe('node', `an integer from 0 to ${nodes.length - 1}`, channel.node)}`;
    throw new KinevoxError('node-out-of-range', message, { index: clip, path: `${path}.node` });
  }
  const numbers = checkKeyframes(channel, node[channel.path]?.width ?? SHAPES[channel.path], place);
  const property = node[channel.path] ?? atRest(numbers, new Float32Array(numbers));
  if (property.channels.has(clip)) {
    const message = `${name}: an earlier channel of this clip animates the ${channel.path} of node ${channel.node}`;
    throw new KinevoxError('repeated-channel', message, { index: clip, path });
  }
  const keyframes = channel.path === 'rotation' ? withGuideKeys(channel, place) : channel;
  property.channels.set(clip, simplified(keyframes, numbers));
  node[channel.path] = property;
  return keyframes.values.length - channel.values.length;
}

function expectFewValues(count: number): void {
  expectAtMost(count, MAX_VALUES, 'numbers in the values of its channels');
}

/** Checks the lists, and counts the numbers without reading any: many channels may name the same long array. */
function countValues(clips: readonly RigClip[]): number {
  if (!Array.isArray(clips)) throw new TypeError(mustBe('clips', 'an array', clips));
  let values = 0;
  for (let clip = 0; clip < clips.length; clip++) {
    expectObject(`clips[${clip}]`, clips[clip]);
    const channels: readonly RigChannel[] = clips[clip].channels;
    if (!Array.isArray(channels)) throw new TypeError(mustBe(`clips[${clip}].channels`, 'an array', channels));
    for (const channel of channels) values += channel?.values?.length ?? 0;
  }
  return values;
}

/** Needs a checked skeleton. */
export function readClips(options: RigOptions): { nodes: NodeProperties[]; durations: Float32Array<ArrayBuffer> } {
  let values = countValues(options.clips);
  expectFewValues(values);
  const nodes = restProperties(options);
  const durations = Float32Array.from(options.clips, ({ channels }, clip) => {
    let duration = channels.length === 0 ? 0 : -Infinity;
    for (const [i, channel] of channels.entries()) {
      const place = { name: `clip ${clip}, channel ${i}`, path: `clips[${clip}].channels[${i}]`, index: clip };
      values += addChannel(nodes, channel, place);
      expectFewValues(values);
      duration = Math.max(duration, channel.times[channel.times.length - 1]);
    }
    return duration;
  });
  return { nodes, durations };
}
