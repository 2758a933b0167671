// Writes docs/images/viewer.png from the built viewer. On software WebGPU this takes a few minutes.
import { serveSite } from '../../bindings/cli/commands/view/server.js';
import { findSite } from '../../bindings/cli/commands/view/site.js';
import { launchChromium } from '../browser.js';

const OUTPUT = 'docs/images/viewer.png';
const SIZE = { width: 1200, height: 640 };

const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 160, height: 170 }, reducedMotion: 'reduce' });
page.setDefaultTimeout(900_000);
await page.goto(`${await serveSite(await findSite(undefined), 0)}?scale=1`);
// The terrain streams in far sooner behind a small picture.
await page.waitForSelector('#world-canvas[aria-busy=false]');
await page.$eval('#world .panel', (panel) => panel.toggleAttribute('open', true));
await page.setViewportSize(SIZE);
await page.waitForSelector(`#resolution:has-text("${SIZE.width}")`, { state: 'attached' });
await page.screenshot({ path: OUTPUT });
await browser.close();
console.log(`Wrote ${OUTPUT}`);
// The server has no end of its own.
process.exit();
