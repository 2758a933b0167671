import type { Camera, Grid, PictureOptions, VoxelScene } from 'kinevox/voxel';
import type { Viewpoint } from './viewpoint.js';

/** What goes into a file. */
export interface SavedPart {
  scene: VoxelScene;
  /** Words for the user, if that is not all there is to see. */
  notice?: string;
  /** The user's edits that it lacks. */
  editsLeftOut?: number;
}

/** Something that the world view can show: the terrain, or a file. */
export interface Stage {
  scene: VoxelScene;
  /** The light, the sky and the fog. */
  picture(camera: Camera): Omit<PictureOptions, 'camera'>;
  /** Where the camera starts, in a picture of this width over height. */
  home(aspect: number): Required<Camera>;
  /** Whether one travels over it, rather than round it. */
  isLandscape: boolean;
  /** Brings a camera back that has gone where there is nothing to see. */
  confine(view: Viewpoint): void;
  /** The radius of a dig, in voxels. */
  brush: number;
  /** Makes a change that lasts, whatever is streamed or shown in between. `change` may be called again later. */
  edit(grid: Grid, change: (grid: Grid) => void): void;
  toSave(view: Viewpoint): SavedPart | Promise<SavedPart>;
  /** Moves what moves by itself. */
  animate?(seconds: number): void;
  frames?: { count: number; current: number; show(frame: number): void };
  /** Loads what the camera needs, for about so many milliseconds. Returns whether more is to come. */
  stream?(camera: Camera, milliseconds: number): boolean;
}
