/** What a mouse, a pen or fingers do on a picture. Distances are in CSS pixels. */
export interface Gestures {
  /** One finger, or the left button. */
  drag(dx: number, dy: number): void;
  /** Two fingers, another button, or the left one with Shift. */
  pan?(dx: number, dy: number): void;
  /** A pinch or the wheel: the natural logarithm of how much farther away things should get. */
  zoom?(amount: number): void;
  /** A press and release in one place, by a single pointer. */
  tap?(event: PointerEvent): void;
}

type Point = { x: number; y: number };

/** A press that moves less than this is a tap. Fingers wobble more than mice. */
const TAP_SLOP = { touch: 10, other: 4 };
const ZOOM_PER_WHEEL_PIXEL = 0.001;
/** Browsers report a touchpad's pinch as a wheel with Ctrl, in far smaller steps. */
const TOUCHPAD_PINCH_GAIN = 10;

const gap = (a: Point, b: Point) => Math.max(1, Math.hypot(a.x - b.x, a.y - b.y));

/** After a flick Chromium swallows the next tap, to stop a scroll that `touch-action: none` only keeps from showing. */
export function preventFlings(target: HTMLElement): void {
  target.addEventListener('touchmove', (event) => event.cancelable && event.preventDefault(), { passive: false });
}

export function watchGestures(canvas: HTMLCanvasElement, gestures: Gestures): void {
  const pointers = new Map<number, Point>();
  let isTap = false;

  preventFlings(canvas);
  canvas.onpointerdown = ({ pointerId, x, y }) => {
    canvas.setPointerCapture(pointerId);
    isTap = pointers.set(pointerId, { x, y }).size === 1;
  };
  canvas.onpointermove = ({ pointerId, pointerType, x, y, buttons, shiftKey }) => {
    const [from, to] = [pointers.get(pointerId), { x, y }];
    if (!from || (isTap && gap(from, to) < TAP_SLOP[pointerType === 'touch' ? 'touch' : 'other'])) return;
    isTap = false;
    const [dx, dy] = [x - from.x, y - from.y];
    const other = [...pointers.values()].find((point) => point !== from);
    pointers.set(pointerId, to);
    if (other) {
      gestures.pan?.(dx / pointers.size, dy / pointers.size);
      gestures.zoom?.(Math.log(gap(from, other) / gap(to, other)));
    } else if (buttons === 1 && !shiftKey) gestures.drag(dx, dy);
    else gestures.pan?.(dx, dy);
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    if (pointers.delete(event.pointerId) && isTap && event.type === 'pointerup') gestures.tap?.(event);
  };
  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.onwheel = (event) => {
    event.preventDefault();
    gestures.zoom?.(event.deltaY * ZOOM_PER_WHEEL_PIXEL * (event.ctrlKey ? TOUCHPAD_PINCH_GAIN : 1));
  };
}
