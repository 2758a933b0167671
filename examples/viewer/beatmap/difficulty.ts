import { type Beatmap, loadBeatmap } from 'kinevox/beatmap';
import { messageOf } from '../shell/dom.js';
import type { OpenedMap } from './sources.js';

/** For a difficulty without its Info.dat. */
const DEFAULT_BPM = 120;
/** A beat so early that no change of tempo comes before it, and the share by which two tempos may differ and be one. */
const [FIRST_MOMENT, SAME_TEMPO] = [1e-3, 1e-4];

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
    const beatmap = loadBeatmap(await source.read(), { ...source, bpm });
    // A lightshow may have geometry, and still nothing to play.
    source.flaw = beatmap.objects.every(({ type }) => type === 'geometry') ? 'empty' : undefined;
    return { map, choice, bpm, beatmap };
  } catch (error) {
    source.flaw = 'cannot be opened';
    throw new Error(`${source.file}: ${messageOf(error)}`);
  }
}

export const emptyNotice = ({ map, choice }: Difficulty) => `${map.sources[choice].file} has no notes or walls.`;

/** What there is to know about the BPM in use. As in the game, a difficulty's own tempo wins over it. */
export function bpmNotice({ map, choice, bpm, beatmap }: Difficulty): string {
  if (map.typedBpm === undefined) {
    const isGuessed = map.sources[choice].bpm === undefined;
    return isGuessed ? 'The BPM is a guess. Type it, or open the whole map with its Info.dat.' : '';
  }
  const tempoUpTo = (beat: number) => (60 * beat) / beatmap.secondsAt(beat);
  const differs = (beat: number) => Math.abs(tempoUpTo(beat) / bpm - 1) > SAME_TEMPO;
  if (differs(FIRST_MOMENT)) {
    const own = Number(tempoUpTo(FIRST_MOMENT).toFixed(2));
    return `This difficulty sets its own tempo, which starts at ${own}. The BPM changes only how early objects appear.`;
  }
  return differs(beatmap.lastBeat) ? 'This difficulty sets its own tempo later on. The BPM holds until then.' : '';
}

/** The last difficulty that has something to show: the hardest comes last, and is the one that mappers animate. */
export async function loadBestDifficulty(map: OpenedMap): Promise<{ difficulty: Difficulty; notices: string[] }> {
  const notices: string[] = [];
  let empty: Difficulty | undefined;
  let best: Difficulty | undefined;
  for (let choice = map.sources.length - 1; choice >= 0; choice--) {
    // The others are loaded when they are picked, but one that is missing is named at once.
    if (best && map.sources[choice].flaw === undefined) continue;
    try {
      const difficulty = await loadDifficulty(map, choice);
      if (map.sources[choice].flaw === undefined) best = difficulty;
      else {
        empty ??= difficulty;
        notices.push(emptyNotice(difficulty));
      }
    } catch (error) {
      notices.push(messageOf(error));
    }
  }
  if (best && notices.length > 0) notices.unshift(`Showing ${map.sources[best.choice].label}.`);
  if (best) return { difficulty: best, notices };
  if (empty) return { difficulty: empty, notices };
  throw new Error(notices.join('\n'));
}
