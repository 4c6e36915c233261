// A turn is the steps in which an angle goes once round, or 0 for a number that is not an angle.

/** Returns a - b, the short way round. */
export function difference(a: number, b: number, turn: number): number {
  const d = (a - b) | 0;
  if (turn === 0) return d;
  const half = turn >> 1;
  const shifted = (d + half) | 0;
  return shifted >= 0 && shifted < turn ? d : reduce(shifted, turn) - half;
}

/** Returns the number after a change. An unknown angle, which is the turn itself, lasts until the first. */
export function changed(from: number, change: number, turn: number): number {
  const to = (from + change) | 0;
  return turn === 0 || (to >= 0 && to < turn) || change === 0 ? to : reduce(to, turn);
}

function reduce(value: number, turn: number): number {
  const rest = (value % turn) | 0;
  return rest + ((rest >> 31) & turn);
}
