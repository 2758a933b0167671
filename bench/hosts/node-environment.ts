import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { findGpu } from '../../bindings/cli/webgpu/adapter.js';
import type { Environment } from '../harness/case.js';
import { openDevice } from './device.js';

let device: ReturnType<Environment['device']> | undefined;

export const nodeEnvironment: Environment = {
  async peer(specifier) {
    try {
      return await import(specifier);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ERR_MODULE_NOT_FOUND') throw error;
      console.warn(`${specifier} is left out: run \`npm ci --prefix bench\` to install the peers`);
      return undefined;
    }
  },

  async corpus(folder) {
    const files = new Map<string, Uint8Array>();
    if (!process.env.KINEVOX_CORPUS) return files;
    const path = join(process.env.KINEVOX_CORPUS, folder);
    for (const entry of await readdir(path, { withFileTypes: true })) {
      if (entry.isFile()) files.set(entry.name, await readFile(join(path, entry.name)));
    }
    return files;
  },

  device() {
    // One for all cases, since it keeps the shaders that it has compiled.
    device ??= findGpu().then(openDevice);
    return device;
  },
};
