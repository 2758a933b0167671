import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { zipSync } from 'fflate';
import { scratchFolder } from '../support/cli.js';

/** Notes of one colour at beats 8, 40 and 64. */
export const difficulty = (color, customEvents = []) =>
  JSON.stringify({
    version: '3.3.0',
    colorNotes: [8, 40, 64].map((b) => ({ b, x: 1, y: 1, c: color, d: 1, customData: { track: 'a' } })),
    customData: { customEvents },
  });

export const info = (title, names, customData = {}, song = '') =>
  JSON.stringify({
    _songName: title,
    _songFilename: song,
    _beatsPerMinute: 90,
    _difficultyBeatmapSets: [
      {
        _beatmapCharacteristicName: 'Standard',
        _difficultyBeatmaps: names.map((name) => ({
          _difficulty: name,
          _beatmapFilename: `${name}.dat`,
          _customData: customData,
        })),
      },
    ],
  });

export const zip = (files) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, content]) => [name, Buffer.from(content)])));

/** A folder of `files`, whose names may have folders of their own. */
export function writeFolder(files) {
  const folder = join(scratchFolder(), 'My map');
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** A WAV file of 8-bit mono samples. Browsers go by a sound's content, not by its name. */
export function silence(seconds) {
  const rate = 8000;
  const word = (value) => Buffer.from(Uint32Array.of(value).buffer);
  const chunk = (name, ...parts) => Buffer.concat([Buffer.from(name), word(Buffer.concat(parts).length), ...parts]);
  const format = chunk('fmt ', Buffer.of(1, 0, 1, 0), word(rate), word(rate), Buffer.of(1, 0, 8, 0));
  return chunk('RIFF', Buffer.from('WAVE'), format, chunk('data', Buffer.alloc(rate * seconds, 128)));
}
