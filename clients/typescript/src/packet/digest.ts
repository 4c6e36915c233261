// A digest sums up what a body decodes to. A short checksum lets one damaged packet in 65,536 through,
// and later packets build on it. The next digest shows that.
import type { Stamp } from "./header.js";

const GOLDEN = 0x9e3779b1;

function scramble(value: number): number {
  const product = Math.imul(value, GOLDEN);
  return product ^ (product >>> 15);
}

/** Returns what an entity's part starts from. Keep it, as arithmetic on a bigint makes garbage. */
export function hashId(id: bigint): number {
  return scramble(Number(BigInt.asIntN(32, id ^ (id >> 32n))));
}

/** Returns one entity's part of the sum. */
export function hashRow(idHash: number, numbers: Int32Array, from: number, to: number): number {
  let hash = idHash;
  for (let i = from; i < to; i++) hash = scramble((hash + numbers[i]) | 0);
  return hash;
}

/** Returns what the header carries. */
export function digestByte(sum: number, { tick, time }: Stamp): number {
  return scramble((scramble((sum + tick) | 0) + (time | 0)) | 0) >>> 24;
}
