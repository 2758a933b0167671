import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { onTestFinished } from 'vitest';
import { CLI } from '../support/cli.js';

/** Runs `kinevox view` until the test ends, and returns the address that it prints. */
export async function startViewer(...args) {
  const child = spawn(process.execPath, [CLI, 'view', ...args], { stdio: ['ignore', 'pipe', 'inherit'] });
  onTestFinished(() => void child.kill());
  const [line] = await Promise.race([once(child.stdout, 'data'), once(child, 'exit')]);
  return String(line).match(/http:\S+/)[0];
}
