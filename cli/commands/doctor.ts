import type { Command } from 'commander';
import { diagnose } from '../../src/backends/cluster/diagnose.js';
import { withClusterOptions } from '../cluster-options.js';
import { type ClusterOptions, onCluster } from '../cluster-process.js';
import { report } from '../output.js';

async function doctor(options: ClusterOptions, command: Command): Promise<void> {
  const findings = await onCluster(options, (_engine, cluster) => diagnose(cluster));
  report(command, findings, () =>
    findings.flatMap(({ server, ok, detail, fix }) =>
      ok ? `ok      ${server}: ${detail}` : [`FAILED  ${server}: ${detail}`, `        ${fix}`],
    ),
  );
  if (findings.some(({ ok }) => !ok)) process.exitCode = 1;
}

export function register(program: Command): void {
  withClusterOptions(program.command('doctor'))
    .description("check the connection to each of the cluster's servers, and say what to fix")
    .action(doctor);
}
