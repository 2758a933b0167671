// Who stands where and does what: rings of characters around a centre, with a cheer that ripples outwards.
// Each has an activity, and may have a masked layer, an additive layer and a turn on top.
import { Arena, type Crowd, type Layer, Rig, type Turn } from 'kinevox/animation';
import { ACTIVITIES, CHEER, DANCE, makeClips, RUN, STAR_JUMP, SWAY, WALK } from './clips.js';
import { JOINT_NAMES, restPose } from './skeleton.js';

/** Metres. crowd.wgsl paints the lanes with the first. */
const [LANE_WIDTH, GAP] = [1.5, 1.45];
const LANES = [DANCE, DANCE, STAR_JUMP, WALK, RUN, WALK];
const [RIPPLE_METRES, RIPPLE_SECONDS] = [22, 5];
/** A character's radius, angle at the start, radians a second, and size. */
const PLACE_FLOATS = 4;
const MATRIX_FLOATS = 16;
/** Of a character in the crowd's arrays: three clips, a time, two weights and a turn. */
const CROWD_FLOATS = 10;
const RIG_BYTES = 2 ** 20;
/** Radians. A head turns this far at most, and gives up on what lies further behind than the second. */
const [NECK_LIMIT, OUT_OF_SIGHT] = [1.1, 2.4];

/** Which of the layers are played. */
export interface Extras {
  cheer: boolean;
  sway: boolean;
  look: boolean;
}

/** From 0 to 1, and evenly spread over any run of characters. */
const scatter = (character: number, step: number) => (character * step) % 1;

export class Festival {
  readonly rig: Rig;
  readonly crowd: Crowd;
  /** On the upper body only. */
  readonly cheer: Layer;
  readonly places: Float32Array<ArrayBuffer>;
  /** In the rig's arena, so that WASM poses straight into the array that is uploaded. */
  readonly matrices: Float32Array<ArrayBuffer>;
  readonly #headStarts: Float32Array;
  readonly #look: Turn | undefined;

  constructor(
    readonly count: number,
    extras: Extras,
  ) {
    const matrixFloats = count * JOINT_NAMES.length * MATRIX_FLOATS;
    const arena = new Arena(RIG_BYTES + 4 * (matrixFloats + CROWD_FLOATS * count));
    this.rig = new Rig({ ...restPose(), clips: makeClips(), arena });
    this.matrices = arena.f32(matrixFloats);
    const times = arena.f32(count);
    const layerOf = (clip: number): Layer => ({
      clips: arena.u32(count).fill(clip),
      times,
      weights: arena.f32(count).fill(1),
    });
    this.cheer = { ...layerOf(CHEER), mask: this.rig.subtreeMask(JOINT_NAMES.indexOf('chest')) };
    this.#look = extras.look ? { node: JOINT_NAMES.indexOf('head'), rotations: arena.f32(4 * count) } : undefined;
    this.crowd = {
      clips: arena.u32(count),
      times,
      loop: true,
      blend: [extras.cheer ? this.cheer : [], extras.sway ? layerOf(SWAY) : []].flat(),
      turns: this.#look && [this.#look],
    };
    this.places = new Float32Array(count * PLACE_FLOATS);
    this.#headStarts = new Float32Array(count);
    for (let lane = 1, first = 0; first < count; lane++) first += this.#fillLane(lane, first);
    this.seek(0, [0, 0, 0]);
  }

  /** The bytes of all the crowd's arrays, which is what posing on the GPU uploads. */
  get crowdBytes(): number {
    const { clips, times, blend = [], turns = [] } = this.crowd;
    const layers = [blend].flat().flatMap((layer) => [layer.clips, layer.times, layer.weights, layer.mask]);
    const arrays = [clips, times, ...layers, ...turns.map(({ rotations }) => rotations)];
    return arrays.reduce((sum, array) => sum + (array?.byteLength ?? 0), 0);
  }

  /** Sets the times, the weights and the turns. Where the characters have walked to, the vertex shader works out. */
  seek(seconds: number, eye: ArrayLike<number>): void {
    const { times } = this.crowd;
    for (let character = 0; character < this.count; character++) {
      times[character] = seconds + this.#headStarts[character];
      const ripple = this.places[character * PLACE_FLOATS] / RIPPLE_METRES - seconds / RIPPLE_SECONDS;
      const fromCrest = Math.abs(ripple - Math.floor(ripple) - 0.5);
      this.cheer.weights[character] = Math.min(1, Math.max(0, 1.7 - 10 * fromCrest));
    }
    if (this.#look) this.#lookAt(this.#look.rotations, seconds, eye[0], eye[2]);
  }

  /** Turns each head about the vertical. Characters face as in crowd.wgsl: along their ring, or else outwards. */
  #lookAt(rotations: Float32Array, seconds: number, x: number, z: number): void {
    const { places } = this;
    for (let character = 0, at = 0; character < this.count; character++, at += PLACE_FLOATS) {
      const angle = places[at + 1] + places[at + 2] * seconds;
      const facing = angle + (Math.sign(places[at + 2]) * Math.PI) / 2;
      const bearing = Math.atan2(x - places[at] * Math.sin(angle), z - places[at] * Math.cos(angle)) - facing;
      const aside = bearing - 2 * Math.PI * Math.round(bearing / (2 * Math.PI));
      const yaw =
        Math.sign(aside) * Math.max(0, Math.min(Math.abs(aside), NECK_LIMIT, 2 * (OUT_OF_SIGHT - Math.abs(aside))));
      rotations[4 * character + 1] = Math.sin(yaw / 2);
      rotations[4 * character + 3] = Math.cos(yaw / 2);
    }
  }

  /** Returns how many characters the lane has taken. */
  #fillLane(lane: number, first: number): number {
    const radius = lane * LANE_WIDTH;
    const activity = LANES[(lane - 1) % LANES.length];
    const { seconds, speed } = ACTIVITIES[activity];
    const members = Math.min(this.count - first, Math.floor((2 * Math.PI * radius) / GAP));
    const direction = lane % 2 ? 1 : -1;
    for (let character = first; character < first + members; character++) {
      // Those who stay in place keep time with each other, and those who travel do not.
      const looseness = speed > 0 ? 1 : 0.12;
      const angle = (2 * Math.PI * (character + 0.4 * looseness * scatter(character, Math.SQRT2))) / members;
      const drift = 0.5 * looseness * (scatter(character, Math.E) - 0.5);
      const size = 0.9 + 0.18 * scatter(character, Math.sqrt(3));
      this.places.set([radius + drift, angle, (direction * speed) / radius, size], character * PLACE_FLOATS);
      this.#headStarts[character] = seconds * (lane / 7 + looseness * scatter(character, Math.sqrt(5)));
      this.crowd.clips[character] = activity;
    }
    return members;
  }
}
