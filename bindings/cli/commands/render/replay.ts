// Opens a Minecraft recording at one time, with its entities in the scene.
import { openReplay, type Replay } from '../../../minecraft/index.js';
import type { Camera, FrameOptions, VoxelScene } from '../../../voxel/index.js';
import { aboutFile, UsageError, warn } from '../../failure.js';
import { inputName, openInput } from '../../io/input.js';
import { metadataBeside, recordingIn } from '../../sources/replays/files.js';
import { expectProtocol, peek } from '../packets/capture.js';
import { FileBlob } from '../packets/file-blob.js';
import { ProgressBar } from '../packets/progress.js';

export interface ReplayFlags {
  /** In seconds. */
  time?: number;
  follow?: string;
  protocol?: string;
  maxBytes?: number;
}

/** As for a model. */
const DEFAULT_MAX_BYTES = 2 ** 29;

const seconds = (milliseconds: number) => `${milliseconds / 1000} s`;

async function read(path: string, { protocol, maxBytes = DEFAULT_MAX_BYTES }: ReplayFlags): Promise<Replay> {
  expectProtocol({ protocol });
  const input = await openInput(path);
  const bar = new ProgressBar(process.stderr.isTTY ? process.stderr : undefined);
  try {
    const { head, chunks } = await peek(input);
    // A bare recording starts with a small time stamp.
    const isBare = head[0] === 0;
    if (!isBare && String.fromCharCode(...head.subarray(0, 2)) !== 'PK')
      throw new Error('This is not a Minecraft recording');
    if (!isBare && input.file === undefined) throw new UsageError('An .mcpr cannot be read from a pipe; name the file');
    return await openReplay(!isBare && input.file ? new FileBlob(input.file.handle, 0, input.file.size) : chunks, {
      protocol,
      metadata: isBare ? await metadataBeside(input.path) : undefined,
      maxBytes,
      boxes: true,
      onProgress: ({ bytesRead, totalBytes }) => bar.show(bytesRead, isBare ? input.file?.size : totalBytes),
    });
  } catch (error) {
    const { code, message } = error as Error & { code?: string };
    if (code === 'too-large' && message.startsWith('The replay'))
      throw new Error(`${message}; --max-bytes allows more`);
    if (code !== 'protocol-missing') throw error;
    throw new UsageError('This replay has no metaData.json that names its protocol, so it needs --protocol');
  } finally {
    bar.clear();
    await input.close();
  }
}

/** A player's name in any letter case, or an entity id. */
function entityNamed(replay: Replay, follow: string): number {
  const players = replay.players();
  const player = players.find(({ name }) => name.toLowerCase() === follow.toLowerCase());
  const id = player?.entityId ?? replay.entities().entityId.find((each) => String(each) === follow);
  if (id !== undefined) return id;
  const present =
    players.length === 0 ? 'no player has a name' : `the players are ${players.map(({ name }) => name).join(', ')}`;
  throw new UsageError(`--follow ${follow} names nobody at ${seconds(replay.timeMs)}; ${present}`);
}

export async function openMoment(
  file: string,
  { time, follow, ...flags }: ReplayFlags,
  framing: FrameOptions,
): Promise<{ scene: VoxelScene; camera: Camera }> {
  const path = await recordingIn(file);
  return aboutFile(inputName(path), async () => {
    const replay = await read(path, flags);
    const { durationMs, damage, world } = replay;
    if (damage) warn(`${inputName(path)}: warning: it is cut short after ${seconds(durationMs)}. ${damage.message}`);
    const timeMs = time === undefined ? durationMs / 2 : Math.round(1000 * time);
    if (timeMs > durationMs)
      throw new UsageError(`--time must be from 0 to ${seconds(durationMs)}, got ${seconds(timeMs)}`);
    await replay.seek(timeMs);
    const entityId = follow === undefined ? undefined : entityNamed(replay, follow);
    const camera = replay.camera({ ...framing, entityId });
    if (camera !== undefined) return { scene: world.scene, camera };
    if (follow !== undefined) throw new Error(`The place of ${follow} is not known at ${seconds(timeMs)}`);
    const advice = replay.startMs > timeMs ? `; the first chunk comes at ${seconds(replay.startMs)}` : '';
    throw new Error(`There is nothing to draw at ${seconds(timeMs)}${advice}`);
  });
}
