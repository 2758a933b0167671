import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';
import { createProgram } from '../../bindings/cli/program.js';
import { ROOT } from '../support/cli.js';
import { pages } from './pages.js';

const textOf = (name) => pages.find((page) => page.name === name).text;
const anchorsOf = (text) =>
  [...text.matchAll(/^#+ (.+)$/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w\- ]/g, '')
      .replaceAll(' ', '-'),
  );

test.each(pages)('the links of $name lead somewhere', ({ name, text }) => {
  const prose = text.replace(/^```.*?^```$/gms, '').replace(/`[^`]*`/g, '');
  const broken = [...prose.matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g)].filter(([, file, anchor]) => {
    const target = file ? posix.join(posix.dirname(name), file) : name;
    return !existsSync(ROOT + target) || (anchor !== '' && !anchorsOf(textOf(target)).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test('the README lists every page', () => {
  expect(
    pages
      .slice(1)
      .map(({ name }) => name)
      .filter((name) => !textOf('README.md').includes(`(${name})`)),
  ).toEqual([]);
});

test('the page on the command line has every command and flag', () => {
  const wordsOf = (command) => [
    command.name(),
    ...command.options.map(({ long }) => long),
    ...command.commands.flatMap(wordsOf),
  ];
  expect(wordsOf(createProgram()).filter((word) => !textOf('docs/cli.md').includes(word))).toEqual([]);
});
