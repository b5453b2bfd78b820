#!/usr/bin/env node
import { describeFailure } from './failure.js';
import { warn } from './output.js';
import { createProgram } from './program.js';

// `reprice export | head` closes the pipe early, which is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});

try {
  const program = await createProgram();
  await program.parseAsync();
} catch (error) {
  warn(...describeFailure(error));
  process.exitCode = 1;
}
