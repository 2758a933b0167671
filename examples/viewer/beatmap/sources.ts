import { type BeatmapOptions, type MapPackage, openMapFiles, openMapZip, readMapInfo } from 'kinevox/beatmap';
import type { GivenFile } from '../shell/given-files.js';
import { SAMPLE_TIMING, sampleMap } from './sample-map.js';

/** A difficulty that can be picked, with what Info.dat says of it. */
export interface Source extends BeatmapOptions {
  label: string;
  /** What messages call it. */
  file: string;
  read(): Promise<Uint8Array | object>;
  /** Why it shows nothing, once that has been found out. */
  flaw?: 'cannot be opened' | 'empty';
}

export interface OpenedMap extends Pick<MapPackage, 'song' | 'diagnostics'> {
  title: string;
  sources: Source[];
  /** What the user typed in place of the map's own BPM. It holds for all difficulties. */
  typedBpm?: number;
}

export const SAMPLE_MAP: OpenedMap = {
  title: 'Generated map',
  sources: [{ label: 'Tunnel', file: 'Tunnel', ...SAMPLE_TIMING, read: async () => sampleMap() }],
};

const baseName = (path: string) => path.replace(/^.*[\\/]/, '');
const isInfo = ({ name }: GivenFile) => /^info\.dat$/i.test(baseName(name));

/** Files that the user picked one by one are meant as difficulties, whatever they are called and Info.dat lists. */
async function openPickedFiles(files: GivenFile[]): Promise<MapPackage> {
  const [info, others] = [files.find(isInfo), files.filter((file) => file.kind === 'map' && !isInfo(file))];
  const { title, bpm } = info ? readMapInfo(await info.read()) : { title: undefined, bpm: undefined };
  if (others.length === 0) throw new Error('It only lists the difficulties. Open the whole folder of the map.');
  return { title, difficulties: others.map(({ name, read }) => ({ file: name, bpm, read })) };
}

async function openPackage(files: GivenFile[]): Promise<MapPackage> {
  const zip = files.find(({ kind }) => kind === 'zip');
  if (!files.some(({ name }) => /\.dat$/i.test(name))) return zip ? openMapZip(zip.blob) : openPickedFiles(files);
  const found = await openMapFiles(files);
  const hasListed = found.difficulties.some(({ file }) => files.some(({ name }) => name === file));
  return hasListed || files.some(({ name }) => name.includes('/')) ? found : openPickedFiles(files);
}

/** Finds the map in a zip, a folder, or some of a folder's files. */
export async function openMap(files: GivenFile[]): Promise<OpenedMap> {
  const { title, difficulties, song, diagnostics } = await openPackage(files);
  if (difficulties.length === 0) throw new Error('Its Info.dat lists no difficulties.');
  const sources = difficulties.map((each) => ({
    ...each,
    file: baseName(each.file),
    label: each.difficulty ? `${each.difficulty} (${each.characteristic})` : baseName(each.file),
  }));
  const name = sources.length === 1 ? sources[0].file : files[0].name.split('/')[0];
  return { title: title || name, sources, song: song ?? songAmong(files), diagnostics };
}

export function songAmong(files: GivenFile[]): OpenedMap['song'] {
  const sound = files.find(({ kind }) => kind === 'sound');
  return sound && { file: sound.name, read: sound.read };
}
