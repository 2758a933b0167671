import { type VoxelScene, writeVox } from 'kinevox/voxel';
import { create, element, formatCount, messageOf, showMessage } from '../shell/dom.js';
import type { SceneList } from './scene-list.js';

/** Long enough for any browser to have begun the download. */
const ADDRESS_LIFE_MS = 60_000;

function download(name: string, bytes: Uint8Array<ArrayBuffer>): void {
  const href = URL.createObjectURL(new Blob([bytes]));
  create('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), ADDRESS_LIFE_MS);
}

type Writer = (scene: VoxelScene, onWarning: (warning: string) => void) => Uint8Array<ArrayBuffer>;

const WRITERS: Record<string, Writer> = {
  kvs: (scene) => scene.save(),
  vox: (scene, onWarning) => writeVox(scene, { onWarning }),
};

/** What a file lacks is said. If that is an edit, or the format changed something, the scene still counts as unsaved. */
async function saveAs(scenes: SceneList, ending: string): Promise<void> {
  const entry = scenes.current;
  if (!entry.visit) return;
  const { stage, view, debris } = entry.visit;
  debris.clear();
  const { scene, notice, editsLeftOut = 0 } = await stage.toSave(view);
  const losses = editsLeftOut > 0 ? [`It leaves out ${formatCount(editsLeftOut)} of your edits.`] : [];
  const bytes = WRITERS[ending](scene, (warning) => losses.push(`${warning}.`));
  download(`${entry.title.replace(/\.\w+$/, '')}.${ending}`, bytes);
  if (losses.length === 0) scenes.markSaved(entry);
  showMessage((notice ? [notice, ...losses] : losses).join('\n'), 'warning');
}

/** The Save and Export buttons. They need no graphics device. */
export function offerSaving(scenes: SceneList): void {
  for (const ending of Object.keys(WRITERS)) {
    element(`save-${ending}`).onclick = () => saveAs(scenes, ending).catch((error) => showMessage(messageOf(error)));
  }
}
