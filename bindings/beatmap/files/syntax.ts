// Finds the first fault of a text that JSON.parse refused. Engines word their errors differently, and some give no place.

export interface SyntaxFault {
  index: number;
  expected: string;
}

const SPACE = /[ \t\r\n]*/y;
const SCALAR = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null/y;
// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON forbids these in strings
const PLAIN_CHARACTERS = /[^"\\\u0000-\u001f]*/y;
const ESCAPE = /\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4})/y;

export function findSyntaxFault(text: string): SyntaxFault | undefined {
  const closers: string[] = [];
  let index = 0;

  const take = (pattern: RegExp): boolean => {
    pattern.lastIndex = index;
    const matches = pattern.test(text);
    if (matches) index = pattern.lastIndex;
    return matches;
  };
  const takeMark = (mark: string): boolean => {
    if (text.charCodeAt(index) <= 0x20) take(SPACE);
    const matches = text[index] === mark;
    if (matches) index++;
    return matches;
  };
  const finishString = (): string | undefined => {
    do take(PLAIN_CHARACTERS);
    while (take(ESCAPE));
    if (text[index] === '\\') return 'an escape such as \\\\ or \\"';
    if (text[index] !== '"') return 'a closing quote';
    index++;
    return undefined;
  };
  const readName = (): string | undefined => {
    if (!takeMark('"')) return 'a name in double quotes';
    return finishString() ?? (takeMark(':') ? undefined : 'a colon');
  };

  /** Reads the whole text, and says what it expected where it stops short. */
  const readDocument = (): string | undefined => {
    for (;;) {
      const nameFault = closers.at(-1) === '}' ? readName() : undefined;
      if (nameFault) return nameFault;
      const closer = takeMark('[') ? ']' : takeMark('{') ? '}' : undefined;
      if (closer === undefined) {
        const valueFault = takeMark('"') ? finishString() : take(SCALAR) ? undefined : 'a value';
        if (valueFault) return valueFault;
      } else if (!takeMark(closer)) {
        closers.push(closer);
        continue;
      }
      while (closers.length > 0 && takeMark(closers[closers.length - 1])) closers.pop();
      if (closers.length === 0) return take(SPACE) && index < text.length ? 'the end of the text' : undefined;
      if (!takeMark(',')) return `a comma or ${closers.at(-1)}`;
    }
  };

  const expected = readDocument();
  return expected === undefined ? undefined : { index, expected };
}
