import { execFileSync } from 'node:child_process';
import { formatBytes } from '../../bindings/cli/io/text.js';
import { gzippedSize, SIZE_BUDGETS } from '../../scripts/build/sizes.js';
import { quantile } from '../harness/measure.js';

const PROCESSES = 15;

/** A first call of each entry point, large enough to compile and run its WASM module. */
const FIRST_CALLS: Record<string, string> = {
  lpvec3: 'entry.encodeLpVec3s(new Float64Array(300).fill(0.5))',
  packets: 'new entry.PacketReader({ protocol: 775 }).push(new Uint8Array(400).map((_, i) => [3, 0x65, 7, 0][i % 4]))',
  points:
    "entry.compileCurves([{ kind: 'linear', points: [[0, 0], [1, 1]] }]).sample(new Uint32Array(100), new Float32Array(100))",
  beatmap: "entry.loadBeatmap({ version: '3.3.0', colorNotes: [{ b: 1 }] }, { bpm: 120, njs: 16, offset: 0 }).frame(1)",
  voxel:
    'new entry.VoxelScene().addGrid({ vsid: 8, poolDims: [1, 1, 1] }).setVoxels(new Int32Array(3), new Uint32Array(1))',
  gpu: 'entry.GpuScene',
};

function timeFirstResult(entryPoint: string): { imported: number; total: number } {
  // The empty module takes the start of Node's own loader out of the figure.
  const script = `await import('data:text/javascript,');
    const start = performance.now();
    const entry = await import('kinevox/${entryPoint}');
    const imported = performance.now() - start;
    ${FIRST_CALLS[entryPoint]};
    const total = performance.now() - start;
    console.log(JSON.stringify({ imported, total }));`;
  return JSON.parse(execFileSync(process.execPath, ['--input-type=module', '--eval', script], { encoding: 'utf8' }));
}

export async function startupRows(): Promise<string[][]> {
  const rows = [['Entry point', 'Import', 'With the first result', 'Bundled and gzipped', 'Size budget']];
  for (const entryPoint of Object.keys(FIRST_CALLS)) {
    const runs = Array.from({ length: PROCESSES }, () => timeFirstResult(entryPoint));
    const median = (times: number[]) => `${quantile(times, 0.5).toFixed(1)} ms`;
    const budget = SIZE_BUDGETS[entryPoint];
    rows.push([
      `kinevox/${entryPoint}`,
      median(runs.map(({ imported }) => imported)),
      entryPoint === 'gpu' ? 'needs a device' : median(runs.map(({ total }) => total)),
      formatBytes(await gzippedSize(entryPoint)),
      budget === undefined ? '' : formatBytes(budget),
    ]);
  }
  return rows;
}
