import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createProgram } from '../../bindings/cli/program.js';
import { ROOT } from '../support/cli.js';

const declarationsOf = (path) => readFileSync(path, 'utf8').replace(/\/\*\*.*?\*\//gs, '');

/** Each name that a declaration file exports, types included, with the file that declares it. */
function exportsOf(path) {
  const text = declarationsOf(path);
  const resolve = (specifier) => join(dirname(path), specifier.replace(/\.js$/, '.d.ts'));
  const declared = [...text.matchAll(/^export (?:declare )?(?:class|const|function|interface|type) (\w+)/gm)];
  const starred = [...text.matchAll(/^export (?:type )?\* from '(.+)'/gm)];
  const listed = [...text.matchAll(/^export (?:type )?\{([^}]+)\} from '(.+)'/gm)];
  return [
    ...declared.map(([, name]) => ({ name, path })),
    ...starred.flatMap(([, specifier]) => exportsOf(resolve(specifier))),
    ...listed.flatMap(([, names, specifier]) =>
      (names.match(/\w+(?=\s*(,|$))/g) ?? []).map(
        (name) => exportsOf(resolve(specifier)).find((found) => found.name === name) ?? { name, path },
      ),
    ),
  ];
}

/** The public members of a class or an interface. */
function membersOf({ name, path }) {
  const body = declarationsOf(path).match(new RegExp(`(?:class|interface) ${name}\\b.*\\{\\n((?:    .*\\n|\\s*\\n)*)`));
  const members = body?.[1].matchAll(/^ {4}(?:(?:static|readonly|get|set) )*(\w+)[?(:< ]/gm) ?? [];
  return [...members].map(([, member]) => `${name}.${member}`);
}

/** One line for every exported name and member, every command and every flag. */
export function publicSurface() {
  const { exports } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const names = Object.entries(exports).flatMap(([subpath, { types }]) => {
    const found = types ? exportsOf(join(ROOT, types)) : [];
    // The root repeats the other entry points, so its members would only repeat theirs.
    const lines = found.flatMap((item) => [item.name, ...(subpath === '.' ? [] : membersOf(item))]);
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
