import { extname } from 'node:path';
import { PacketError } from '../../packets/faults.js';
import { batchesOf } from '../../packets/streams.js';
import { aboutFile, UsageError } from '../failure.js';
import { isSameFile } from '../io/input.js';
import { writeOutput } from '../io/output.js';
import { type Capture, type CaptureFlags, openCapture, openInput } from './capture.js';
import { withProgress } from './progress.js';
import { type Batch, fieldNames, rowLines } from './rows.js';
import { summarize, summaryText } from './summary.js';

type Format = 'summary' | 'json' | 'csv' | 'jsonl';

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
};

async function report(capture: Capture, flags: Flags): Promise<void> {
  const { output = '-' } = flags;
  const format = flags.json
    ? 'json'
    : (flags.format ?? FORMATS_BY_EXTENSION[extname(output).toLowerCase()] ?? 'summary');
  const listsRows = format === 'csv' || format === 'jsonl';
  const showsProgress = process.stderr.isTTY && !(listsRows && output === '-' && process.stdout.isTTY);
  const chunks = showsProgress ? withProgress(capture.chunks, capture.size, process.stderr) : capture.chunks;
  let fault: PacketError | undefined;
  let isEmpty = true;

  async function* batches(): AsyncGenerator<Batch> {
    try {
      for await (const batch of batchesOf(chunks, capture.reader)) {
        isEmpty = false;
        yield batch;
      }
    } catch (error) {
      // A cut input has been read in full. After any other fault a file would lack rows, so none is written.
      if (!(error instanceof PacketError) || (output !== '-' && error.code !== 'truncated')) throw error;
      fault = error;
      yield error.batch;
    }
  }

  const entities = flags.entity && new Set(flags.entity);
  if (listsRows) {
    const fields = format === 'csv' ? fieldNames(capture.isReplay, flags.direction === 'serverbound') : undefined;
    await writeOutput(output, rowLines(batches(), entities, fields));
  } else {
    const summary = await summarize(capture, batches(), entities);
    await writeOutput(output, format === 'json' ? `${JSON.stringify(summary, null, 2)}\n` : summaryText(summary));
  }
  if (fault !== undefined) throw fault;
  if (isEmpty && !capture.isReplay) {
    process.stderr.write('kinevox: no such packets found; check --state, --direction and --compression-threshold\n');
  }
}

export async function runPackets(file: string, flags: Flags): Promise<void> {
  await aboutFile(file === '-' ? 'standard input' : file, async () => {
    const input = await openInput(file);
    try {
      if (input.path !== undefined && flags.output !== undefined && (await isSameFile(input.path, flags.output))) {
        throw new UsageError('The output would replace the input');
      }
      await report(await openCapture(input, flags), flags);
    } finally {
      await input.close();
    }
  });
}
