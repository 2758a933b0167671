import { extname } from 'node:path';
import { KinevoxError, PacketError, PacketKind } from '../../../packets/index.js';
import { aboutFile, UsageError, warn } from '../../failure.js';
import { inputName, openInput } from '../../io/input.js';
import { writeOutput } from '../../io/output.js';
import { jsonText } from '../../io/text.js';
import { recordingIn } from '../../sources/replays/files.js';
import { type Batch, type Capture, type CaptureFlags, openCapture } from './capture.js';
import { hitFields, hitRows } from './hits.js';
import { moveFields, moveRows } from './moves.js';
import { Names } from './names.js';
import { pathsPicture } from './picture.js';
import { ProgressBar } from './progress.js';
import { packetFields, packetRows, rowLines } from './rows.js';
import { summarize, summaryText } from './summary.js';

type Format = 'summary' | 'json' | 'csv' | 'jsonl' | 'svg';

interface Flags extends CaptureFlags {
  hits?: boolean;
  entity?: number[];
  format?: Format;
  json?: boolean;
  output?: string;
}

const FORMATS_BY_EXTENSION: Record<string, Format | undefined> = {
  '.csv': 'csv',
  '.json': 'json',
  '.jsonl': 'jsonl',
  '.ndjson': 'jsonl',
  '.svg': 'svg',
};

function formatOf({ json, format, output = '-', track, hits }: Flags): Format {
  const byExtension = FORMATS_BY_EXTENSION[extname(output).toLowerCase()];
  const chosen = json ? 'json' : (format ?? byExtension ?? 'summary');
  if (chosen === 'svg' && hits) throw new UsageError('Hits have no picture; --track draws the paths');
  if (chosen === 'svg' && !track) throw new UsageError('A picture of the paths needs --track');
  return chosen;
}

function listingOf({ isReplay }: Capture, { hits, track, direction }: Flags) {
  if (hits) return { fields: hitFields(isReplay), rowsOf: hitRows };
  if (track) return { fields: moveFields(isReplay), rowsOf: moveRows };
  return { fields: packetFields(isReplay, direction === 'serverbound'), rowsOf: packetRows };
}

async function contentOf(capture: Capture, source: AsyncIterable<Batch>, format: Format, flags: Flags) {
  const entities = flags.entity && new Set(flags.entity);
  const names = new Names();
  const batches = names.watch(source);
  if (format === 'svg') return pathsPicture(capture, batches, entities, names);
  if (format === 'csv' || format === 'jsonl') {
    const { fields, rowsOf } = listingOf(capture, flags);
    return rowLines(batches, (batch) => rowsOf(batch, entities, names), format === 'csv' ? fields : undefined);
  }
  const summary = await summarize(capture, batches, entities, names, flags.track ?? false);
  return format === 'json' ? jsonText(summary, 2) : summaryText(summary);
}

async function report(capture: Capture, format: Format, flags: Flags, bar: ProgressBar): Promise<void> {
  const { output = '-' } = flags;
  let fault: KinevoxError | undefined;
  let isEmpty = true;
  let hasVelocities = false;

  async function* batches(): AsyncGenerator<Batch> {
    try {
      for await (const batch of capture.batches) {
        isEmpty = false;
        hasVelocities ||= batch.kind.includes(PacketKind.velocity);
        yield batch;
      }
    } catch (error) {
      if (!(error instanceof KinevoxError)) throw error;
      // A cut input has been read in full. After any other fault a file would lack rows, so none is written.
      const isCut = error.code === 'truncated' || (error.code === 'invalid-zip' && capture.isCut);
      if (!isCut && !(error instanceof PacketError && output === '-')) throw error;
      fault = error;
      if (error instanceof PacketError) yield error.batch;
    } finally {
      bar.clear();
    }
  }

  await writeOutput(output, () => contentOf(capture, batches(), format, flags));
  if (isEmpty && !capture.isReplay && (fault === undefined || fault.code === 'wrong-state')) {
    warn('no such packets found; check --protocol, --state, --direction and --compression-threshold');
  } else if (fault === undefined && !hasVelocities && flags.direction !== 'serverbound' && !capture.statesProtocol) {
    // Spawn Entity has the same id in every protocol, so its rows do not show that the protocol is right.
    warn('no velocity packets found; check --protocol');
  }
  if (fault !== undefined) throw fault;
}

export async function runPackets(file: string, given: Flags): Promise<void> {
  const flags = { ...given, track: given.track || given.hits };
  if (flags.hits && flags.direction === 'serverbound') {
    throw new UsageError("Only a server reports hits; --track lists a client's attacks");
  }
  const format = formatOf(flags);
  const listsToTerminal =
    (format === 'csv' || format === 'jsonl') && (flags.output ?? '-') === '-' && process.stdout.isTTY;
  const bar = new ProgressBar(process.stderr.isTTY && !listsToTerminal ? process.stderr : undefined);
  await aboutFile(inputName(file), async () => {
    const input = await openInput(await recordingIn(file));
    try {
      await report(await openCapture(input, flags, (done, total) => bar.show(done, total)), format, flags, bar);
    } finally {
      await input.close();
    }
  });
}
