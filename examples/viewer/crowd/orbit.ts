import { mat4, vec3 } from 'wgpu-matrix';
import { watchGestures } from '../shell/gestures.js';

const START = { yaw: 0.3, pitch: 0.27, distance: 14 };
const TARGET = [0, 1, 0];
const [FIELD_OF_VIEW, NEAR] = [0.8, 0.2];
const RADIANS_PER_PIXEL = 0.005;
/** As pixels dragged, and a zoom. */
const KEY_STEPS: Record<string, [number, number, number] | undefined> = {
  ArrowLeft: [20, 0, 0],
  ArrowRight: [-20, 0, 0],
  ArrowUp: [0, 20, 0],
  ArrowDown: [0, -20, 0],
  '+': [0, 0, -0.2],
  '=': [0, 0, -0.2],
  '-': [0, 0, 0.2],
};

const clamp = (value: number, low: number, high: number) => Math.min(high, Math.max(low, value));

/** A camera that circles the middle of the crowd, and never goes below the ground. */
export class Orbit {
  state = START;

  constructor(canvas: HTMLCanvasElement) {
    watchGestures(canvas, { drag: (dx, dy) => this.#move(dx, dy, 0), zoom: (amount) => this.#move(0, 0, amount) });
  }

  /** Returns whether the key is one of the camera's. */
  press(key: string): boolean {
    const step = KEY_STEPS[key];
    if (step) this.#move(...step);
    return step !== undefined;
  }

  reset(): void {
    this.state = START;
  }

  /** The fields of `View` in crowd.wgsl, but for the time. Depth is reversed: 1 is near. */
  view(aspect: number): number[] {
    const { eye } = this;
    const toClip = mat4.multiply(
      mat4.perspectiveReverseZ(FIELD_OF_VIEW, aspect, NEAR),
      mat4.lookAt(eye, TARGET, [0, 1, 0]),
    );
    return [...toClip, ...mat4.inverse(toClip), ...eye];
  }

  get eye(): Float32Array {
    const { yaw, pitch, distance } = this.state;
    const away = [Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch), Math.cos(yaw) * Math.cos(pitch)];
    return vec3.addScaled(TARGET, away, distance);
  }

  #move(dx: number, dy: number, zoom: number): void {
    const { yaw, pitch, distance } = this.state;
    this.state = {
      yaw: yaw - dx * RADIANS_PER_PIXEL,
      pitch: clamp(pitch + dy * RADIANS_PER_PIXEL, 0.05, 1.5),
      distance: clamp(distance * Math.exp(zoom), 3, 300),
    };
  }
}
