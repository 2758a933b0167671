import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createProgram } from '../../bindings/cli/program.js';
import { ROOT } from '../support/cli.js';
import { exportsOf, membersOf, withMentioned } from './declarations.js';

const entryPoints = Object.entries(JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')).exports).map(
  ([subpath, { types }]) => ({ subpath, exported: types ? [...exportsOf(join(ROOT, types))] : [] }),
);

/** The declaration of everything that is exported, and of every type that those mention, in the order of their names. */
export function publicSignatures() {
  const declarations = withMentioned(entryPoints.flatMap(({ exported }) => exported.map(([, found]) => found)));
  const texts = declarations.map(({ name, statements }) => `${name}\n${statements.join('\n')}`).sort();
  // Where a declaration lies is no part of the API.
  return `${texts.join('\n')}\n`.replace(/^\w+\n|^ +#private;\n|^(export )?(declare )?|import\(.+?\)\./gm, '');
}

/** One line for every exported name and member, every command and every flag. */
export function publicSurface() {
  const names = entryPoints.flatMap(({ subpath, exported }) => {
    // The root repeats the other entry points, so its members would only repeat theirs.
    const members = (name, found) => (subpath === '.' ? [] : membersOf(found).map((member) => `${name}.${member}`));
    const lines = exported.flatMap(([name, found]) => [name, ...members(name, found)]);
    return ['', ...lines].map((line) => `kinevox${subpath.slice(1)} ${line}`.trim());
  });
  const flagsOf = (command, prefix) => [
    prefix,
    ...command.options.flatMap(({ short, long, argChoices = [] }) =>
      [short, long, ...argChoices.map((choice) => `${long} ${choice}`)]
        .filter(Boolean)
        .map((flag) => `${prefix} ${flag}`),
    ),
    ...command.commands.flatMap((inner) => flagsOf(inner, `${prefix} ${inner.name()}`)),
  ];
  return [...new Set([...names, ...flagsOf(createProgram(), '$ kinevox')])].sort();
}
