export interface ProgressBar {
  /** `fraction` runs from 0 to 1, and is undefined where the total is unknown. */
  update(fraction: number | undefined, detail: string): void;
}

interface Terminal {
  isTTY?: boolean;
  columns?: number;
  write(text: string): unknown;
}

const BAR_WIDTH = 24;
const REDRAW_MILLISECONDS = 80;
const CLEAR_LINE = '\r\u001B[K';

function bar(fraction: number): string {
  const filled = Math.floor(fraction * BAR_WIDTH);
  return `${'█'.repeat(filled).padEnd(BAR_WIDTH, '░')} ${String(Math.floor(fraction * 100)).padStart(3)}% `;
}

/** Shows a bar on standard error while `work` runs, if that is a terminal, and leaves nothing behind. */
export async function withProgress<Result>(
  label: string,
  work: (progress: ProgressBar) => Promise<Result>,
  terminal: Terminal = process.stderr,
): Promise<Result> {
  let drawnAt = Number.NEGATIVE_INFINITY;
  const update: ProgressBar['update'] = (fraction, detail) => {
    if (!terminal.isTTY || (fraction !== 1 && performance.now() - drawnAt < REDRAW_MILLISECONDS)) return;
    drawnAt = performance.now();
    const line = `${label} ${fraction === undefined ? '' : bar(Math.min(fraction, 1))}${detail}`;
    terminal.write(CLEAR_LINE + line.slice(0, (terminal.columns || 80) - 1));
  };
  try {
    return await work({ update });
  } finally {
    if (terminal.isTTY) terminal.write(CLEAR_LINE);
  }
}
