import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support/cli.js';
import { skipWithout } from '../support/gpu.js';
import { run } from './project.js';

/** The path of a program from a package of conda-forge, which is installed under build/ on first use. */
export function condaProgram(specification, program, context) {
  const prefix = join(ROOT, 'build', specification.replace('=', '-'));
  if (!existsSync(prefix)) {
    if (spawnSync('micromamba', ['--version']).error) skipWithout(context, `no micromamba to install ${specification}`);
    run('micromamba', ['create', '--yes', '--prefix', prefix, '--channel', 'conda-forge', specification]);
  }
  return join(prefix, 'bin', program);
}
