// Global setup: packs the built package and installs it once for all tests.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installFrom, run } from './project.js';

export default function setup({ provide }) {
  const destination = mkdtempSync(join(tmpdir(), 'kinevox-pack-'));
  const [packed] = JSON.parse(run('npm', ['pack', '--ignore-scripts', '--json', '--pack-destination', destination]));
  const tarball = join(destination, packed.filename);
  const consumer = installFrom(tarball);
  provide('tarball', tarball);
  provide(
    'packedFiles',
    packed.files.map(({ path }) => path),
  );
  provide('consumer', consumer);
  return () => {
    for (const folder of [destination, consumer]) rmSync(folder, { recursive: true, force: true });
  };
}
