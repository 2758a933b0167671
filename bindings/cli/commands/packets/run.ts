import { extname } from 'node:path';
import { KinevoxError, PacketError, PacketKind } from '../../../packets/index.js';
import { aboutFile, UsageError, warn } from '../../failure.js';
import { inputName, openInput } from '../../io/input.js';
import { writeOutput } from '../../io/output.js';
import { type Batch, type Capture, type CaptureFlags, openCapture, recordingIn } from './capture.js';
import { moveFields, moveRows } from './moves.js';
import { pathsPicture } from './picture.js';
import { ProgressBar } from './progress.js';
import { packetFields, packetRows, rowLines } from './rows.js';
import { summarize, summaryText } from './summary.js';

type Format = 'summary' | 'json' | 'csv' | 'jsonl' | 'svg';

interface Flags extends CaptureFlags {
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

function formatOf({ json, format, output = '-', track }: Flags): Format {
  const byExtension = FORMATS_BY_EXTENSION[extname(output).toLowerCase()];
  const chosen = json ? 'json' : (format ?? byExtension ?? 'summary');
  if (chosen === 'svg' && !track) throw new UsageError('A picture of the paths needs --track');
  return chosen;
}

async function contentOf(capture: Capture, batches: AsyncIterable<Batch>, format: Format, flags: Flags) {
  const entities = flags.entity && new Set(flags.entity);
  if (format === 'svg') return pathsPicture(capture, batches, entities);
  if (format === 'csv' || format === 'jsonl') {
    const fields = flags.track
      ? moveFields(capture.isReplay)
      : packetFields(capture.isReplay, flags.direction === 'serverbound');
    const rowsOf = flags.track ? moveRows : packetRows;
    return rowLines(batches, (batch) => rowsOf(batch, entities), format === 'csv' ? fields : undefined);
  }
  const summary = await summarize(capture, batches, entities, flags.track ?? false);
  return format === 'json' ? `${JSON.stringify(summary, null, 2)}\n` : summaryText(summary);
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

export async function runPackets(file: string, flags: Flags): Promise<void> {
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
