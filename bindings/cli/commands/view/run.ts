import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { writeOutput } from '../../io/output.js';
import { printable } from '../../io/text.js';
import { serveSite } from './server.js';
import { findSite, PAGE_NAME } from './site.js';

export async function runView(file: string | undefined, flags: { port?: number; output?: string }): Promise<void> {
  const site = await findSite(file);
  if (flags.output === undefined) {
    console.log(`The viewer is at ${await serveSite(site, flags.port ?? 0)} (Ctrl+C stops it)`);
    return;
  }
  for (const [name, path] of site.files) await writeOutput(join(flags.output, name), await readFile(path));
  // Last, so that the page never names a file that is not there yet.
  await writeOutput(join(flags.output, PAGE_NAME), site.page);
  console.log(`Wrote the viewer to ${printable(flags.output)}; any web server can serve that folder`);
}
