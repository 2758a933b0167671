import { rmSync } from 'node:fs';
import { bundlePackage } from './build/bundle.js';
import { writeDeclarations } from './build/declarations.js';
import { enforceSizeBudgets } from './build/sizes.js';
import { bundleViewer } from './build/viewer.js';
import { buildWasm } from './build/wasm.js';

await buildWasm();
rmSync('dist', { recursive: true, force: true });
await bundlePackage();
await bundleViewer();
writeDeclarations();
await enforceSizeBudgets();
