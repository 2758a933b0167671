import { spawn } from 'node:child_process';
import { on, once } from 'node:events';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, inject, onTestFinished, test } from 'vitest';
import { servePage } from '../../scripts/browser.js';
import { FLOOR_VERSIONS } from '../../scripts/build/floor.js';
import { scratchFolder } from '../support/cli.js';
import { condaProgram } from './conda.js';
import { run, SUCCESS } from './project.js';

/** Without names to look up, Firefox reaches nothing but the page's own address. */
const OFFLINE = {
  'network.dns.disabled': true,
  'network.trr.mode': 5,
  'network.proxy.type': 0,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'browser.aboutwelcome.enabled': false,
};

async function outcomeIn(firefox) {
  const contents = "import './page.js'; fetch('/outcome?' + encodeURIComponent(await globalThis.outcome));";
  const stdin = { contents, resolveDir: inject('consumer') };
  const { outputFiles } = await build({ stdin, bundle: true, format: 'esm', write: false });
  const policy = { 'content-security-policy': "script-src 'self' 'wasm-unsafe-eval'" };
  const site = await servePage(
    { '/page.js': outputFiles[0].text },
    policy,
    '<script type=module src=page.js></script>',
  );
  const preferences = Object.entries(OFFLINE).map(([name, value]) => `user_pref("${name}", ${value});\n`);
  const profile = scratchFolder({ 'user.js': preferences.join('') });
  const browser = spawn(firefox, ['--headless', '--no-remote', '--profile', profile, site.url], {
    env: { ...process.env, HOME: profile, XDG_CACHE_HOME: join(profile, 'cache') },
    stdio: 'ignore',
    detached: true,
  });
  const exit = once(browser, 'exit');
  onTestFinished(async () => {
    // Its helper processes too, which would go on writing to the profile.
    process.kill(-browser.pid, 'SIGKILL');
    await exit;
    site.close();
  });
  for await (const [{ url }] of on(site.server, 'request')) {
    if (url.startsWith('/outcome?')) return `${decodeURIComponent(url.split('?')[1])}\n`;
  }
}

test.for([FLOOR_VERSIONS.firefox, '157'])('Firefox %s runs it', async (major, context) => {
  const firefox = condaProgram(`firefox=${major}`, 'firefox', context);
  expect(run(firefox, ['--version'])).toContain(`Firefox ${major}.`);
  expect(await outcomeIn(firefox)).toBe(SUCCESS);
});
