import { expect } from 'vitest';
import { sampleVox } from '../voxel/files/sample-files.js';
import { difficulty, info, silence, writeFolder, zip } from './map-files.js';
import { difference, isBlue, isGreen, isRed, PATIENCE, share, testsInOneWindow, viewerTest } from './page.js';

const mapTest = testsInOneWindow(({ open }) => open('?scale=0.5#beatmap'));

/** Plays until `list` records the start of a sound. A page's audio takes a while to wake, and the beat moves on meanwhile. */
async function wakeAudio(page, list) {
  await page.keyboard.press('Space');
  await page.waitForFunction((list) => window[list].length > 0, list);
  await page.keyboard.press('Space');
  await page.evaluate(`${list}.length = 0`);
}

mapTest('the generated map plays, pauses and scrubs', async ({ page, picture, text, expectText }) => {
  const start = await picture();
  expect(Number(await text('live-objects'))).toBeGreaterThan(100);
  expect(share(start, isBlue)).toBeGreaterThan(0.01);
  expect(share(start, isRed)).toBeGreaterThan(0.001);

  await page.click('#play');
  await expectText('beat').not.toMatch(/^Beat 4\./);
  await page.press('#beatmap-canvas', 'Space');
  expect(await text('play')).toBe('Play');
  expect(difference(start, await picture())).toBeGreaterThan(0.05);

  await page.fill('#scrubber', '3');
  await page.press('#scrubber', 'ArrowRight');
  expect(await text('beat')).toMatch(/^Beat 4\.00 /);
  expect(difference(start, await picture())).toBe(0);
});

mapTest('every kind of object is drawn, and v4 opens', async ({ page, drop, picture, expectText }) => {
  async function show(name, content) {
    await drop({ [name]: JSON.stringify({ version: '3.3.0', colorNotes: [], ...content }) });
    await expectText('beatmap-title').toBe(name);
    await page.fill('#scrubber', '7.9');
    return picture();
  }
  const note = { b: 8, x: 1, y: 2, c: 0, d: 1 };
  const slider = { ...note, tb: 8.2, tx: 3, ty: 0 };
  const plain = await show('down.dat', { colorNotes: [note] });
  const v4 = await show('v4.dat', { version: '4.1.0', colorNotes: [{ b: 8 }], colorNotesData: [{ x: 1, y: 2, d: 1 }] });
  expect([share(plain, isRed) > 0.002, difference(plain, v4)]).toEqual([true, 0]);

  const sphere = { geometry: { type: 'Sphere', material: { color: [0, 1, 0, 0] } }, position: [2, 2, 4] };
  const additions = {
    up: { colorNotes: [{ ...note, d: 0 }] },
    bomb: { bombNotes: [{ b: 8, x: 3, y: 0 }] },
    wall: { obstacles: [{ b: 8, x: 3, y: 0, w: 1, h: 5, d: 1 }] },
    chain: { burstSliders: [{ ...slider, sc: 6, s: 1 }] },
    arc: { sliders: [{ ...slider, tb: 9, mu: 1, tmu: 1, tc: 0 }] },
    geometry: { customData: { environment: [sphere] } },
  };
  for (const [name, addition] of Object.entries(additions)) {
    expect(difference(plain, await show(`${name}.dat`, { colorNotes: [note], ...addition })), name).toBeGreaterThan(
      0.0005,
    );
  }
});

mapTest('a difficulty lists its faults, and keys play and scrub after any click', async (viewer) => {
  const { page, drop, picture, text, expectText } = viewer;
  let choosers = 0;
  page.on('filechooser', (chooser) => {
    const faults = [39.5, 50].map((b) => ({ b, t: 'AnimateTrack', d: { track: 'a', '<img src=x>': [1] } }));
    choosers++;
    chooser.setFiles({ name: 'Hard.dat.bak', mimeType: '', buffer: Buffer.from(difficulty(0, faults)) });
  });
  await page.click('#open');
  await expectText('beatmap-title').toBe('Hard.dat.bak');
  expect(await text('bpm-note')).toMatch(/^The BPM is a guess/);
  for (const key of ['PageUp', 'ArrowLeft']) await page.keyboard.press(key);
  expect(await text('beat')).toMatch(/^Beat 22\.00 .* 0:11$/);
  expect([share(await picture(), isRed), await text('live-objects')]).toEqual([0, '0']);
  await page.keyboard.press('Space');
  expect([await text('play'), choosers]).toEqual(['Pause', 1]);

  const fault = page.locator('#diagnostics button:has-text("<img src=x>")');
  await fault.click();
  expect([await text('play'), await text('beat')]).toEqual(['Play', expect.stringMatching(/^Beat 39\.50 /)]);
  const note = await picture();
  expect(share(note, isRed)).toBeGreaterThan(0.001);
  await drop({ 'Broken.dat': '{ "version": ' });
  await expectText('message-text').toMatch(/^Broken\.dat: (?!Broken).*line 1/);
  expect([await text('beatmap-title'), difference(note, await picture())]).toEqual(['Hard.dat.bak', 0]);

  await page.click('#dismiss');
  await fault.click();
  expect(await fault.textContent()).toContain('at beat 50 (2 of 2)');
  await page.keyboard.press('ArrowLeft');
  expect(await text('beat')).toMatch(/^Beat 49\.00 /);
  await page.keyboard.press('Space');
  expect(await text('play')).toBe('Pause');
  await page.keyboard.press('Space');
  page.removeAllListeners('filechooser');
});

mapTest('a map opens from its folder, its files or its zip, whatever else is there or wrong', async (viewer) => {
  const { page, drag, drop, picture, text, expectText } = viewer;
  const chosen = () => page.inputValue('#difficulty');
  const files = (title) => ({
    'cover.jpg': 'JFIF',
    'BPMInfo.dat': '{ "_version": "2.0.0", "_regions": [] }',
    'Info.dat': info(title, ['Easy', 'Hard'], { _colorRight: { r: 0, g: 1, b: 0 } }),
    'Easy.dat': difficulty(0),
    'Hard.dat': difficulty(1),
  });
  await drag([writeFolder({ ...files('<i>Folder</i>'), 'autosaves/1/Info.dat': '{', '._Info.dat': '' })]);
  await expectText('beatmap-title').toBe('<i>Folder</i>');
  expect([await chosen(), await page.inputValue('#bpm'), await text('message-text')]).toEqual([
    'Hard (Standard)',
    '90',
    '',
  ]);
  await page.keyboard.press('ArrowRight');
  expect(share(await picture(), isGreen)).toBeGreaterThan(0.001);

  await drop(files('Files'));
  await expectText('beatmap-title').toBe('Files');
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), page.click('#open-folder')]);
  await chooser.setFiles(writeFolder(files('Chosen')));
  await expectText('beatmap-title').toBe('Chosen');
  await drop({ 'info.dat': info('Unlisted', ['Easy']), 'Draft.dat': difficulty(0) });
  await expectText('beatmap-title').toBe('Unlisted');
  expect([await chosen(), await page.inputValue('#bpm')]).toEqual(['Draft.dat', '90']);

  const names = ['Easy', 'Hard', 'Empty', 'Gone', 'Cut'];
  const flawed = {
    'Info.dat': info('Zip', names),
    'Empty.dat':
      '{ "version": "3.3.0", "customData": { "environment": [{ "geometry": { "type": "Cube", "material": {} } }] } }',
    'Cut.dat': '{',
  };
  await drop({ 'map.zip': zip({ ...files('Zip'), ...flawed }) });
  await expectText('message-text').toMatch(/^Showing Hard.*\nCut\.dat: .*\nGone\.dat: .*\nEmpty\.dat has no notes/);
  await page.selectOption('#difficulty', 'Gone (Standard): cannot be opened');
  await expectText('message-text').toMatch(/^Gone\.dat: .*not there/);
  expect(await chosen()).toBe('Hard (Standard)');

  const typeBpm = (keys) => page.press('#bpm', 'ControlOrMeta+a').then(() => page.keyboard.type(keys));
  await typeBpm('-5\n');
  expect(await text('bpm-note')).toMatch(/^The BPM must be/);
  await typeBpm('150\n');
  await expectText('beat').toMatch(/^Beat 7\.00 .* 0:02$/);
  await page.selectOption('#difficulty', 'Easy (Standard)');
  await page.press('#beatmap-canvas', 'ArrowRight');
  await expect.poll(async () => share(await picture(), isRed), { timeout: PATIENCE }).toBeGreaterThan(0.001);
  expect([await page.inputValue('#bpm'), await text('bpm-note'), await text('message-text')]).toEqual(['150', '', '']);
});

mapTest('a typed BPM says where a difficulty overrules it, and can be taken back', async (viewer) => {
  const { page, drop, text, expectText } = viewer;
  const typeBpm = (keys) => page.press('#bpm', 'ControlOrMeta+a').then(() => page.keyboard.type(keys));
  const state = () => Promise.all(['beat', 'diagnostic-count', 'bpm-note'].map(text));
  const bpmData = [
    { si: 0, ei: 4000, sb: 0, eb: 8 },
    { si: 4000, ei: 60_000, sb: 8, eb: 64 },
  ];
  await drop({
    'Info.dat': JSON.stringify({
      song: { title: 'Four' },
      audio: { bpm: 120, audioDataFilename: 'AudioData.dat' },
      difficultyBeatmaps: [{ characteristic: 'Standard', difficulty: 'Hard', beatmapDataFilename: 'Hard.dat' }],
    }),
    'AudioData.dat': JSON.stringify({ version: '4.0.0', songSampleCount: 60_000, songFrequency: 1000, bpmData }),
    'Hard.dat': JSON.stringify({ version: '4.0.0', colorNotes: [{ b: 41 }], colorNotesData: [{}] }),
  });
  await expectText('beatmap-title').toBe('Four');
  const before = await state();
  expect(before).toEqual(['Beat 40.00 / 64 · 0:36', 'None', '']);
  await typeBpm('150\n');
  await expectText('bpm-note').toMatch(/^This difficulty sets its own tempo, which starts at 120\./);
  await typeBpm('120\n');
  await expect.poll(state, { timeout: PATIENCE }).toEqual(before);

  for (const [b, notice] of [
    [0, /own tempo, which starts at 200\./],
    [20, /own tempo later on/],
  ]) {
    await drop({ [`From${b}.dat`]: JSON.stringify({ ...JSON.parse(difficulty(0)), bpmEvents: [{ b, m: 200 }] }) });
    await expectText('beatmap-title').toBe(`From${b}.dat`);
    await typeBpm('100\n');
    await expectText('bpm-note').toMatch(notice);
  }
});

mapTest('a missing song, a missing difficulty and a second zip are named', async (viewer) => {
  const { page, drag, drop, text, expectText } = viewer;
  const files = (title, names, song) => ({ 'Info.dat': info(title, names, {}, song), 'Hard.dat': difficulty(0) });
  await drag([writeFolder({ ...files('Silent', ['Hard'], 'song.egg'), 'preview.wav': silence(1) })]);
  await expectText('message-text').toMatch(/^The song song\.egg is not there/);
  expect([await text('beatmap-title'), await page.isVisible('#sound')]).toEqual(['Silent', false]);

  await drag([writeFolder(files('Short', ['Easy', 'Hard']))]);
  await expectText('message-text').toMatch(/^Showing Hard.*\nEasy\.dat: .*not there$/);

  await drop({ 'a.zip': zip(files('First', ['Hard'])), 'b.zip': zip(files('Second', ['Hard'])) });
  await expectText('message-text').toBe('Not opened: b.zip. Open one at a time.');
  expect(await text('beatmap-title')).toBe('First');
});

viewerTest('of a model and a map in one drop, the one that is not opened is named', async (viewer) => {
  const { open, page, drop, expectText } = viewer;
  await open('?scale=0.25#beatmap');
  const map = { 'Info.dat': info('Mixed', ['Easy', 'Hard']), 'Hard.dat': difficulty(0) };
  await drop({ ...map, 'house.vox': sampleVox() });
  await expectText('message-text').toMatch(
    /^Showing Hard.*\nEasy\.dat: .*\nNot opened: house\.vox\. Open one at a time\.$/,
  );
  await expectText('beatmap-title').toBe('Mixed');

  await drop({ 'map.zip': zip(map), 'house.vox': sampleVox(), 'notes.txt': 'a' });
  await expectText('message-text').toBe('Not opened: map.zip. Open one at a time.');
  expect(await page.isVisible('#world')).toBe(true);
});

mapTest('the bar spans the map and the whole song, and a far problem can still be reached', async (viewer) => {
  const { page, drop, text, expectText } = viewer;
  await drop({
    'Far.dat': difficulty(0, [{ b: 99_999, t: 'AnimateTrack', d: { track: 'a', disolve: [1], scale: [1, 1, 1] } }]),
  });
  await expectText('beatmap-title').toBe('Far.dat');
  expect(await page.getAttribute('#scrubber', 'max')).toBe('66');
  await page.click('#diagnostics button');
  expect(await text('beat')).toMatch(/^Beat 99999\.00 \/ 66 /);
  await page.keyboard.press('ArrowLeft');
  expect(await text('beat')).toMatch(/^Beat 66\.00 /);
  await drop({ 'long.wav': silence(50) });
  await expectText('beat').toMatch(/ \/ 100 /);

  await page.evaluate(() => {
    const { start } = AudioBufferSourceNode.prototype;
    window.starts = [];
    AudioBufferSourceNode.prototype.start = function (when, offset) {
      starts.push(offset);
      start.call(this, when, offset);
    };
  });
  await page.keyboard.press('Home');
  await wakeAudio(page, 'starts');
  await drop({ 'Empty.dat': '{ "version": "3.3.0" }', 'short.wav': silence(1) });
  await expectText('beat').toMatch(/^Beat 0\.00 \/ 2 /);
  await page.keyboard.press('Space');
  await expectText('beat').toMatch(/^Beat 2\.00 /);
  expect([await text('play'), await page.evaluate('starts.length')]).toEqual(['Play', 1]);
});

mapTest('keys look around a 360 map', async ({ page, drop, picture, expectText }) => {
  await drop({ 'Around.dat': JSON.stringify({ ...JSON.parse(difficulty(0)), rotationEvents: [{ b: 0, r: 90 }] }) });
  await expectText('beatmap-title').toBe('Around.dat');
  async function after(keys) {
    for (const key of keys) await page.keyboard.press(key);
    return picture();
  }
  const ahead = await picture();
  const right = await after('dddddd');
  expect([share(ahead, isRed), share(right, isRed) > 0.0003]).toEqual([0, true]);
  for (const [there, back] of ['ws', 'ad', '-+']) {
    expect(difference(right, await after(there))).toBeGreaterThan(0);
    expect(difference(right, await after(back))).toBe(0);
  }
  expect(difference(ahead, await after('r'))).toBe(0);
});

viewerTest('the song starts where the beat is, sets its pace, and stops with it', async (viewer) => {
  const { page, open, drop, text, expectText } = viewer;
  await page.addInitScript(() => {
    const { start, stop } = AudioBufferSourceNode.prototype;
    window.sounds = [];
    AudioBufferSourceNode.prototype.start = function (when, offset) {
      sounds.push(offset);
      // From here on, what is heard is exactly `heard` seconds into this stretch.
      const zero = this.context.currentTime;
      Object.defineProperty(this.context, 'currentTime', { configurable: true, get: () => zero + window.heard });
      this.context.getOutputTimestamp = () => ({ contextTime: zero + window.heard, performanceTime: 0 });
      start.call(this, when, offset);
    };
    AudioBufferSourceNode.prototype.stop = function () {
      sounds.push('stop');
      stop.call(this);
    };
    window.heard = 0;
  });
  const expectLastSound = () => expect.poll(() => page.evaluate('sounds.at(-1)'), { timeout: PATIENCE });
  await open('?scale=0.2#curve');
  const files = { 'Info.dat': info('Song', ['Easy'], {}, 'song.egg'), 'Easy.dat': difficulty(0) };
  await drop({ 'map.zip': zip({ ...files, 'song.egg': 'OggS, but no more' }) });
  await expectText('message-text').toMatch(/^song\.egg is damaged/);
  expect([await text('beatmap-title'), await page.isVisible('#sound')]).toEqual(['Song', false]);

  await drop({ 'map.zip': zip({ ...files, 'song.egg': silence(30) }) });
  await page.waitForSelector('#sound');
  await wakeAudio(page, 'sounds');
  for (const key of ['Home', 'PageUp', 'ArrowLeft', 'Space']) await page.keyboard.press(key);
  await expectLastSound().toBeCloseTo(10, 5);
  await page.evaluate('heard = 4');
  await expectText('beat').toMatch(/^Beat 21\.00 /);
  await page.click('[aria-controls=curve]');
  await expectLastSound().toBe('stop');
  await page.evaluate('heard = 0');
  await page.click('[aria-controls=beatmap]');
  await expectLastSound().toBeCloseTo(14, 5);
  await page.click('#sound');
  await expectLastSound().toBe('stop');
  await expectText('beat').not.toMatch(/^Beat 21\.00 /);
});
