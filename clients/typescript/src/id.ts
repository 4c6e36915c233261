/** An entity's id, of 64 bits without a sign. A number serves up to 2^53. */
export type Id = bigint | number;

export function asBigInt(id: Id): bigint {
  const valid = typeof id === "bigint" ? id >= 0n && id <= 0xffff_ffff_ffff_ffffn : Number.isSafeInteger(id) && id >= 0;
  if (!valid) throw new RangeError(`the ${typeof id} ${id} is not an id: a whole number from 0 that fits 64 bits`);
  return BigInt(id);
}
