// Checks Chroma's data on light events. Lights are not evaluated.
import { describe } from '../../core/arguments.js';
import type { Site } from '../format/difficulty.js';
import { InnerSite } from '../format/sites.js';
import { isObject, listOr } from '../format/values.js';
import type { Reader } from './reader.js';

/** By their v3 names where they have one. Editors keep notes of their own there too, which need no mod. */
const CHROMA_FIELDS = [
  ...['color', 'lightID', 'propID', 'easing', 'lerpType', 'lightGradient', 'lockPosition', 'lockRotation', 'speed'],
  ...['preciseSpeed', 'direction', 'nameFilter', 'reset', 'rotation', 'step', 'prop', 'stepMult', 'propMult'],
  ...['speedMult', 'counterSpin'],
];
const LERP_TYPES = ['RGB', 'HSV'];
/** v2 keeps its lane rotations and tempo changes among the lights. */
const V2_OTHER_TYPES: unknown[] = [14, 15, 100];
const LOSS = "drops the light event's custom data";

export function checkLights(reader: Reader): void {
  const { difficulty, report, requirements } = reader;
  if (difficulty.version === 4) return;
  const { root } = difficulty;
  const listKey = difficulty.key('basicBeatmapEvents', '_events');
  const [beatKey, customKey] = [difficulty.key('b', '_time'), difficulty.key('customData')];
  const chromaKeys = CHROMA_FIELDS.map((name) => difficulty.key(name));
  for (const [index, data] of listOr(root.data[listKey]).entries()) {
    if (!isObject(data) || data[customKey] == null || V2_OTHER_TYPES.includes(data._type)) continue;
    report.beat = typeof data[beatKey] === 'number' ? data[beatKey] : 0;
    const custom = difficulty.child(new InnerSite(data, root, listKey, index), customKey);
    const used = chromaKeys.find((key) => custom.data[key] != null);
    if (used !== undefined) requirements.checkLight(custom, used);
    checkLight(reader, custom);
  }
  report.beat = undefined;
}

function checkLight(reader: Reader, custom: Site): void {
  const { difficulty, fields, report } = reader;
  fields.numbers(custom, difficulty.key('color'), 3);
  reader.easing(custom, LOSS);
  const lerpKey = difficulty.key('lerpType');
  const lerpType = custom.data[lerpKey];
  if (lerpType != null && !LERP_TYPES.includes(lerpType as string)) {
    const message = `Expected ${LERP_TYPES.join(' or ')}, got ${describe(lerpType)}; the game ${LOSS}`;
    report.error('bad-value', [...custom.path, lerpKey], message, report.suggest(lerpType, LERP_TYPES));
  }
  if (difficulty.version !== 2 || custom.data._lightGradient == null) return;
  const gradient = difficulty.child(custom, '_lightGradient');
  for (const key of ['_startColor', '_endColor']) fields.numbers(gradient, key, 3);
  reader.easing(gradient, LOSS);
}
