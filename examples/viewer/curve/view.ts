import { plotPoints } from 'kinevox/points';
import { create, element, messageOf, setText } from '../shell/dom.js';

const MIN_PLOT_SIDE = 200;
const PROPERTIES = ['offsetPosition', 'localRotation', 'color', 'dissolve'];

const PRESETS: Record<string, [property: string, points: (number | string)[][]]> = {
  Easings: [
    'offsetPosition',
    [
      [0, 0, -2, 0],
      [3, 1, -1, 0.35, 'easeOutBounce'],
      [-1, 2.5, 0, 0.7, 'easeInOutBack'],
      [1, -1, 2, 1, 'easeOutElastic'],
    ],
  ],
  Spline: [
    'offsetPosition',
    [
      [0, 0, 0, 0],
      [2, 3, -1, 0.25, 'splineCatmullRom'],
      [-2, 1, 2, 0.6, 'splineCatmullRom'],
      [1, -1, 0, 1, 'splineCatmullRom'],
    ],
  ],
  Rotation: [
    'localRotation',
    [
      [0, 0, 0, 0],
      [60, 90, 0, 0.5, 'easeInOutSine'],
      [0, 170, 80, 1, 'easeOutCubic'],
    ],
  ],
  Rainbow: [
    'color',
    [
      [1, 0, 0, 1, 0],
      [0.9, 0, 1, 0.5, 1, 'lerpHSV'],
    ],
  ],
};

export function startCurveView(): void {
  const property = element<HTMLSelectElement>('property');
  const definition = element<HTMLTextAreaElement>('definition');
  const plot = element('plot');

  /** While the text has an error, the last good plot stays, dimmed. */
  function update(): void {
    const [width, height] = [plot.clientWidth, plot.clientHeight].map((side) => Math.max(MIN_PLOT_SIDE, side));
    let error = '';
    try {
      // plotPoints escapes all text, so its SVG is safe as markup.
      plot.innerHTML = plotPoints(property.value, JSON.parse(definition.value), { width, height });
    } catch (cause) {
      error = messageOf(cause);
    }
    setText('curve-error', error);
    definition.ariaInvalid = String(error !== '');
  }

  function showPreset(name: string): void {
    const lines = PRESETS[name][1].map((point) => `  ${JSON.stringify(point).replaceAll(',', ', ')}`);
    property.value = PRESETS[name][0];
    definition.value = `[\n${lines.join(',\n')}\n]`;
    update();
  }

  property.append(...PROPERTIES.map((name) => new Option(name)));
  for (const name of Object.keys(PRESETS)) {
    element('presets').append(create('button', { onclick: () => showPreset(name) }, name));
  }
  property.onchange = update;
  definition.oninput = update;
  new ResizeObserver(update).observe(plot);
  showPreset('Easings');
}
