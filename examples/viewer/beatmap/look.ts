import { mat4 } from 'wgpu-matrix';
import { element } from '../shell/dom.js';
import { watchGestures } from '../shell/gestures.js';
import { letterOf, watchKeys } from '../shell/keys.js';

/** In the space of the player's head. */
export const EYES = [0, 1.7, 0];
/** Radians, and metres behind the player, from where a note is still in the picture when it is cut. */
const AHEAD = { yaw: 0, pitch: 0.12, back: 2.2 };
const [MIN_BACK, MAX_BACK] = [0.05, 60];
const RADIANS_PER_PIXEL = 0.004;
const MAX_PITCH = 1.5;
/** The 15 degrees by which the lanes of a 360 map turn. */
const KEY_RADIANS = Math.PI / 12;
const KEY_ZOOM = 0.25;

const clamp = (value: number, min: number, max: number) => Math.min(max, Math.max(min, value));

/** The camera, which swings about the player's head: modcharts and 360 maps do not all happen ahead. */
export class Look {
  #pose = AHEAD;

  constructor(canvas: HTMLCanvasElement, tap: () => void) {
    watchGestures(canvas, {
      tap: ({ button }) => button === 0 && tap(),
      drag: (dx, dy) => this.#turn(dx * RADIANS_PER_PIXEL, dy * RADIANS_PER_PIXEL),
      zoom: (amount) => this.#zoom(amount),
    });
    element('look-ahead').onclick = () => this.reset();
    const actions: Record<string, (() => void) | undefined> = {
      A: () => this.#turn(-KEY_RADIANS, 0),
      D: () => this.#turn(KEY_RADIANS, 0),
      W: () => this.#turn(0, -KEY_RADIANS),
      S: () => this.#turn(0, KEY_RADIANS),
      '+': () => this.#zoom(-KEY_ZOOM),
      '=': () => this.#zoom(-KEY_ZOOM),
      '-': () => this.#zoom(KEY_ZOOM),
      R: () => this.reset(),
    };
    watchKeys('beatmap', (event) => {
      const action = actions[letterOf(event)];
      action?.();
      return action !== undefined;
    });
  }

  /** The camera's matrix in the player's space. It looks along +z. */
  get matrix(): Float32Array {
    const { yaw, pitch, back } = this.#pose;
    return mat4.translate(mat4.rotateX(mat4.rotateY(mat4.translation(EYES), yaw), pitch), [0, 0, -back]);
  }

  reset(): void {
    this.#set(AHEAD);
  }

  #turn(right: number, down: number): void {
    const { yaw, pitch, back } = this.#pose;
    this.#set({ yaw: yaw + right, pitch: clamp(pitch + down, -MAX_PITCH, MAX_PITCH), back });
  }

  #zoom(amount: number): void {
    this.#set({ ...this.#pose, back: clamp(this.#pose.back * Math.exp(amount), MIN_BACK, MAX_BACK) });
  }

  #set(pose: typeof AHEAD): void {
    this.#pose = pose;
    element('look-ahead').hidden = pose === AHEAD;
  }
}
