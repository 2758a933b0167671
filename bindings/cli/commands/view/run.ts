import { joinable } from '../../io/input.js';
import { printable } from '../../io/text.js';
import { exportSite } from './export.js';
import { serveSite } from './server.js';
import { findSite } from './site.js';

export async function runView(file: string | undefined, flags: { port?: number; output?: string }): Promise<void> {
  const site = await findSite(file);
  if (flags.output === undefined) {
    console.log(`The viewer is at ${await serveSite(site, flags.port ?? 0)} (Ctrl+C stops it)`);
    return;
  }
  await exportSite(site, await joinable(flags.output));
  console.log(`Wrote the viewer to ${printable(flags.output)}; any web server can serve that folder`);
}
