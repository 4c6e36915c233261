/** Callers count milliseconds, as `performance.now()` does. The format counts whole microseconds. */
export function microseconds(milliseconds: number): number {
  const micros = Math.round(milliseconds * 1000);
  if (!Number.isSafeInteger(micros)) throw new RangeError(`${milliseconds} is not a time in milliseconds`);
  return micros;
}

/** Multiplies a time, and cuts the result to whole microseconds. */
export function scale(micros: number, factor: number): number {
  return Math.trunc(micros * factor);
}

export function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}

export const MILLISECOND = 1000;
export const SECOND = 1_000_000;
/** In a microsecond. The reference keeps its slow averages in nanoseconds. */
export const NANOSECONDS = 1000;
