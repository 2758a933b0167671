import { Inflate, Unzip, Unzlib, unzlibSync, zlibSync } from 'fflate/browser';

/**
 * fflate takes longer to import than all of this entry point, and `push` cannot await it. So the build replaces this
 * file by one that has these exports inside the function, where they cost nothing until a frame needs them.
 */
export function loadFflate() {
  return { Inflate, Unzip, Unzlib, unzlibSync, zlibSync };
}
