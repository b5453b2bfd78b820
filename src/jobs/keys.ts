/** The documents of one job. */
export function jobKeys(jobId: string): { job: string; plan: string; progress: string } {
  return { job: `job/${jobId}`, plan: `job/${jobId}/plan`, progress: `job/${jobId}/progress` };
}

export const SWEEP_KEY: string = 'sweep';
