const POINTS: Record<string, [property: string, points: (number | string)[][]]> = {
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

/** A definition as the editor holds it. */
export interface Draft {
  name: string;
  property: string;
  text: string;
}

export const PRESETS: Draft[] = Object.entries(POINTS).map(([name, [property, points]]) => {
  const lines = points.map((point) => `  ${JSON.stringify(point).replaceAll(',', ', ')}`);
  return { name, property, text: `[\n${lines.join(',\n')}\n]` };
});
