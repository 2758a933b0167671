import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { afterAll } from 'vitest';
import { CLI } from '../support/cli.js';

const servers = [];
afterAll(() => {
  for (const server of servers) server.kill();
});

/** Runs `kinevox view` until the file's tests end, and returns the address that it prints. */
export async function startViewer(...args) {
  const child = spawn(process.execPath, [CLI, 'view', ...args], { stdio: ['ignore', 'pipe', 'inherit'] });
  servers.push(child);
  const [line] = await Promise.race([once(child.stdout, 'data'), once(child, 'exit')]);
  return String(line).match(/http:\S+/)[0];
}
