import { type Beatmap, loadBeatmap } from 'kinevox/beatmap';
import { messageOf } from '../shell/dom.js';
import type { OpenedMap } from './sources.js';

/** For a difficulty without its Info.dat. */
const DEFAULT_BPM = 120;
/** The one base that the viewer can supply and the map does not know. */
const HEAD_POSITION = [0, 1.7, 0];

export interface Difficulty {
  map: OpenedMap;
  /** Its place in `map.sources`. */
  choice: number;
  bpm: number;
  beatmap: Beatmap;
}

/** Notes on the source whether it is broken or empty. An error names the file. */
export async function loadDifficulty(map: OpenedMap, choice: number): Promise<Difficulty> {
  const source = map.sources[choice];
  const bpm = map.typedBpm ?? source.bpm ?? DEFAULT_BPM;
  try {
    // The tempo of a v4 map's AudioData.dat would overrule a typed one.
    const audioData = map.typedBpm === undefined ? source.audioData : undefined;
    const beatmap = loadBeatmap(await source.read(), { ...source, bpm, audioData });
    beatmap.setBase('baseHeadPosition', HEAD_POSITION);
    // A lightshow may have geometry, and still nothing to play.
    source.flaw = beatmap.objects.every(({ type }) => type === 'geometry') ? 'empty' : undefined;
    return { map, choice, bpm, beatmap };
  } catch (error) {
    source.flaw = 'cannot be opened';
    throw new Error(`${source.file}: ${messageOf(error)}`);
  }
}

export const emptyNotice = ({ map, choice }: Difficulty) => `${map.sources[choice].file} has no notes or walls.`;

/** The last difficulty that has something to show: the hardest comes last, and is the one that mappers animate. */
export async function loadBestDifficulty(map: OpenedMap): Promise<{ difficulty: Difficulty; notices: string[] }> {
  const notices: string[] = [];
  let empty: Difficulty | undefined;
  for (let choice = map.sources.length - 1; choice >= 0; choice--) {
    try {
      const difficulty = await loadDifficulty(map, choice);
      if (map.sources[choice].flaw === undefined) {
        if (notices.length > 0) notices.unshift(`Showing ${map.sources[choice].label}.`);
        return { difficulty, notices };
      }
      empty ??= difficulty;
      notices.push(emptyNotice(difficulty));
    } catch (error) {
      notices.push(messageOf(error));
    }
  }
  if (empty) return { difficulty: empty, notices };
  throw new Error(notices.join('\n'));
}
