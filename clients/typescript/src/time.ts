/** Callers count milliseconds, as `performance.now()` does. The format counts whole microseconds. */
export function microseconds(milliseconds: number): number {
  const micros = Math.round(milliseconds * 1000);
  if (!Number.isSafeInteger(micros)) throw new RangeError(`${milliseconds} is not a time in milliseconds`);
  return micros;
}

export const MILLISECOND = 1000;
export const SECOND = 1_000_000;
/** In a microsecond. The reference keeps its slow averages in nanoseconds. */
export const NANOSECONDS = 1000;
