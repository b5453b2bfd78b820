import type { Command } from 'commander';
import type { Job } from '../../schemas/job.js';
import { runChange, withWaitOption } from '../follow-job.js';
import { requiredScopeOf, type ScopeOptions, withScopeOptions } from '../scope-options.js';

export function register(program: Command): void {
  const command = program.command('recalculate').description('calculate the prices of a scope again');
  withWaitOption(withScopeOptions(command)).action((options: ScopeOptions) => {
    const scope = requiredScopeOf(options);
    return runChange(command, (client) => client.post<{ job: Job }>('/v1/recalculations', { scope }));
  });
}
