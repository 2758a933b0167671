import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { formatBytes } from '../../bindings/cli/io/text.js';
import { gzippedSize, SIZE_BUDGETS } from '../../scripts/build/sizes.js';
import { quantile } from '../harness/measure.js';

const PROCESSES = 15;

/** A first call of each entry point, large enough to compile and run its WASM module. */
const FIRST_CALLS: Record<string, string | undefined> = {
  lpvec3: 'entry.encodeLpVec3s(new Float64Array(300).fill(0.5))',
  packets: 'new entry.PacketReader({ protocol: 775 }).push(new Uint8Array(400).map((_, i) => [3, 0x65, 7, 0][i % 4]))',
  points:
    "entry.compileCurves([{ kind: 'linear', points: [[0, 0], [1, 1]] }]).sample(new Uint32Array(100), new Float32Array(100))",
  animation:
    'new entry.Rig({ parents: Int32Array.of(-1), translations: new Float32Array(3), rotations: Float32Array.of(0, 0, 0, 1), scales: Float32Array.of(1, 1, 1), clips: [{ channels: [] }] }).pose({ clips: new Uint32Array(1), times: new Float32Array(1) })',
  beatmap: "entry.loadBeatmap({ version: '3.3.0', colorNotes: [{ b: 1 }] }, { bpm: 120, njs: 16, offset: 0 }).frame(1)",
  voxel:
    'new entry.VoxelScene().addGrid({ vsid: 8, poolDims: [1, 1, 1] }).setVoxels(new Int32Array(3), new Uint32Array(1))',
  minecraft:
    'entry.readBlocks(Uint8Array.from({ length: 2067 }, (_, i) => [0x27, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x87, 0x10, 0, 0, 4, 1][i] ?? 0), { protocol: 770, height: 16 })',
  gpu: undefined,
};

interface Times {
  imported: number;
  total: number;
}

/** A project with kinevox and an empty package, which shows what Node takes for any first import. */
function createProject(): string {
  const folder = mkdtempSync(join(tmpdir(), 'kinevox-startup-'));
  mkdirSync(join(folder, 'node_modules/empty'), { recursive: true });
  writeFileSync(join(folder, 'node_modules/empty/package.json'), '{ "type": "module", "exports": "./index.js" }');
  writeFileSync(join(folder, 'node_modules/empty/index.js'), '');
  symlinkSync(process.cwd(), join(folder, 'node_modules/kinevox'), 'junction');
  return folder;
}

function timeFirstResult(cwd: string, specifier: string, firstCall = ''): Times {
  const script = `const start = performance.now();
    const entry = await import('${specifier}');
    const imported = performance.now() - start;
    ${firstCall};
    const total = performance.now() - start;
    console.log(JSON.stringify({ imported, total }));`;
  writeFileSync(join(cwd, 'main.mjs'), script);
  return JSON.parse(execFileSync(process.execPath, ['main.mjs'], { cwd, encoding: 'utf8' }));
}

export async function startupRows(): Promise<string[][]> {
  const project = createProject();
  const entryPoints = Object.keys(FIRST_CALLS);
  const rounds = Array.from({ length: PROCESSES }, () => [
    ...entryPoints.map((name) => timeFirstResult(project, `kinevox/${name}`, FIRST_CALLS[name])),
    timeFirstResult(project, 'empty'),
  ]);
  rmSync(project, { recursive: true });
  const median = (row: number, field: keyof Times) =>
    `${quantile(
      rounds.map((round) => round[row][field]),
      0.5,
    ).toFixed(1)} ms`;

  const rows = [['Entry point', 'Import', 'With the first result', 'Bundled and gzipped', 'Size budget']];
  for (const [row, name] of entryPoints.entries()) {
    rows.push([
      `kinevox/${name}`,
      median(row, 'imported'),
      FIRST_CALLS[name] === undefined ? 'needs a device' : median(row, 'total'),
      formatBytes(await gzippedSize(name)),
      formatBytes(SIZE_BUDGETS[name]),
    ]);
  }
  // These two run only beside a peer, so they have no start-up time of their own.
  for (const name of ['minecraft-protocol', 'three']) {
    rows.push([`kinevox/${name}`, '', '', formatBytes(await gzippedSize(name)), formatBytes(SIZE_BUDGETS[name])]);
  }
  return [...rows, ['An empty package', median(entryPoints.length, 'imported'), '', '', '']];
}
