import { element } from '../shell/dom.js';
import { watchGestures } from '../shell/gestures.js';
import { watchKeys } from '../shell/keys.js';
import { watchStick } from './stick.js';

/** What the user asked of the camera during one frame, by any device. A camera mode decides what comes of it. */
export interface Motion {
  seconds: number;
  /** From -1 to 1, while keys or the stick are held. */
  ahead: number;
  left: number;
  rise: number;
  /** Radians, to the left and downwards. */
  turn: number;
  tilt: number;
  /** How far the picture was pulled to the right and down, in picture heights. */
  panX: number;
  panY: number;
  /** The logarithm of how much farther away things should get. */
  zoom: number;
}

const RADIANS_PER_PIXEL = 0.005;
const PER_SECOND = { turn: 1.2, tilt: 1, zoom: 1.5 };
/** Pairs of keys that push one way and the other. Letters go by their place on the keyboard. */
const KEYS = {
  ahead: ['KeyW', 'KeyS'],
  left: ['KeyA', 'KeyD'],
  rise: ['KeyE', 'KeyQ'],
  turn: ['ArrowLeft', 'ArrowRight'],
  tilt: ['ArrowDown', 'ArrowUp'],
  zoom: ['-', '+'],
};

/** In a tab with a transport, the arrows and Space are its keys. */
const KEYS_BESIDE_TRANSPORT = { ...KEYS, turn: ['KeyJ', 'KeyL'], tilt: ['KeyK', 'KeyI'] };

const nameOf = ({ code, key }: KeyboardEvent, space = KEYS.rise[0]) =>
  ({ '+': '+', '=': '+', '-': '-', _: '-', ' ': space })[key] ?? code;
export const movesCamera = (event: KeyboardEvent) => Object.values(KEYS).flat().includes(nameOf(event));
const noGesture = () => ({ turn: 0, tilt: 0, panX: 0, panY: 0, zoom: 0 });

/** Gathers keys, mouse and fingers between frames. */
export class Controls {
  #gesture = noGesture();
  #stick = { ahead: 0, left: 0 };
  readonly #held = new Set<string>();
  /** Keys that went down since the last frame, so that a tap between two slow frames still counts. */
  readonly #tapped = new Set<string>();
  readonly #keys: typeof KEYS;

  constructor(canvas: HTMLCanvasElement, tap: (event: PointerEvent) => void, tab: 'world' | 'replay' = 'world') {
    this.#keys = tab === 'world' ? KEYS : KEYS_BESIDE_TRANSPORT;
    const name = (event: KeyboardEvent) => nameOf(event, tab === 'world' ? undefined : 'Space');
    watchGestures(canvas, {
      tap,
      drag: (dx, dy) => {
        this.#gesture.turn -= dx * RADIANS_PER_PIXEL;
        this.#gesture.tilt += dy * RADIANS_PER_PIXEL;
      },
      pan: (dx, dy) => {
        this.#gesture.panX += dx / canvas.clientHeight;
        this.#gesture.panY += dy / canvas.clientHeight;
        element(`${tab}-touches`).classList.add('learnt');
      },
      zoom: (amount) => {
        this.#gesture.zoom += amount;
      },
    });
    watchKeys(tab, (event) => {
      if (!Object.values(this.#keys).flat().includes(name(event))) return false;
      for (const keys of [this.#held, this.#tapped]) keys.add(name(event));
      return true;
    });
    addEventListener('keyup', (event) => this.#held.delete(name(event)));
    addEventListener('blur', () => this.#held.clear());
    if (tab !== 'world') return;
    watchStick(element('stick'), (x, y) => {
      this.#stick = { ahead: -y, left: -x };
    });
    // A finger that comes down while another holds the stick gives no click.
    element('jump').onpointerdown = () => this.#tapped.add(KEYS.rise[0]);
  }

  /** All that happened since the last call, which was `seconds` ago. */
  take(seconds: number): Motion {
    const isDown = (key: string) => Number(this.#held.has(key) || this.#tapped.has(key));
    const push = (axis: keyof typeof KEYS) => isDown(this.#keys[axis][0]) - isDown(this.#keys[axis][1]);
    const motion = {
      ...this.#gesture,
      seconds,
      ahead: push('ahead') || this.#stick.ahead,
      left: push('left') || this.#stick.left,
      rise: push('rise'),
    };
    for (const axis of ['turn', 'tilt', 'zoom'] as const) motion[axis] += push(axis) * PER_SECOND[axis] * seconds;
    this.forget();
    return motion;
  }

  /** Drops the taps and gestures that no frame has taken, so that they do not move a camera that was just put home. */
  forget(): void {
    this.#gesture = noGesture();
    this.#tapped.clear();
  }
}
