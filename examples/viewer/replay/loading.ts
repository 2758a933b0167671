import type { Replay } from 'kinevox/minecraft';
import { element, formatCount } from '../shell/dom.js';
import type { GivenFile } from '../shell/given-files.js';

/** Twice the library's default, since a user of the page cannot raise it. */
const MAX_BYTES = 2 ** 31;

const folderOf = ({ name }: GivenFile) => name.slice(0, name.lastIndexOf('/') + 1);

/** Reads a recording behind a progress bar, and says what was wrong with it. Undefined if the user cancels. */
export async function loadReplay(
  file: GivenFile,
  others: GivenFile[],
): Promise<{ replay: Replay; notices: string[] } | undefined> {
  const [panel, bar] = [element('replay-loading'), element<HTMLProgressElement>('replay-progress')];
  const stop = new AbortController();
  element('replay-cancel').onclick = () => stop.abort();
  bar.removeAttribute('value');
  panel.hidden = false;
  try {
    // Only those who open a replay download its tables.
    const { openReplay } = await import('kinevox/minecraft');
    const skipped = { count: 0, first: '' };
    const replay = await openReplay(file.blob, {
      metadata: await others.find(({ name }) => name === `${folderOf(file)}metaData.json`)?.read(),
      boxes: true,
      maxBytes: MAX_BYTES,
      signal: stop.signal,
      onError({ message }) {
        if (skipped.count++ === 0) skipped.first = message;
      },
      onProgress({ bytesRead, totalBytes }) {
        if (totalBytes) bar.value = bytesRead / totalBytes;
      },
    });
    const notices = [];
    if (replay.damage)
      notices.push(`The recording is cut short, and plays as far as it goes. ${replay.damage.message}`);
    if (skipped.count > 0) notices.push(`Malformed packets left out: ${formatCount(skipped.count)}. ${skipped.first}`);
    return { replay, notices };
  } catch (error) {
    if (stop.signal.aborted) return undefined;
    if ((error as { code?: string }).code !== 'protocol-missing') throw error;
    throw new Error('The recording does not say its version. Open it together with its metaData.json.');
  } finally {
    panel.hidden = true;
  }
}
