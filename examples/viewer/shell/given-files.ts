// The files that a user gives at once, and what each of them is.

export interface GivenFile {
  /** The path below the dropped or chosen folder, or the bare name. */
  name: string;
  kind: 'voxels' | 'replay' | 'map' | 'zip' | 'sound' | undefined;
  blob: Blob;
  read(): Promise<Uint8Array<ArrayBuffer>>;
}

/** A map has a few dozen files. This many are a slip, such as a whole disk. */
const MAX_FILES = 5000;
const KINDS = [
  { kind: 'voxels', ending: /\.(vox|vxl|kvs)$/i, start: /^(VOX |.KVS)/ },
  { kind: 'replay', ending: /\.t?mcpr$/i, start: /^PK.{0,28}(recording\.tmcpr|metaData\.json)/s },
  { kind: 'map', ending: /\.(dat|json)$/i, start: /^\s*\{/ },
  { kind: 'zip', ending: /\.zip$/i, start: /^PK/ },
  { kind: 'sound', ending: /\.(egg|ogg|wav|mp3)$/i, start: /^OggS/ },
] as const;
/** What operating systems and version control keep among a user's files. */
const HIDDEN = /^(\.|__MACOSX$)/;

function given(name: string, blob: Blob): GivenFile {
  const kind = KINDS.find(({ ending }) => ending.test(name))?.kind;
  return { name, kind, blob, read: async () => new Uint8Array(await blob.arrayBuffer()) };
}

const MAX_NAMED = 5;

export function leftOutNotice(files: GivenFile[]): string {
  const names = files.slice(0, MAX_NAMED).map(({ name }) => name);
  const more = files.length > MAX_NAMED ? ` and ${files.length - MAX_NAMED} more` : '';
  return `Not opened: ${names.join(', ')}${more}. Open one at a time.`;
}

/** A single file with an unknown ending, such as `Expert.dat.bak`, goes by its first bytes. */
export async function fromFiles(files: File[]): Promise<GivenFile[]> {
  const all = files.map((file) => given(file.webkitRelativePath || file.name, file));
  if (all.length > 1) return all.filter(({ name }) => !name.split('/').some((part, at) => at > 0 && HIDDEN.test(part)));
  const head = await files[0].slice(0, 64).text();
  return [{ ...all[0], kind: all[0].kind ?? KINDS.find(({ start }) => start.test(head))?.kind }];
}

async function* walk(entry: FileSystemEntry): AsyncGenerator<GivenFile> {
  if (entry.isFile) {
    const file = await new Promise<File>((...settle) => (entry as FileSystemFileEntry).file(...settle));
    yield given(entry.fullPath.slice(1), file);
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const nextBatch = () => new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle));
  for (let batch = await nextBatch(); batch.length > 0; batch = await nextBatch()) {
    for (const child of batch) if (!HIDDEN.test(child.name)) yield* walk(child);
  }
}

/** The files of dropped folders, at any depth. */
export async function fromEntries(entries: FileSystemEntry[]): Promise<GivenFile[]> {
  const files: GivenFile[] = [];
  for (const entry of entries) {
    for await (const file of walk(entry)) {
      if (files.push(file) > MAX_FILES) throw new Error(`There are over ${MAX_FILES} files. Open one map's folder.`);
    }
  }
  return files;
}
