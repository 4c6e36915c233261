import type { History } from "../field/history.js";
import { difference } from "../field/turn.js";
import { PAST_STEPS } from "./program.js";

/** The size of a 32-bit number, which wraps as the reference's does. */
export function abs(value: number): number {
  const sign = value >> 31;
  return ((value ^ sign) - sign) | 0;
}

/** Counts the rows before the base that equal it, up to the first that does not. */
export function quietRows({ ring, starts, count }: History, width: number): number {
  for (let row = 1; row < count; row++) {
    for (let i = 0; i < width; i++) if (ring[starts[row] + i] !== ring[starts[0] + i]) return row - 1;
  }
  return count - 1;
}

/** Writes at least the wanted values of one number's past to the registers from `out` on. */
export function loadPast(
  r: Int32Array,
  out: number,
  wanted: number,
  history: History,
  number: number,
  sign: number,
  turn: number,
): void {
  const { ring, starts, ages, count } = history;
  const lag = ages[0];
  const scale = Math.imul(sign, lag);
  const steps = Math.min(wanted - 1, PAST_STEPS);
  let newer = ring[starts[0] + number];
  r[out] = Math.imul(sign, newer);

  // A hole's ticks share the change across it, and ticks before the oldest row repeat the last step.
  for (let i = 0, row = 0, step = 0; i < steps; i++) {
    if (row + 1 < count && ages[row] === lag + i) {
      const older = ring[starts[++row] + number];
      const gap = ages[row] - lag - i;
      step = Math.imul(difference(newer, older, turn), scale);
      if (gap > 1) step = (step / gap) | 0;
      newer = older;
    }
    r[out + 1 + i] = step;
  }
  if (wanted <= 1 + PAST_STEPS) return;

  const bend = r[out + 1] - r[out + 2];
  r[out + 7] = bend;
  r[out + 8] = abs(r[out + 1]);
  r[out + 9] = abs(bend | 0);
  let roughness = 0;
  for (let i = out + 2; i < out + PAST_STEPS; i++) roughness = (roughness + abs((r[i] - r[i + 1]) | 0)) | 0;
  r[out + 10] = roughness;
}
