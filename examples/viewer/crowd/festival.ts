// Who stands where and does what: rings of characters around a centre, with a cheer that ripples outwards.
import { Arena, type Crowd, Rig } from 'kinevox/animation';
import { ACTIVITIES, DANCE, makeClips, RUN, STAR_JUMP, WALK } from './clips.js';
import { JOINT_NAMES, restPose } from './skeleton.js';

/** Metres. crowd.wgsl paints the lanes with the first. */
const [LANE_WIDTH, GAP] = [1.5, 1.45];
const LANES = [DANCE, DANCE, STAR_JUMP, WALK, RUN, WALK];
const [RIPPLE_METRES, RIPPLE_SECONDS] = [22, 5];
/** A character's radius, angle at the start, radians a second, and size. */
const PLACE_FLOATS = 4;
const MATRIX_FLOATS = 16;
const RIG_BYTES = 2 ** 20;

/** From 0 to 1, and evenly spread over any run of characters. */
const scatter = (character: number, step: number) => (character * step) % 1;

export class Festival {
  readonly rig: Rig;
  readonly crowd: Crowd & { blend: Layer };
  readonly places: Float32Array<ArrayBuffer>;
  /** In the rig's arena, so that WASM poses straight into the array that is uploaded. */
  readonly matrices: Float32Array<ArrayBuffer>;
  readonly #headStarts: Float32Array;

  constructor(readonly count: number) {
    const matrixFloats = count * JOINT_NAMES.length * MATRIX_FLOATS;
    const arena = new Arena(RIG_BYTES + 4 * (matrixFloats + 4 * count));
    this.rig = new Rig({ ...restPose(), clips: makeClips(), arena });
    this.matrices = arena.f32(matrixFloats);
    const times = arena.f32(count);
    const blend = { clips: arena.u32(count), times, weights: arena.f32(count) };
    this.crowd = { clips: arena.u32(count), times, loop: true, blend };
    this.places = new Float32Array(count * PLACE_FLOATS);
    this.#headStarts = new Float32Array(count);
    for (let lane = 1, first = 0; first < count; lane++) first += this.#fillLane(lane, first);
  }

  /** Sets the times and the weights. Where the characters have walked to, the vertex shader works out. */
  seek(seconds: number): void {
    const { times, blend } = this.crowd;
    for (let character = 0; character < this.count; character++) {
      times[character] = seconds + this.#headStarts[character];
      const ripple = this.places[character * PLACE_FLOATS] / RIPPLE_METRES - seconds / RIPPLE_SECONDS;
      const fromCrest = Math.abs(ripple - Math.floor(ripple) - 0.5);
      blend.weights[character] = Math.min(1, Math.max(0, 1.7 - 10 * fromCrest));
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
      this.crowd.clips[character] = 2 * activity;
      this.crowd.blend.clips[character] = 2 * activity + 1;
    }
    return members;
  }
}
