import { INFO_V2, toBytes, zipOf } from './packages.js';

/** Four keys, of which two lie on the way between the others. */
const LIFT = '[[0, 0, 0, 0], [0, 1, 0, 0.25], [0, 2, 0, 0.5], [0, 4, 0, 1]]';

/** The game plays all of this one. */
export const HARD = `{
  "version": "3.3.0",
  "colorNotes": [{ "b": 8, "x": 1, "y": 0, "c": 0, "d": 1, "customData": { "track": "lead" } }],
  "customData": {
    "pointDefinitions": { "lift": ${LIFT} },
    "customEvents": [
      { "b": 4, "t": "AnimateTrack", "d": { "track": "lead", "duration": 4, "offsetPosition": "lift" } },
      { "b": 2, "t": "AnimateTrack", "d": { "track": "lead", "duration": 2, "localRotation": [[0, 0, 0, 0], [0, 90, 0, 1]] } },
      { "b": 0, "t": "AssignPathAnimation", "d": { "track": "lead", "dissolve": [[0, 0], [1, 0.5, "easeInQuad"]] } }
    ]
  }
}
`;

const misspeltNote = (beat) =>
  `{ "b": ${beat}, "customData": { "track": "lead", "animation": { "arrowDissolve": [0] } } }`;

/** This one has a misspelt property twice, a misspelt flag, and a colour without alpha. */
export const EXPERT = `{
  "version": "3.3.0",
  "colorNotes": [${misspeltNote(8)}, ${misspeltNote(9)}],
  "customData": {
    "customEvents": [
      { "b": 2, "t": "AnimateTrack", "d": { "track": "lead", "duration": 2, "dissolve": [[0, 0], [1, 1, "EaseOutExpo"]] } },
      { "b": 6, "t": "AnimateTrack", "d": { "track": "lead", "color": [1, 0, 0] } }
    ]
  }
}
`;

export const MAP_FILES = {
  'Info.dat': toBytes(INFO_V2),
  'HardStandard.dat': toBytes(HARD),
  'ExpertStandard.dat': toBytes(EXPERT),
  'song.egg': toBytes('OggS'.repeat(50)),
};

export const inFolder = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, content]) => [`${folder}/${name}`, content]));

export function sampleFiles() {
  return { ...inFolder('my-map', MAP_FILES), 'my-map.zip': zipOf(MAP_FILES) };
}
