/** Starts a run, and returns its steps. */
export type Run = () => (step: number) => void;

/**
 * Takes turns among some runs, and returns each one's nanoseconds for each step. A step counts at its best over the
 * passes, which leaves out the compiler, other processes and most garbage collection.
 */
export function bestTimes(runs: readonly Run[], steps: number, passes: number): number[][] {
  const best = runs.map(() => Array<number>(steps).fill(Infinity));
  for (let pass = 0; pass < passes; pass++) {
    for (const [i, run] of runs.entries()) {
      const take = run();
      for (let step = 0; step < steps; step++) {
        const start = performance.now();
        take(step);
        best[i][step] = Math.min(best[i][step], 1e6 * (performance.now() - start));
      }
    }
  }
  return best;
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function rounded(value: number): number {
  return Number(value.toPrecision(3));
}
