import { preventFlings } from '../shell/gestures.js';

/** A thumb stick. `push` gets how far it is held to the right and down, within the unit circle. */
export function watchStick(pad: HTMLElement, push: (x: number, y: number) => void): void {
  function hold(x: number, y: number): void {
    const excess = Math.max(1, Math.hypot(x, y));
    pad.style.setProperty('--push', `${(60 * x) / excess}% ${(60 * y) / excess}%`);
    push(x / excess, y / excess);
  }
  preventFlings(pad);
  pad.onpointerdown = pad.onpointermove = ({ type, pointerId, offsetX, offsetY }) => {
    if (type === 'pointerdown') pad.setPointerCapture(pointerId);
    const radius = pad.clientWidth / 2;
    if (pad.hasPointerCapture(pointerId)) hold(offsetX / radius - 1, offsetY / radius - 1);
  };
  pad.onpointerup = pad.onpointercancel = () => hold(0, 0);
}
