#!/usr/bin/env node
import { reportFailure } from './failure.js';
import { createProgram } from './program.js';

process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // The reader has seen enough, as `head` does.
  if (error.code === 'EPIPE') process.exit();
  reportFailure(Object.assign(error, { path: 'standard output' }));
  process.exit();
});

createProgram().parseAsync().catch(reportFailure);
