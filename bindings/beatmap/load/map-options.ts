// The options of `loadBeatmap` that stand for the other files of a map.
import { expectArray, expectObject, expectString, mustBe } from '../../core/arguments.js';

export interface MapOptions {
  /**
   * The mods that Info.dat requires for the difficulty. Given, they are checked against its data, and frames leave
   * out the data of a mod that is not listed, as the game does. Without them, all mods run.
   */
  requirements?: readonly string[];
  /** The mods that Info.dat suggests. */
  suggestions?: readonly string[];
  /**
   * The map's AudioData.dat, which holds the tempo of a v4 difficulty: its text, its bytes, or the parsed object.
   * `null` says that the map lacks it, which is reported as an error.
   */
  audioData?: string | Uint8Array | object | null;
  /** What Info.dat calls that file, for diagnostics. */
  audioDataFile?: string;
}

export interface MapSettings extends Pick<MapOptions, 'requirements' | 'audioData' | 'audioDataFile'> {
  suggestions: readonly string[];
  /** Also where the requirements are unknown, since its values mean nothing else. */
  usesMappingExtensions: boolean;
  /** Undefined where the requirements are unknown. */
  requiresNoodle: boolean | undefined;
  /** These two also hold where they are unknown. */
  runsNoodle: boolean;
  runsChroma: boolean;
}

export const NOODLE = 'Noodle Extensions';
export const CHROMA = 'Chroma';
/** Chroma also runs for the name that it had at first. */
const CHROMA_NAMES = [CHROMA, 'Chroma Lighting Events'];
export const MAPPING_EXTENSIONS = 'Mapping Extensions';

function expectNames(name: string, names: unknown): void {
  if (!Array.isArray(names)) throw new TypeError(mustBe(name, 'an array of strings', names));
  for (const each of names) expectString(`each of ${name}`, each);
}

export function readMapOptions({ requirements, suggestions = [], audioData, audioDataFile }: MapOptions): MapSettings {
  if (requirements !== undefined) expectNames('requirements', requirements);
  expectNames('suggestions', suggestions);
  if (ArrayBuffer.isView(audioData) || audioData instanceof ArrayBuffer) {
    expectArray('audioData', audioData, 'Uint8Array');
  } else if (audioData != null && typeof audioData !== 'string') expectObject('audioData', audioData);
  if (audioDataFile !== undefined) expectString('audioDataFile', audioDataFile);
  return {
    requirements,
    suggestions,
    audioData,
    audioDataFile,
    usesMappingExtensions: requirements?.includes(MAPPING_EXTENSIONS) ?? true,
    requiresNoodle: requirements?.includes(NOODLE),
    runsNoodle: requirements?.includes(NOODLE) ?? true,
    runsChroma:
      requirements === undefined || [...requirements, ...suggestions].some((mod) => CHROMA_NAMES.includes(mod)),
  };
}
