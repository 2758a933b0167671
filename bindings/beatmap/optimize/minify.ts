import { visitJson } from '../files/jsonc.js';
import { rewriterOf, type Saved } from './rewriter.js';

/** Removes the space, the comments and the trailing commas between the tokens of a JSON text. */
export function minifyJson(input: Saved): string | Uint8Array<ArrayBuffer> {
  const { text, replace, finish } = rewriterOf(input);
  let end = 0;
  /** The comma or colon since the last token. It is written with the next one, which shows whether it is needed. */
  let separator = '';
  const keep = (offset: number, length: number) => {
    if (offset - end > separator.length) replace(end, offset, separator);
    end = offset + length;
    separator = '';
  };
  const keepCloser = (offset: number, length: number) => {
    separator = '';
    keep(offset, length);
  };
  visitJson(text, {
    onObjectBegin: keep,
    onArrayBegin: keep,
    onObjectEnd: keepCloser,
    onArrayEnd: keepCloser,
    onObjectProperty: (_name, offset, length) => keep(offset, length),
    onLiteralValue: (_value, offset, length) => keep(offset, length),
    onSeparator(character) {
      separator = character;
    },
  });
  keep(text.length, 0);
  return finish();
}
