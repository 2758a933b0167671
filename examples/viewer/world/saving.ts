import { type VoxelScene, writeVox } from 'kinevox/voxel';
import { create, element, showingErrors, showMessage } from '../shell/dom.js';
import type { SceneList } from './scene-list.js';

/** Long enough for any browser to have begun the download. */
const ADDRESS_LIFE_MS = 60_000;

function download(name: string, bytes: Uint8Array<ArrayBuffer>): void {
  const href = URL.createObjectURL(new Blob([bytes]));
  create('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), ADDRESS_LIFE_MS);
}

function exportVox(scene: VoxelScene, tell: (notice: string) => void): Uint8Array<ArrayBuffer> {
  const [largest] = scene.grids.toSorted((a, b) => b.chunkCount - a.chunkCount);
  if (!largest) throw new Error('There is nothing to export.');
  if (scene.grids.length + scene.instances.length > 1) tell('The file holds only the largest part. Save keeps all.');
  return writeVox(largest, { up: scene.up, onWarning: tell });
}

/** The Save and Export buttons. Whatever a file lacks is said, and then the scene still counts as unsaved. */
export function offerSaving(scenes: SceneList): void {
  const formats = { kvs: (scene: VoxelScene) => scene.save(), vox: exportVox };
  for (const [ending, write] of Object.entries(formats)) {
    element(`save-${ending}`).onclick = () =>
      showingErrors(() => {
        const { visit, title } = scenes.current;
        if (!visit) return;
        visit.debris.clear();
        const { scene, leftOut } = visit.stage.toSave(visit.view);
        const notices = leftOut ? [leftOut] : [];
        const bytes = write(scene, (notice) => notices.push(notice));
        download(`${title.replace(/\.\w+$/, '')}.${ending}`, bytes);
        if (notices.length === 0) scenes.current.isUnsaved = false;
        showMessage(notices.join('\n'), 'warning');
      });
  }
}
