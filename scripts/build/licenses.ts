import { readdir, readFile } from 'node:fs/promises';

/** The name and licence of each package that a bundle's `inputs` come from. Those licences ask that their text goes along. */
export async function licensesOf(inputs: string[]): Promise<string> {
  const matches = inputs.map((path) => path.match(/^.*node_modules\/((?:@[^/]+\/)?[^/]+)/));
  const folders = new Map(matches.flatMap((match) => (match ? [[match[1], match[0]]] : [])));
  let text = '';
  for (const [name, folder] of [...folders].sort()) {
    const file = (await readdir(folder)).find((entry) => /^licen[sc]e/i.test(entry));
    if (file === undefined) throw new Error(`${folder} has no licence file`);
    text += `\n\n${name}\n\n${await readFile(`${folder}/${file}`, 'utf8')}`;
  }
  return text;
}
