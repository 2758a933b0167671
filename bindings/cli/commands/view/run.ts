import { joinable } from '../../io/input.js';
import { print } from '../../io/output.js';
import { printable } from '../../io/text.js';
import { exportSite } from './export.js';
import { serveSite } from './server.js';
import { findSite } from './site.js';

interface ViewFlags {
  port?: number;
  output?: string;
  force?: boolean;
}

export async function runView(file: string | undefined, flags: ViewFlags): Promise<void> {
  const site = await findSite(file);
  if (flags.output === undefined) {
    print(`The viewer is at ${await serveSite(site, flags.port ?? 0)} (Ctrl+C stops it)\n`);
    return;
  }
  await exportSite(site, await joinable(flags.output), flags.force);
  print(`Wrote the viewer to ${printable(flags.output)}; any web server can serve that folder\n`);
}
