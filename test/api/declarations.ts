// Reads the declaration files of the build. TypeScript writes them in a fixed form: a statement starts a line, and a
// member is indented by four spaces.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const DECLARATION = /^(?:export )?(?:declare )?(?:abstract )?(?:class|const|function|interface|type) (\w+)/;

const statementsByPath = new Map();

function statementsOf(path) {
  if (!statementsByPath.has(path)) {
    const text = readFileSync(path, 'utf8').replace(/^ *\/\*\*.*?\*\/\n|\/\*\*.*?\*\/ ?|^\/\/[^\n]*/gms, '');
    statementsByPath.set(path, text.trim().split(/\n+(?=[a-z])/));
  }
  return statementsByPath.get(path);
}

const pathOf = (specifier, from) => join(dirname(from), specifier.replace(/\.js$/, '.d.ts'));

/** What a file takes from our other files in its statements that start with `keyword`: `{ name, as, path }`. */
function linksOf(path, keyword) {
  return statementsOf(path).flatMap((statement) => {
    const [, names, specifier] = statement.match(`^${keyword} (?:type )?\\{([^}]+)\\}(?: from '(\\..+)')?;`) ?? [];
    return [...(names?.matchAll(/(\w+)(?: as (\w+))?\s*(?:,|$)/g) ?? [])].map(([, name, as = name]) => ({
      name,
      as,
      path: specifier === undefined ? path : pathOf(specifier, path),
    }));
  });
}

/** The statements that declare a name as it is known in a file: `{ name, path, statements }`, or undefined. */
function declarationOf(name, path) {
  const statements = statementsOf(path).filter((statement) => statement.match(DECLARATION)?.[1] === name);
  if (statements.length > 0) return { name, path, statements };
  const link = linksOf(path, 'import').find(({ as }) => as === name);
  return link && exportsOf(link.path).get(link.name);
}

const exportsByPath = new Map();

/** The declaration of each name that a file exports, types included. */
export function exportsOf(path) {
  if (exportsByPath.has(path)) return exportsByPath.get(path);
  const found = new Map();
  exportsByPath.set(path, found);
  for (const statement of statementsOf(path).filter((text) => text.startsWith('export '))) {
    const name = statement.match(DECLARATION)?.[1];
    if (name) found.set(name, declarationOf(name, path));
    const starred = statement.match(/^export (?:type )?\* from '(.+)'/)?.[1];
    if (starred) for (const entry of exportsOf(pathOf(starred, path))) found.set(...entry);
  }
  for (const { name, as, path: from } of linksOf(path, 'export')) {
    found.set(as, from === path ? declarationOf(name, path) : exportsOf(from).get(name));
  }
  return found;
}

/** The names of the public members of a class or an interface, inherited ones too. */
export function membersOf({ path, statements }) {
  const bodies = statements.filter((statement) => /^[a-z ]*(class|interface) /.test(statement)).join('\n');
  const own = [...bodies.matchAll(/^ {4}(?:(?:static|readonly|get|set) )*(\w+)[?(:< ]/gm)].map(([, member]) => member);
  const heading = bodies.split('\n')[0].replace(/<[^<>]*>/g, '');
  const parents = heading.split(' extends ')[1]?.match(/\w+/g) ?? [];
  return [...own, ...parents.flatMap((name) => declarationOf(name, path) ?? []).flatMap(membersOf)];
}

/** `declarations`, and all that they mention, exported or not. */
export function withMentioned(declarations) {
  const all = new Map(declarations.map((each) => [`${each.name} ${each.path}`, each]));
  for (const { path, statements } of all.values()) {
    // A word before a colon or a bracket names a member or a parameter.
    const mentions = statements.join().matchAll(/(?:import\(["'](\.[^"']+)["']\)\.)?\b(\w+)\b(?!\??[:(])/g);
    for (const [, specifier, word] of mentions) {
      const found = declarationOf(word, specifier ? pathOf(specifier, path) : path);
      if (found) all.set(`${found.name} ${found.path}`, found);
    }
  }
  return [...all.values()];
}
