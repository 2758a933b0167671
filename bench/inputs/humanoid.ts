// A game character of 53 joints, and crowds of it that blend, aim and flinch at once.
import { type Clip, type Crowd, type Layer, type RigChannel, rigFromGltf } from 'kinevox/animation';
import { mat4, quatd } from 'wgpu-matrix';
import type { Environment } from '../harness/case.js';
import { seededRandom } from '../harness/random.js';
import { type Arrays, FRAMES_PER_SECOND, type SkinnedRig } from './rigs.js';

export const HUMANOID_JOINTS = 53;

const FILE = 'AnimationLibrary_Godot_Standard';
/** Two clips for each of the five things that a character plays: three to blend, one to mask, and one to add. */
const CLIP_NAMES = [
  ['Idle_Loop', 'Crouch_Idle_Loop'],
  ['Walk_Loop', 'Walk_Formal_Loop'],
  ['Jog_Fwd_Loop', 'Sprint_Loop'],
  ['Pistol_Idle_Loop', 'Pistol_Reload'],
  ['Hit_Chest', 'Idle_Talking_Loop'],
].flat();
const [MASKED_LAYER, FIRST_ADDITIVE_CLIP] = [2, 8];
const KEYS_PER_SECOND = 30;

export interface Humanoid {
  name: string;
  options: SkinnedRig;
  /** The node where the upper body starts. */
  spine: number;
}

/** The differences from the first key, as three.js's `makeClipAdditive` takes them. */
function asAdditive({ channels }: Clip): Clip {
  const differences = ({ path, times, values }: RigChannel) => {
    if (path !== 'rotation') return values.map((value, i) => value - values[i % 3]);
    const back = quatd.inverse(values.subarray(0, 4));
    return Float32Array.from(
      Array.from(times).flatMap((_, key) => [...quatd.multiply(back, values.subarray(4 * key))]),
    );
  };
  return { additive: true, channels: channels.map((channel) => ({ ...channel, values: differences(channel) })) };
}

const withAdditives = (clips: Clip[]) => clips.map((clip, i) => (i < FIRST_ADDITIVE_CLIP ? clip : asAdditive(clip)));

/** A root, the hips, a spine with a head, two arms with five fingers each, and two legs. */
function humanoidParents(): number[] {
  const parents = [-1];
  const addChain = (parent: number, length: number) => {
    for (let link = 0; link < length; link++) parents.push(link === 0 ? parent : parents.length - 1);
    return parents.length - 1;
  };
  const hips = addChain(0, 1);
  const chest = addChain(hips, 3);
  addChain(chest, 2);
  for (let side = 0; side < 2; side++) {
    const hand = addChain(chest, 4);
    for (let finger = 0; finger < 5; finger++) addChain(hand, 3);
  }
  for (let side = 0; side < 2; side++) addChain(hips, 4);
  return parents;
}

/** Of the real one's shape. Every joint turns, and the hips also move. */
export function generatedHumanoid(): Humanoid {
  const random = seededRandom(HUMANOID_JOINTS);
  const around = (middle: number, reach: number) => middle + reach * (2 * random() - 1);
  const parents = humanoidParents();
  const offsets = parents.map(() => [around(0, 0.05), 0.15, around(0, 0.05)]);
  const places: number[][] = [];
  for (const [node, parent] of parents.entries()) {
    places.push(offsets[node].map((value, i) => value + (places[parent]?.[i] ?? 0)));
  }
  const clip = (): Clip => {
    const length = 20 + Math.floor(40 * random());
    const times = Float32Array.from({ length }, (_, key) => key / KEYS_PER_SECOND);
    const sway = (node: number, path: RigChannel['path'], middle: number[], reach: number): RigChannel => {
      const phases = middle.map(() => around(0, Math.PI));
      const values = Array.from(times).flatMap((_, key) => {
        const value = middle.map((part, i) => part + reach * Math.sin((2 * Math.PI * key) / (length - 1) + phases[i]));
        return path === 'rotation' ? [...quatd.normalize(value)] : value;
      });
      return { node, path, times, values: Float32Array.from(values) };
    };
    const turns = parents.map((_, node) =>
      sway(node, 'rotation', [around(0, 0.2), around(0, 0.2), around(0, 0.2), 1], 0.15),
    );
    return { channels: [sway(1, 'translation', offsets[1], 0.03), ...turns] };
  };
  const options = {
    parents: Int32Array.from(parents),
    translations: Float32Array.from(offsets.flat()),
    rotations: Float32Array.from(parents.flatMap(() => [0, 0, 0, 1])),
    scales: new Float32Array(3 * parents.length).fill(1),
    joints: Int32Array.from(parents.keys()),
    inverseBindMatrices: Float32Array.from(places.flatMap(([x, y, z]) => [...mat4.translation([-x, -y, -z])])),
    clips: withAdditives(CLIP_NAMES.map(clip)),
  };
  return { name: 'a generated humanoid', options, spine: 2 };
}

export async function humanoid(environment: Environment): Promise<Humanoid> {
  const files = await environment.corpus('characters');
  const [text, data] = [files.get(`${FILE}.gltf`), files.get(`${FILE}.bin`)];
  const gltf = text && data && (await environment.peer<typeof import('@gltf-transform/core')>('@gltf-transform/core'));
  if (!gltf) return generatedHumanoid();
  const json = JSON.parse(new TextDecoder().decode(text));
  const document = await new gltf.WebIO().readJSON({ json, resources: { [json.buffers[0].uri]: data.slice() } });
  const options = rigFromGltf(document) as SkinnedRig;
  const indexIn = (list: { name?: string }[], wanted: string) => list.findIndex(({ name }) => name === wanted);
  const clips = withAdditives(CLIP_NAMES.map((name) => options.clips[indexIn(json.animations, name)]));
  return {
    name: 'the mannequin of the Godot animation library',
    options: { ...options, clips },
    spine: indexIn(json.nodes, 'DEF-spine.001'),
  };
}

/**
 * Frames that follow each other. Each character has clips, starts, paces and weights of its own, and no weight is 0.
 * Without `upperBody`, it plays one of the ordinary clips.
 */
export function humanoidFrames(count: number, frames: number, arrays: Arrays, upperBody?: Float32Array): Crowd[] {
  return Array.from({ length: frames }, (_, frame) => {
    const random = seededRandom(count);
    const layer = (firstClip: number, choices: number): Layer => {
      const made = { clips: arrays.u32(count), times: arrays.f32(count), weights: arrays.f32(count) };
      for (let i = 0; i < count; i++) {
        made.clips[i] = firstClip + Math.floor(choices * random());
        made.times[i] = 60 * random() + ((0.8 + 0.4 * random()) * frame) / FRAMES_PER_SECOND;
        made.weights[i] = 0.05 + 0.9 * random();
      }
      return made;
    };
    const { clips, times } = layer(0, upperBody === undefined ? FIRST_ADDITIVE_CLIP : 2);
    if (upperBody === undefined) return { clips, times, loop: true };
    const blend = [2, 4, 6, FIRST_ADDITIVE_CLIP].map((firstClip) => layer(firstClip, 2));
    blend[MASKED_LAYER].mask = upperBody;
    return { clips, times, loop: true, blend };
  });
}
