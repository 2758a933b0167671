// Checks the clips of a rig, and sorts their channels by what they animate.
import { MAX_MAGNITUDE } from '../../../../assembly/animation/tolerances.js';
import { expectChoice, expectInteger, expectNumber, expectObject, mustBe } from '../../../core/arguments.js';
import { KinevoxError } from '../../../core/errors.js';
import { withGuideKeys } from '../../tracks/guide-keys.js';
import { checkKeyframes, type Keyframes, type KeyframesPlace } from '../../tracks/keyframes.js';
import type { Clip, RigChannel, RigOptions } from '../types.js';
import { expectAtMost, MAX_VALUES } from './limits.js';
import { addKeyframes, atRest, haveSameNumbers, type NodeProperties, numbersIn, type Property } from './properties.js';

const PATHS = ['translation', 'rotation', 'scale', 'weights'] as const;
const FLAGS = ['loop', 'additive'] as const;

function expectFewValues(count: number): void {
  expectAtMost(count, MAX_VALUES, 'numbers in the values of its channels');
}

function checkClip(clip: Clip, index: number): void {
  const path = `clips[${index}]`;
  expectObject(path, clip);
  const { channels, duration = 0 } = clip;
  if (!Array.isArray(channels)) throw new TypeError(mustBe(`${path}.channels`, 'an array', channels));
  for (const flag of FLAGS) if (clip[flag] !== undefined) expectChoice(`${path}.${flag}`, clip[flag], [true, false]);
  expectNumber(`${path}.duration`, duration);
  if (duration >= 0 && duration <= MAX_MAGNITUDE) return;
  const message = `clip ${index}: ${mustBe('duration', 'from 0 to 1e18', duration)}`;
  throw new KinevoxError('bad-time', message, { index, path: `${path}.duration` });
}

/** Checks the lists, and counts the numbers without reading any: many channels may name the same long array. */
function surveyClips(clips: readonly Clip[]): { values: number; nodesWithSingleWeights: Set<number> } {
  if (!Array.isArray(clips)) throw new TypeError(mustBe('clips', 'an array', clips));
  const survey = { values: 0, nodesWithSingleWeights: new Set<number>() };
  for (let index = 0; index < clips.length; index++) {
    const clip: Clip = clips[index];
    checkClip(clip, index);
    for (const channel of clip.channels) {
      survey.values += channel?.values?.length ?? 0;
      if (channel?.index !== undefined) survey.nodesWithSingleWeights.add(channel.node);
    }
  }
  return survey;
}

function restProperties(options: RigOptions, nodesWithSingleWeights: Set<number>): NodeProperties[] {
  const { parents, translations, rotations, scales, weights } = options;
  const morphsOf = (node: number, values = weights?.[node]): Property[] => {
    if (!values?.length) return [];
    if (!nodesWithSingleWeights.has(node)) return [atRest(node, values.length, values)];
    return Array.from(values, (_, i) => atRest(node, 1, values.subarray(i, i + 1)));
  };
  return Array.from(parents, (_, node) => ({
    translation: atRest(node, 3, translations.subarray(3 * node, 3 * node + 3)),
    rotation: atRest(node, 'quaternion', rotations.subarray(4 * node, 4 * node + 4)),
    scale: atRest(node, 3, scales.subarray(3 * node, 3 * node + 3)),
    weights: morphsOf(node),
  }));
}

function splitWeights(node: NodeProperties, channel: RigChannel, place: KeyframesPlace): [Property, Keyframes][] {
  const { times, values, interpolation, index } = channel;
  const { weights } = node;
  if (index !== undefined) {
    expectInteger(`${place.path}.index`, index, 0, Number.MAX_SAFE_INTEGER);
    if (index >= weights.length || weights[index].width !== 1) {
      const message = `${place.name}: the option weights[${channel.node}] has no morph weight with the index ${index}`;
      throw new KinevoxError('wrong-count', message, { index: place.index, path: `${place.path}.index` });
    }
    checkKeyframes(channel, 1, place);
    return [[weights[index], channel]];
  }
  const count = checkKeyframes(channel, weights.reduce((sum, each) => sum + numbersIn(each), 0) || 'any', place);
  if (weights.length === 0) weights.push(atRest(channel.node, count, new Float32Array(count)));
  if (weights.length === 1) return [[weights[0], channel]];
  return weights.map((property, i) => {
    const own = Float32Array.from({ length: values.length / count }, (_, at) => values[at * count + i]);
    return [property, { times, values: own, interpolation }];
  });
}

/** Checks a channel, and returns what it animates, each with its keys. */
function readChannel(nodes: NodeProperties[], channel: RigChannel, place: KeyframesPlace): [Property, Keyframes][] {
  const { name, path, index } = place;
  expectObject(path, channel);
  expectNumber(`${path}.node`, channel.node);
  expectChoice(`${path}.path`, channel.path, PATHS);
  const node = nodes[channel.node];
  if (node === undefined) {
    const message = `${name}: ${mustBe('node', `an integer from 0 to ${nodes.length - 1}`, channel.node)}`;
    throw new KinevoxError('node-out-of-range', message, { index, path: `${path}.node` });
  }
  if (channel.path === 'weights') return splitWeights(node, channel, place);
  if (channel.index !== undefined) {
    throw new TypeError(mustBe(`${path}.index`, 'left out unless the path is "weights"', channel.index));
  }
  const property = node[channel.path];
  checkKeyframes(channel, property.width, place);
  return [[property, channel.path === 'rotation' ? withGuideKeys(channel, place) : channel]];
}

export function haveSameKeys(a: Keyframes, b: Keyframes): boolean {
  const isSameKind = (a.interpolation ?? 'LINEAR') === (b.interpolation ?? 'LINEAR');
  return isSameKind && haveSameNumbers(a.times, b.times) && haveSameNumbers(a.values, b.values);
}

/** Exporters write some channels twice, which is harmless unless the two disagree. */
function expectCopy(earlier: Keyframes, later: Keyframes, { node, path }: RigChannel, place: KeyframesPlace): void {
  if (haveSameKeys(earlier, later)) return;
  const message = `${place.name}: an earlier channel of this clip animates the ${path} of node ${node}, with other keys`;
  throw new KinevoxError('repeated-channel', message, { index: place.index, path: place.path });
}

/** Needs a checked skeleton. */
export function readClips(options: RigOptions): { nodes: NodeProperties[]; durations: Float32Array<ArrayBuffer> } {
  const survey = surveyClips(options.clips);
  expectFewValues(survey.values);
  const nodes = restProperties(options, survey.nodesWithSingleWeights);
  let values = 0;
  const durations = Float32Array.from(options.clips, ({ channels, duration, additive = false }, clip) => {
    const given = new Map<Property, Keyframes>();
    let lastTime = channels.length === 0 ? 0 : -Infinity;
    for (const [i, channel] of channels.entries()) {
      const place = { name: `clip ${clip}, channel ${i}`, path: `clips[${clip}].channels[${i}]`, index: clip };
      for (const [property, keyframes] of readChannel(nodes, channel, place)) {
        values += keyframes.values.length;
        expectFewValues(values);
        const earlier = given.get(property);
        if (earlier === undefined) addKeyframes(property, clip, additive, keyframes);
        else expectCopy(earlier, keyframes, channel, place);
        given.set(property, keyframes);
      }
      lastTime = Math.max(lastTime, channel.times[channel.times.length - 1]);
    }
    return duration ?? lastTime;
  });
  return { nodes, durations };
}
