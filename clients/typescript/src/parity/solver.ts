import { HORIZON, inverse, MAX_PARTS, MAX_SPAN, PARTS, SPANS, times, weight } from "./code.js";

/** What a receiver has. */
export interface Packets {
  /** Says whether a packet's body has arrived or been rebuilt. */
  has(seq: number): boolean;
  /** Returns the code of a packet's parity, or 0 if that has not arrived. */
  code(seq: number): number;
}

/** An equation is the weight of each unknown, and then how much of each parity it is made of. */
const UNKNOWNS = (MAX_SPAN + HORIZON) * MAX_PARTS;
const EQUATION = UNKNOWNS + HORIZON;

// All receivers share this scratch space, as a solution is used before the next is sought.
const rows = Array.from({ length: HORIZON }, () => new Uint8Array(EQUATION));
/** The packets whose parts are the unknowns. The lost one is first. */
const missing = new Float64Array(MAX_SPAN + HORIZON);
let missingCount = 0;

/** Returns the parts in which a lost packet can be rebuilt, or 0 if it cannot. `factor` then says how. */
export function solve(packets: Packets, lost: number): number {
  for (let parts = 2; parts <= MAX_PARTS; parts++) {
    const count = writeEquations(packets, lost, parts);
    if (count < parts) continue;
    const width = missingCount * parts;
    eliminate(count, width);
    if (isSolved(parts, width)) return parts;
  }
  return 0;
}

/** Returns how much of the i-th parity after the lost packet goes into one part, once the known bodies are taken out. */
export function factor(part: number, i: number): number {
  return times(inverse(rows[part][part]), rows[part][UNKNOWNS + i]);
}

/** Writes one for each parity with this many parts, and returns their count. */
function writeEquations(packets: Packets, lost: number, parts: number): number {
  missing[0] = lost;
  missingCount = 1;
  let count = 0;
  for (let i = 0; i < HORIZON; i++) {
    const carrier = lost + 1 + i;
    const code = packets.code(carrier);
    if (PARTS[code] !== parts) continue;
    const row = rows[count++].fill(0);
    row[UNKNOWNS + i] = 1;
    for (let back = 1; back <= SPANS[code]; back++) {
      if (packets.has(carrier - back)) continue;
      const first = placeAmongMissing(carrier - back) * parts;
      for (let part = 0; part < parts; part++) row[first + part] = weight(back, part);
    }
  }
  return count;
}

function placeAmongMissing(seq: number): number {
  for (let i = 0; i < missingCount; i++) if (missing[i] === seq) return i;
  missing[missingCount] = seq;
  return missingCount++;
}

/** Brings the rows to reduced echelon form, except that a leading weight need not be 1. */
function eliminate(count: number, width: number): void {
  for (let column = 0, done = 0; column < width && done < count; column++) {
    let found = done;
    while (found < count && rows[found][column] === 0) found++;
    if (found === count) continue;
    const pivot = rows[found];
    rows[found] = rows[done];
    rows[done] = pivot;
    for (let i = 0; i < count; i++) {
      const row = rows[i];
      if (i === done || row[column] === 0) continue;
      const scale = times(row[column], inverse(pivot[column]));
      for (let at = 0; at < EQUATION; at++) row[at] ^= times(scale, pivot[at]);
    }
    done++;
  }
}

/** Says whether each of the first rows has its own part as its only unknown. */
function isSolved(parts: number, width: number): boolean {
  for (let part = 0; part < parts; part++) {
    for (let column = 0; column < width; column++) if ((rows[part][column] !== 0) !== (column === part)) return false;
  }
  return true;
}
