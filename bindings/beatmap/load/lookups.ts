// Checks how an environment statement finds its pieces. Nothing is looked up, since the game's scene is not in the map.
import { describe } from '../../core/arguments.js';
import type { Site } from '../format/difficulty.js';
import type { Reader } from './reader.js';

const LOOKUP_KEYS = ['id', 'lookupMethod'];
const LOOKUP_METHODS = ['Regex', 'Exact', 'Contains', 'StartsWith', 'EndsWith'];
const SKIPS = 'the game skips the statement';

/** .NET's conditionals, and its mode in which # starts a comment. JavaScript cannot judge such a pattern. */
const FOREIGN_SYNTAX = /\(\?(?:\(|[imns-]*x)/;
/** An escape, an anchor, a set, a comment or options, and the start of a special group. */
const TOKENS =
  /(\\.|[$^])|\[(\^?\]?(?:\\.|[^\\\]])*)(\]?)|(\(\?#[^)]*\)?|\(\?[imns-]+\))|\(\?(?:[imns-]+:|>|<[=!]|[<'][\w-]+[>'])/gs;

/** Why .NET refuses a pattern. What only .NET has is first replaced by plain syntax of the same shape. */
function faultOf(pattern: string): string | undefined {
  if (FOREIGN_SYNTAX.test(pattern)) return undefined;
  try {
    const plain = pattern.replace(TOKENS, (_, atom, set, close, nothing) => {
      if (set !== undefined) return `[${set.replace(/\\[pP]\{\w+\}|\\[ae]|-\[|^\^?\]/g, '\\w')}${close}`;
      return atom ? 'a' : nothing ? '' : '(?:';
    });
    new RegExp(plain);
  } catch (error) {
    // Engines put the pattern before the reason.
    if (error instanceof SyntaxError)
      return error.message
        .slice(error.message.lastIndexOf(':') + 1)
        .trim()
        .toLowerCase();
  }
  return undefined;
}

/** For a statement without geometry. Returns whether the game can follow it. */
export function checkLookup({ difficulty, report }: Reader, site: Site): boolean {
  const [idKey, methodKey] = [difficulty.key('id'), difficulty.key('lookupMethod')];
  const [id, method] = [site.data[idKey], site.data[methodKey]];
  const errors = report.errorCount;
  const methods = LOOKUP_METHODS.join(', ');
  if (id == null) {
    report.error(
      'bad-lookup',
      site.path,
      `The statement has neither ${idKey} nor ${difficulty.key('geometry')}; ${SKIPS}`,
    );
  } else if (method == null) {
    report.error('bad-lookup', site.path, `The statement needs a ${methodKey}, one of ${methods}; ${SKIPS}`);
  } else if (typeof method === 'string' && !LOOKUP_METHODS.includes(method)) {
    const message = `Expected one of ${methods}, got ${describe(method)}; ${SKIPS}`;
    report.error('bad-lookup', [...site.path, methodKey], message, report.suggest(method, LOOKUP_METHODS));
  } else if (method === 'Regex' && typeof id === 'string') {
    const fault = faultOf(id);
    if (fault)
      report.error(
        'bad-lookup',
        [...site.path, idKey],
        `${describe(id)} is no regular expression (${fault}); ${SKIPS}`,
      );
  }
  return report.errorCount === errors && typeof id === 'string' && typeof method === 'string';
}

/**
 * For a statement with geometry. Returns whether the game goes on once it has made the primitive. It refuses a lookup
 * there, but looks only for v3's spelling, in v2 too.
 */
export function checkNoLookup({ difficulty, report }: Reader, site: Site): boolean {
  const geometryKey = difficulty.key('geometry');
  const refused = LOOKUP_KEYS.find((key) => site.data[key] != null);
  if (refused !== undefined) {
    const loss = 'the game leaves the geometry at the origin, and skips the rest of the statement';
    report.error(
      'bad-lookup',
      [...site.path, refused],
      `A statement with ${geometryKey} may have no ${refused}; ${loss}`,
    );
    return false;
  }
  const ignored = LOOKUP_KEYS.map((key) => difficulty.key(key)).find((key) => site.data[key] != null);
  if (ignored !== undefined) {
    report.warn('unknown-property', [...site.path, ignored], `The game ignores ${ignored} beside ${geometryKey}`);
  }
  return true;
}
