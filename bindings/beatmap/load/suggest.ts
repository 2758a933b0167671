// Finds the name that a mapper most likely meant.

const MAX_NAME_LENGTH = 64;
/** A map can have as many unknown names as known ones, so all its searches together get this many comparisons. */
const COMPARISON_BUDGET = 500_000;

/** The words of a name, sorted, without case or underscores: `_arrowDissolve` and `dissolveArrow` give the same. */
function wordsOf(name: string): string {
  const words = name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^A-Za-z_]+/g) ?? [];
  return words
    .map((word) => word.toLowerCase())
    .sort()
    .join(' ');
}

const lettersOf = (name: string) => name.toLowerCase().replaceAll('_', '');

/** Whether at most `edits` insertions, deletions, changes or swaps of neighbours turn `a` into `b`. */
function isWithin(a: string, b: string, edits: number): boolean {
  if (Math.abs(a.length - b.length) > edits) return false;
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  if (same === a.length || same === b.length) return true;
  if (edits === 0) return false;
  const rest = (fromA: number, fromB: number) => isWithin(a.slice(same + fromA), b.slice(same + fromB), edits - 1);
  const isSwap = a[same] === b[same + 1] && a[same + 1] === b[same];
  return rest(1, 1) || rest(1, 0) || rest(0, 1) || (isSwap && rest(2, 2));
}

/** A set of known names. */
export class Speller {
  readonly #known: { name: string; letters: string; words: string }[];
  readonly #answers = new Map<string, string | undefined>();
  #budget = COMPARISON_BUDGET;

  constructor(names: Iterable<string>) {
    const short = [...names].filter((name) => name.length <= MAX_NAME_LENGTH).sort();
    this.#known = short.map((name) => ({ name, letters: lettersOf(name), words: wordsOf(name) }));
  }

  /** The known name that differs only in case, underscores or word order, or else by a slip or two. */
  suggest(name: unknown): string | undefined {
    if (typeof name !== 'string' || name.length > MAX_NAME_LENGTH) return undefined;
    if (!this.#answers.has(name) && this.#budget > 0) {
      this.#budget -= this.#known.length;
      this.#answers.set(name, this.#search(name));
    }
    return this.#answers.get(name);
  }

  #search(name: string): string | undefined {
    const letters = lettersOf(name);
    const words = wordsOf(name);
    let match = this.#known.find((known) => known.letters === letters || known.words === words);
    // Two slips in a short name make another word.
    const maxEdits = Math.min(2, letters.length >> 2);
    for (let edits = 1; edits <= maxEdits; edits++) {
      match ??= this.#known.find((known) => isWithin(letters, known.letters, edits));
    }
    return match?.name;
  }
}
