import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { bundlePackage } from './build/bundle.js';
import { enforceSizeBudgets } from './build/sizes.js';
import { bundleViewer } from './build/viewer.js';
import { buildWasm } from './build/wasm.js';

await buildWasm();
rmSync('dist', { recursive: true, force: true });
await bundlePackage();
await bundleViewer();
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.build.json'], { stdio: 'inherit' });
await enforceSizeBudgets();
