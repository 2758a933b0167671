import { mat4 } from 'wgpu-matrix';
import { element } from '../shell/dom.js';
import { watchGestures } from '../shell/gestures.js';
import { letterOf, watchKeys } from '../shell/keys.js';

const EYE_HEIGHT = 1.7;
/** Radians, and metres behind the player, from where a note is still in the picture when it is cut. */
const AHEAD = { yaw: 0, pitch: 0.12, back: 2.2 };
const [MIN_BACK, MAX_BACK] = [0.05, 60];
const RADIANS_PER_PIXEL = 0.004;
const MAX_PITCH = 1.5;

/** The camera, which swings about the player's head: modcharts and 360 maps do not all happen ahead. */
export class Look {
  #pose = AHEAD;

  constructor(canvas: HTMLCanvasElement, tap: () => void) {
    const clamp = (value: number, min: number, max: number) => Math.min(max, Math.max(min, value));
    watchGestures(canvas, {
      tap: ({ button }) => button === 0 && tap(),
      drag: (dx, dy) => {
        const { yaw, pitch, back } = this.#pose;
        const tilted = clamp(pitch + dy * RADIANS_PER_PIXEL, -MAX_PITCH, MAX_PITCH);
        this.#set({ yaw: yaw + dx * RADIANS_PER_PIXEL, pitch: tilted, back });
      },
      zoom: (amount) => {
        this.#set({ ...this.#pose, back: clamp(this.#pose.back * Math.exp(amount), MIN_BACK, MAX_BACK) });
      },
    });
    element('look-ahead').onclick = () => this.reset();
    watchKeys('beatmap', (event) => {
      if (letterOf(event) !== 'R') return false;
      this.reset();
      return true;
    });
  }

  /** The camera's matrix in the player's space. It looks along +z. */
  get matrix(): Float32Array {
    const { yaw, pitch, back } = this.#pose;
    return mat4.translate(mat4.rotateX(mat4.rotateY(mat4.translation([0, EYE_HEIGHT, 0]), yaw), pitch), [0, 0, -back]);
  }

  reset(): void {
    this.#set(AHEAD);
  }

  #set(pose: typeof AHEAD): void {
    this.#pose = pose;
    element('look-ahead').hidden = pose === AHEAD;
  }
}
