import { element, messageOf, showMessage } from './dom.js';
import { fromEntries, fromFiles, type GivenFile } from './given-files.js';
import { focusPicture } from './keys.js';

type Receive = (names: string[], load: () => Promise<GivenFile[]>) => void;

function watchChooser(button: string, input: string, receive: Receive): void {
  const chooser = element<HTMLInputElement>(input);
  element(button).onclick = () => chooser.click();
  chooser.onchange = () => {
    const files = [...(chooser.files ?? [])];
    const names = new Set(files.map((file) => file.webkitRelativePath.split('/')[0] || file.name));
    if (files.length > 0) receive([...names], () => fromFiles(files));
    chooser.value = '';
  };
}

function watchDrops(receive: Receive): void {
  for (const type of ['dragenter', 'dragover', 'dragleave', 'drop'] as const) {
    addEventListener(type, (event) => {
      const { dataTransfer, relatedTarget } = event;
      if (!dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      const isOver = type !== 'drop' && (type !== 'dragleave' || relatedTarget !== null);
      document.body.classList.toggle('dropping', isOver);
      if (type !== 'drop') return;
      // The browser takes both lists away when the event ends.
      const files = [...dataTransfer.files];
      const entries = [...dataTransfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
      const load = () => (entries.some((entry) => entry.isDirectory) ? fromEntries(entries) : fromFiles(files));
      if (files.length > 0)
        receive(
          files.map(({ name }) => name),
          load,
        );
    });
  }
}

const nameAt = (address: string) => decodeURIComponent(address.slice(address.lastIndexOf('/') + 1));

async function fetchFile(address: string): Promise<File> {
  const response = await fetch(address);
  if (!response.ok) throw new Error('The file is no longer there.');
  return new File([await response.blob()], nameAt(address));
}

/** `kinevox view FILE` names the file in the page, and after a space the metadata of a bare recording. */
function fetchNamedFiles(receive: Receive): void {
  const addresses = document.querySelector<HTMLMetaElement>('meta[name=kinevox-file]')?.content.match(/\S+/g);
  if (addresses) receive(addresses.map(nameAt), async () => fromFiles(await Promise.all(addresses.map(fetchFile))));
}

/**
 * Hands `open` the files and folders that are dropped, chosen or named in the page, and shows what it throws.
 * Resolves when those named in the page, if any, have been dealt with.
 */
export function receiveFiles(open: (files: GivenFile[]) => Promise<void>): Promise<void> {
  let queue = Promise.resolve();
  // One at a time, so that the last file given is the one that stays.
  const receive: Receive = (names, load) => {
    const label = names.length > 2 ? `${names.length} files` : names.join(' and ');
    queue = queue.then(async () => {
      showMessage('');
      element('open').ariaBusy = 'true';
      try {
        await open(await load());
        focusPicture();
      } catch (error) {
        const message = messageOf(error);
        showMessage(message.startsWith(label) ? message : `${label}: ${message}`);
      }
      element('open').ariaBusy = 'false';
    });
  };
  watchChooser('open', 'chooser', receive);
  watchChooser('open-folder', 'folder-chooser', receive);
  watchDrops(receive);
  fetchNamedFiles(receive);
  return queue;
}
