// The colours that Info.dat gives a difficulty: its colour scheme, and over that the custom colours of SongCore.
import type { Place } from './place.js';

const NOTE_COLORS = [
  ['left', 'saberAColor', 'colorLeft'],
  ['right', 'saberBColor', 'colorRight'],
  ['wall', 'obstaclesColor', 'obstacleColor'],
] as const;
const LIGHT_COLORS = [
  ['environment0', 'environmentColor0', 'envColorLeft'],
  ['environment1', 'environmentColor1', 'envColorRight'],
  ['environmentW', 'environmentColorW', 'envColorWhite'],
  ['environment0Boost', 'environmentColor0Boost', 'envColorLeftBoost'],
  ['environment1Boost', 'environmentColor1Boost', 'envColorRightBoost'],
  ['environmentWBoost', 'environmentColorWBoost', 'envColorWhiteBoost'],
] as const;

/** Red, green, blue and alpha, for each colour that the map sets. */
export type MapColors = { [Name in (typeof NOTE_COLORS | typeof LIGHT_COLORS)[number][0]]?: number[] };

const HEX_COLOR = /^#?((?:[\da-f]{2}){3,4})$/i;

/** @param scheme An entry of `_colorSchemes` or `colorSchemes`, which may be absent. */
export function readColors(scheme: Place, custom: Place, onFault: (color: Place) => void): MapColors | undefined {
  const colorAt = (place: Place) => {
    const color = readColor(place);
    if (color === undefined && place.value != null) onFault(place);
    return color;
  };
  // v2 wraps the colours, and has one switch for all. v4.0.1 has one for each group.
  const wrapped = scheme.member('colorScheme');
  const schemeColors = wrapped.value === undefined ? scheme : wrapped;
  const colors: MapColors = {};
  for (const [group, flag] of [
    [NOTE_COLORS, 'overrideNotes'],
    [LIGHT_COLORS, 'overrideLights'],
  ] as const) {
    const isUsed = (scheme.member(flag).value ?? scheme.member('useOverride').value) === true;
    for (const [name, schemeKey, customKey] of group) {
      const color = colorAt(custom.modMember(customKey)) ?? (isUsed && colorAt(schemeColors.member(schemeKey)));
      if (color) colors[name] = color;
    }
  }
  return Object.keys(colors).length > 0 ? colors : undefined;
}

/** `{ r, g, b, a }` or `RRGGBBAA`, with or without the alpha. */
function readColor(place: Place): number[] | undefined {
  const { value } = place;
  if (typeof value === 'string') {
    const pairs = HEX_COLOR.exec(value)?.[1].padEnd(8, 'f').match(/../g);
    return pairs?.map((pair) => Number.parseInt(pair, 16) / 255);
  }
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return undefined;
  const channels = [...'rgba'].map((name) => place.member(name));
  const color = channels.map((channel, index) => (index === 3 && channel.value == null ? 1 : channel.optionalNumber()));
  return color.every((channel) => channel !== undefined) ? color : undefined;
}
