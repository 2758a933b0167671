import type { Camera } from 'kinevox/voxel';

type Triple = [number, number, number];

const RADIANS_PER_PIXEL = 0.005;
const MAX_PITCH = 1.55;
const MAX_ZOOM_OUT = 5;
/** A press that moves less than this many pixels is a click. */
const CLICK_SLOP = 4;
/** Pairs of keys that push one way and the other. Letters go by their place on the keyboard. */
const KEYS = {
  ahead: ['KeyW', 'KeyS'],
  left: ['KeyA', 'KeyD'],
  rise: ['KeyE', 'KeyQ'],
  turn: ['ArrowLeft', 'ArrowRight'],
  tilt: ['ArrowDown', 'ArrowUp'],
  zoom: ['-', '+'],
};

/** Orbit and fly cameras for a world whose up is +z or -z, steered by pointer and keyboard. */
export class Controls {
  /** Orbiting turns about the target, and flying about the eye. */
  mode: 'orbit' | 'fly' = 'orbit';
  #target: Triple = [0, 0, 0];
  #upZ = 1;
  #fov = 40;
  #yaw = 0;
  #pitch = 0;
  #distance = 1;
  #maxDistance = 1;
  readonly #held = new Set<string>();
  /** Keys that went down since the last frame, so that a tap between two slow frames still counts. */
  readonly #tapped = new Set<string>();

  constructor(canvas: HTMLCanvasElement, onClick: (event: PointerEvent) => void) {
    let press: { x: number; y: number; travel: number } | undefined;
    canvas.onpointerdown = ({ pointerId, x, y }) => {
      canvas.setPointerCapture(pointerId);
      press = { x, y, travel: 0 };
    };
    canvas.onpointermove = ({ x, y }) => {
      if (!press) return;
      const [dx, dy] = [x - press.x, y - press.y];
      press = { x, y, travel: press.travel + Math.hypot(dx, dy) };
      if (press.travel >= CLICK_SLOP) this.#turn(-dx * RADIANS_PER_PIXEL, dy * RADIANS_PER_PIXEL);
    };
    canvas.onpointerup = (event) => {
      if (press && press.travel < CLICK_SLOP) onClick(event);
    };
    canvas.onlostpointercapture = () => {
      press = undefined;
    };
    // So that the keys work without a click, which would dig.
    canvas.onpointerenter = () => canvas.focus({ preventScroll: true, focusVisible: false });
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.#zoom(event.deltaY * 0.001);
    };

    const nameOf = ({ code, key }: KeyboardEvent) => ({ '+': '+', '=': '+', '-': '-', _: '-' })[key] ?? code;
    canvas.addEventListener('keydown', (event) => {
      if (event.ctrlKey || event.metaKey || !Object.values(KEYS).flat().includes(nameOf(event))) return;
      event.preventDefault();
      for (const keys of [this.#held, this.#tapped]) keys.add(nameOf(event));
    });
    canvas.addEventListener('keyup', (event) => this.#held.delete(nameOf(event)));
    canvas.addEventListener('blur', () => this.#held.clear());
  }

  get camera(): Required<Camera> {
    const position = this.#along(this.#target, -this.#distance);
    return { position, target: this.#target, up: [0, 0, this.#upZ], fov: this.#fov };
  }

  set camera({ position, target, up, fov }: Required<Camera>) {
    const [x, y, z] = [0, 1, 2].map((axis) => target[axis] - position[axis]);
    this.#target = [target[0], target[1], target[2]];
    this.#upZ = up[2];
    this.#fov = fov;
    this.#distance = Math.hypot(x, y, z);
    this.#maxDistance = this.#distance * MAX_ZOOM_OUT;
    this.#yaw = Math.atan2(y * this.#upZ, x);
    this.#pitch = Math.asin((-z * this.#upZ) / this.#distance);
  }

  /** Applies the keys that are down. */
  update(seconds: number): void {
    const isDown = (key: string) => Number(this.#held.has(key) || this.#tapped.has(key));
    const push = ([more, less]: string[]) => (isDown(more) - isDown(less)) * seconds;
    if (this.#held.size + this.#tapped.size === 0) return;
    this.#turn(push(KEYS.turn) * 1.2, push(KEYS.tilt));
    this.#zoom(push(KEYS.zoom) * 1.5);
    const speed = Math.max(20, this.#distance * 0.6);
    const [x, y, z] = this.#along(this.#target, push(KEYS.ahead) * speed, this.mode === 'fly' ? this.#pitch : 0);
    const [left, rise] = [push(KEYS.left) * speed, push(KEYS.rise) * speed];
    const [sin, cos] = [Math.sin(this.#yaw), Math.cos(this.#yaw)];
    this.#target = [x - sin * left, y + cos * left * this.#upZ, z + rise * this.#upZ];
    this.#tapped.clear();
  }

  /** The point `length` further along the line of sight. */
  #along([x, y, z]: Triple, length: number, pitch = this.#pitch): Triple {
    const level = Math.cos(pitch) * length;
    const rise = -Math.sin(pitch) * length;
    return [x + Math.cos(this.#yaw) * level, y + Math.sin(this.#yaw) * level * this.#upZ, z + rise * this.#upZ];
  }

  #turn(yaw: number, pitch: number): void {
    const eye = this.#along(this.#target, -this.#distance);
    this.#yaw += yaw;
    this.#pitch = Math.min(MAX_PITCH, Math.max(-MAX_PITCH, this.#pitch + pitch));
    if (this.mode === 'fly') this.#target = this.#along(eye, this.#distance);
  }

  #zoom(amount: number): void {
    if (this.mode === 'fly') this.#target = this.#along(this.#target, -amount * this.#distance);
    else this.#distance = Math.min(this.#maxDistance, Math.max(2, this.#distance * Math.exp(amount)));
  }
}
