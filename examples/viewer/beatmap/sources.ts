import { type BeatmapOptions, type MapPackage, openMapFiles, openMapZip, readMapInfo } from 'kinevox/beatmap';
import { type GivenFile, leftOutNotice } from '../shell/given-files.js';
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
  /** What was missing or left out, apart from difficulties. */
  notices?: string[];
}

export const SAMPLE_MAP: OpenedMap = {
  title: 'Generated map',
  sources: [{ label: 'Tunnel', file: 'Tunnel', ...SAMPLE_TIMING, read: async () => sampleMap() }],
};

const baseName = (path: string) => path.replace(/^.*[\\/]/, '');
const isDat = ({ name }: GivenFile) => /\.dat$/i.test(name);
const isInfo = ({ name }: GivenFile) => /^info\.dat$/i.test(baseName(name));

/** Files that the user picked one by one are meant as difficulties, whatever they are called and Info.dat lists. */
async function openPickedFiles(files: GivenFile[]): Promise<MapPackage> {
  const [info, others] = [files.find(isInfo), files.filter((file) => file.kind === 'map' && !isInfo(file))];
  const { title, bpm } = info ? readMapInfo(await info.read()) : { title: undefined, bpm: undefined };
  if (others.length === 0) throw new Error('It only lists the difficulties. Open the whole folder of the map.');
  return { title, difficulties: others.map(({ name, read }) => ({ file: name, bpm, read })) };
}

async function openUnzipped(files: GivenFile[]): Promise<MapPackage> {
  if (!files.some(isDat)) return openPickedFiles(files);
  const found = await openMapFiles(files);
  const hasListed = found.difficulties.some(({ file }) => files.some(({ name }) => name === file));
  return hasListed || files.some(({ name }) => name.includes('/')) ? found : openPickedFiles(files);
}

/** Finds the map in a zip, a folder, or some of a folder's files. */
export async function openMap(files: GivenFile[]): Promise<OpenedMap> {
  const zips = files.filter(({ kind }) => kind === 'zip');
  const zip = files.some(isDat) ? undefined : zips.at(0);
  const found = zip ? await openMapZip(zip.blob) : await openUnzipped(files);
  const { title, difficulties, diagnostics, missingFiles = [] } = found;
  if (difficulties.length === 0) throw new Error('Its Info.dat lists no difficulties.');
  const sources = difficulties.map(
    (each): Source => ({
      ...each,
      file: baseName(each.file),
      label: each.difficulty ? `${each.difficulty} (${each.characteristic})` : baseName(each.file),
      flaw: missingFiles.includes(each.file) ? 'cannot be opened' : undefined,
    }),
  );
  const name = sources.length === 1 ? sources[0].file : files[0].name.split('/')[0];
  const missingSong = missingFiles.find((file) => !difficulties.some((each) => each.file === file));
  // A sound that was given beside a zip or a folder is meant as the song. One among the map's files may be its preview.
  const isPacked = zip !== undefined || difficulties[0].file.includes('/');
  const isApart = (file: GivenFile) => isPacked && !file.name.includes('/');
  const song = found.song ?? songAmong(missingSong === undefined ? files : files.filter(isApart));
  const notices =
    song || !missingSong
      ? []
      : [`The song ${baseName(missingSong)} is not there. Drop a sound file to play it instead.`];
  // A map's folder often holds a zip of itself.
  const leftOut = zips.filter((each) => each !== zip && (zip !== undefined || !each.name.includes('/')));
  if (leftOut.length > 0) notices.push(leftOutNotice(leftOut));
  return { title: title || name, sources, song, diagnostics, notices };
}

export function songAmong(files: GivenFile[]): OpenedMap['song'] {
  const sound = files.find(({ kind }) => kind === 'sound');
  return sound && { file: sound.name, read: sound.read };
}
