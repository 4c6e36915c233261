import { BitReader } from "./bits.js";
import { crc32 } from "./crc32.js";
import { malformed } from "./errors.js";
import { type EntityClass, type Field, KINDS, Layout, MAX_CLASSES } from "./field/layout.js";
import { MILLISECOND } from "./time.js";

/** What a sender's snapshots carry. Times are microseconds. */
export interface Schema {
  readonly hash: number;
  readonly period: number;
  /** How long a receiver that hears nothing goes on drawing. */
  readonly timeout: number;
  /** How far past its newest snapshot an entity is carried on. */
  readonly extrapolation: number;
  readonly classes: readonly EntityClass[];
  readonly layouts: readonly Layout[];
  /** The widest class's numbers. */
  readonly stride: number;
  readonly classBits: number;
}

export function parseSchema(bytes: Uint8Array): Schema {
  const r = new BitReader(bytes.length);
  r.load(bytes);
  const period = Number(r.wide(40));
  const timeout = Number(r.wide(40));
  const planar = r.bool();
  const classes = Array.from({ length: r.bits(7) }, () => ({
    name: readName(r),
    fields: Array.from({ length: r.bits(8) }, () => readField(r)),
  }));
  r.checkEnd();
  if (period === 0 || timeout === 0 || classes.length === 0 || classes.length > MAX_CLASSES) throw malformed("schema");

  const layouts = classes.map(({ fields }) => new Layout(fields, planar));
  return {
    hash: crc32(bytes),
    period,
    timeout,
    extrapolation: Math.max(period, 100 * MILLISECOND),
    classes,
    layouts,
    stride: Math.max(...layouts.map(({ turns }) => turns.length)),
    classBits: 32 - Math.clz32(layouts.length - 1),
  };
}

function readName(r: BitReader): string {
  return new TextDecoder().decode(Uint8Array.from({ length: r.bits(8) }, () => r.bits(8)));
}

function readField(r: BitReader): Field {
  const name = readName(r);
  const code = r.bits(8);
  if (code < 1 || code > KINDS.length) throw malformed("schema");
  const [step] = new Float64Array(BigUint64Array.of(r.wide(64)).buffer);
  return { name, kind: KINDS[code - 1], step };
}
