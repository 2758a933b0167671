import { element, messageOf, showMessage } from './dom.js';

async function fetchFile(address: string, name: string): Promise<File[]> {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return [new File([await response.blob()], name)];
}

/** Hands `open` the files that are dropped, chosen, or named by `kinevox view FILE`, and shows what it throws. */
export function receiveFiles(open: (files: File[]) => Promise<void>): void {
  let queue = Promise.resolve();
  // One at a time, so that the last file given is the one that stays.
  function receive(name: string, load: () => File[] | Promise<File[]>): void {
    queue = queue.then(async () => {
      try {
        showMessage('');
        await open(await load());
      } catch (error) {
        showMessage(`${name}: ${messageOf(error)}`);
      }
    });
  }
  function receiveList(list: FileList | null | undefined): void {
    const files = [...(list ?? [])];
    if (files.length > 0) receive(files.map(({ name }) => name).join(', '), () => files);
  }

  const chooser = element<HTMLInputElement>('chooser');
  element('open').onclick = () => chooser.click();
  chooser.onchange = () => {
    receiveList(chooser.files);
    chooser.value = '';
  };

  for (const type of ['dragover', 'dragleave', 'drop'] as const) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      document.body.classList.toggle('dropping', type === 'dragover');
      if (type === 'drop') receiveList(event.dataTransfer.files);
    });
  }

  const address = document.querySelector<HTMLMetaElement>('meta[name=kinevox-file]')?.content;
  if (address) {
    const name = decodeURIComponent(address.slice(address.lastIndexOf('/') + 1));
    receive(name, () => fetchFile(address, name));
  }
}
