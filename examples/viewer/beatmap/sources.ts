import { type BeatmapOptions, openMapZip, readMapInfo } from 'kinevox/beatmap';
import { SAMPLE_TIMING, sampleMap } from './sample-map.js';

/** A difficulty that can be picked, with its timing as far as that is known. */
export interface Source extends BeatmapOptions {
  label: string;
  read(): Promise<Uint8Array | object>;
}

export interface Song {
  title: string;
  sources: Source[];
}

export const SAMPLE_SONG: Song = {
  title: 'Generated map',
  sources: [{ label: 'Tunnel', ...SAMPLE_TIMING, read: async () => sampleMap() }],
};

const bytesOf = async (file: File) => new Uint8Array(await file.arrayBuffer());
const isNamed = (file: File, name: string) => file.name.toLowerCase() === name.toLowerCase();

/** Reads a zipped map, or difficulty files with or without their Info.dat. */
export async function readSong(files: File[]): Promise<Song> {
  const zip = files.find(({ name }) => /\.zip$/i.test(name));
  if (zip) {
    const { title, difficulties } = await openMapZip(zip);
    const sources = difficulties.map((each) => ({
      ...each,
      label: each.difficulty ? `${each.difficulty} (${each.characteristic})` : each.file,
    }));
    return { title: title || zip.name, sources };
  }
  const infoFile = files.find((file) => isNamed(file, 'Info.dat'));
  const info = infoFile && readMapInfo(await bytesOf(infoFile));
  const sources = files
    .filter((file) => file !== infoFile && /\.(dat|json)$/i.test(file.name))
    .map((file) => {
      const timing = info?.difficulties.find((each) => isNamed(file, each.file));
      return { bpm: info?.bpm, ...timing, label: file.name, read: () => bytesOf(file) };
    });
  return { title: info?.title || sources[0]?.label, sources };
}
