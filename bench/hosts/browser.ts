import { launchChromium, servePage } from '../../scripts/browser.js';
import { bundleScripts } from '../../scripts/build/for-browser.js';
import type { Host } from './host.js';

export async function openBrowserHost(): Promise<Host> {
  const [{ code }] = (await bundleScripts({ entryPoints: ['bench/hosts/browser-page.ts'] })).files;
  const browser = await launchChromium();
  const site = await servePage({ '/bench.js': code });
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
