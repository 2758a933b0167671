import { describe } from '../../../core/arguments.js';
import { KinevoxError, LpVec3, type Rules } from '../../../lpvec3/index.js';
import { UsageError } from '../../failure.js';
import { writeOutput } from '../../io/output.js';

function parseComponent(text: string): number {
  // A typographic minus comes with text that is copied from a web page.
  const value = text.trim() === '' ? Number.NaN : Number(text.replace('\u2212', '-'));
  if (Number.isNaN(value) && text !== 'NaN') throw new UsageError(`Expected a number, got ${describe(text)}`);
  return value;
}

/** Three arguments, or one such as "1, 2, 3". A comma inside one of three is more likely a decimal comma. */
function parseVector(texts: string[]): LpVec3 {
  const parts = texts.length === 1 ? texts[0].trim().split(/\s*,\s*|\s+/) : texts.map((text) => text.replace(/,$/, ''));
  const components = parts.map(parseComponent);
  if (components.length !== 3) throw new UsageError(`Expected three numbers, got ${components.length}`);
  return new LpVec3(...components);
}

function parseHex(texts: string[]): Buffer {
  const groups = texts.flatMap((text) => text.split(/[\s,:[\]]+|\\x/)).filter((group) => group !== '');
  const digits = groups.map((group) => group.replace(/0x([\da-f])(?=0x|$)/gi, '0$1').replace(/0x/gi, ''));
  const wrong = digits.findIndex((group) => !/^([\da-f]{2})+$/i.test(group));
  if (wrong >= 0) throw new UsageError(`Expected two hex digits for each byte, got ${describe(groups[wrong])}`);
  return Buffer.from(digits.join(''), 'hex');
}

function asJson(bytes: Buffer): string {
  const { value, size } = LpVec3.decode(bytes);
  return JSON.stringify({ hex: bytes.toString('hex'), size, ...value });
}

export async function runEncode(xyz: string[], flags: { rules: Rules; json?: boolean }): Promise<void> {
  const bytes = Buffer.from(parseVector(xyz).encode({ rules: flags.rules }));
  await writeOutput(undefined, `${flags.json ? asJson(bytes) : bytes.toString('hex')}\n`);
}

export async function runDecode(hex: string[], flags: { json?: boolean }): Promise<void> {
  const bytes = parseHex(hex);
  const { value, size } = LpVec3.decode(bytes);
  if (size < bytes.length) {
    const message = `The vector ends at byte ${size}, but ${bytes.length} bytes were given`;
    throw new KinevoxError('trailing-bytes', message, { offset: size });
  }
  await writeOutput(undefined, `${flags.json ? asJson(bytes) : `${value.x} ${value.y} ${value.z}`}\n`);
}
