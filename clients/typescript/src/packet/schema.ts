import { bitLength, BitReader } from "../bits.js";
import { malformed } from "../errors.js";
import { type Convention, CONVENTIONS } from "../field/axes.js";
import { type EntityClass, type Field, KINDS, Layout, MAX_CLASSES } from "../field/layout.js";
import { MILLISECOND, NANOSECONDS, SECOND } from "../time.js";

const LONGEST_PERIOD = 2 * 3600 * SECOND;

/** What a sender's snapshots carry. Times are microseconds. */
export interface Schema {
  /** The usual time between snapshots, exactly and rounded. */
  readonly periodNanos: number;
  readonly period: number;
  /** How long a receiver that hears nothing goes on drawing. */
  readonly timeout: number;
  /** How far past its newest snapshot a position is carried on. */
  readonly extrapolation: number;
  /** How many packets a header lists as bases, unless it says otherwise. */
  readonly depth: number;
  /** The engine's axes, if they are not the format's. */
  readonly convention: Convention | undefined;
  readonly classes: readonly EntityClass[];
  readonly layouts: readonly Layout[];
  /** The widest class's numbers, the owner's included. */
  readonly stride: number;
  readonly classBits: number;
}

/** Returns how long some periods are, in whole microseconds. */
export function duration(schema: { readonly periodNanos: number }, periods: number): number {
  return Math.round((periods * schema.periodNanos) / NANOSECONDS);
}

export function parseSchema(file: Uint8Array): Schema {
  const r = new BitReader().load(file);
  const periodNanos = r.wide(56);
  const timeout = r.wide(40);
  const depth = r.bits(4);
  const axes = r.bits(4);
  const planar = r.bool();
  const classes = Array.from({ length: r.bits(7) }, () => ({
    name: readName(r),
    fields: Array.from({ length: r.bits(8) }, () => readField(r)),
  }));
  r.checkEnd();
  const hasTimes = periodNanos >= NANOSECONDS && periodNanos <= LONGEST_PERIOD * NANOSECONDS && timeout > 0;
  const hasClasses = classes.length > 0 && classes.length <= MAX_CLASSES;
  if (!hasTimes || !hasClasses || depth === 0 || axes >= CONVENTIONS.length) throw malformed("schema");

  const layouts = classes.map(({ fields }) => new Layout(fields, planar));
  const period = duration({ periodNanos }, 1);
  return {
    periodNanos,
    period,
    timeout,
    extrapolation: Math.max(period, 100 * MILLISECOND),
    depth,
    convention: CONVENTIONS[axes],
    classes,
    layouts,
    stride: Math.max(...layouts.map((layout) => layout.sentWidth(true))),
    classBits: bitLength(layouts.length - 1),
  };
}

function readName(r: BitReader): string {
  return new TextDecoder().decode(Uint8Array.from({ length: r.bits(8) }, () => r.bits(8)));
}

function readField(r: BitReader): Field {
  const name = readName(r);
  const code = r.bits(7);
  const ownerOnly = r.bool();
  if (code < 1 || code > KINDS.length) throw malformed("schema");
  const kind = KINDS[code - 1];
  const step = kind === "discrete" ? 0 : new Float64Array(BigUint64Array.of(r.big(64)).buffer)[0];
  return { name, kind, step, ...(ownerOnly && { ownerOnly }) };
}
