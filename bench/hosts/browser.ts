import { build } from 'esbuild';
import { launchChromium, servePage } from '../../scripts/browser.js';
import { ASSET_LOADERS } from '../../scripts/build/bundle.js';
import type { Host } from './host.js';

export async function openBrowserHost(): Promise<Host> {
  const { outputFiles } = await build({
    entryPoints: ['bench/hosts/browser-page.ts'],
    bundle: true,
    format: 'esm',
    minifySyntax: true,
    loader: ASSET_LOADERS,
    write: false,
  });
  const browser = await launchChromium();
  const site = await servePage({ '/bench.js': outputFiles[0].text });
  return {
    runtime: `Chromium ${browser.version()}`,
    async run(request) {
      const page = await browser.newPage();
      try {
        await page.goto(site.url);
        return await page.evaluate(`import('/bench.js').then(({ run }) => run(${JSON.stringify(request)}))`);
      } finally {
        await page.close();
      }
    },
    async close() {
      await browser.close();
      site.close();
    },
  };
}
