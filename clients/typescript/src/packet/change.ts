import { type BitReader, unzigzag } from "../bits.js";
import { malformed } from "../errors.js";
import { WINDOW } from "../field/history.js";
import { MAX_SLOTS } from "./payload.js";
import type { Schema } from "./schema.js";

const MAX_BASE_AGE = 1 << 20;
/** It is zigzagged. */
const MAX_ID_STEP = 1 << 20;

// The orders of a change's numbers.
const FIRST_GAP_ORDER = 5;
const GAP_ORDER = 4;
const ID_ORDER = 6;
const ID_STEP_ORDER = 1;
const START_AGE_ORDER = 0;
const ORIGIN_ORDER = 6;
const BASE_AGE_ORDER = 5;

/** An entity's numbers follow with no base, or the slot is empty, or its record builds on one old row. */
const CHANGE_KINDS = ["whole", "removal", "old base"] as const;

/** Says why a slot is not simply coded against the header's bases. */
export class Change {
  slot = 0;
  kind: (typeof CHANGE_KINDS)[number] = "whole";
  /** In ticks: of an old base, or since a whole entity came into view or teleported. */
  age = 0;
  // Of a whole entity:
  id = 0n;
  class = 0;
  /** Its row has the fields for the owner only. */
  owned = false;
  /** The slot against whose history its first field, a vector, is coded; -1 for none. */
  origin = -1;

  /** Reads a change whose slot is at least `next`. `lastId` is that of the last whole entity. */
  read(r: BitReader, schema: Schema, next: number, lastId: bigint): void {
    this.slot = next + r.bounded(next === 0 ? FIRST_GAP_ORDER : GAP_ORDER, MAX_SLOTS);
    this.kind = CHANGE_KINDS[r.choice(CHANGE_KINDS.length - 1)];
    if (this.kind === "whole") this.readWhole(r, schema, lastId);
    else if (this.kind === "old base") this.age = r.bounded(BASE_AGE_ORDER, MAX_BASE_AGE);
    if (this.slot >= MAX_SLOTS) throw malformed();
    r.checkEnd();
  }

  private readWhole(r: BitReader, schema: Schema, lastId: bigint): void {
    this.id = readId(r, lastId);
    this.class = r.bits(schema.classBits);
    if (this.class >= schema.layouts.length) throw malformed();
    const { spans, ownerSpans } = schema.layouts[this.class];
    this.owned = ownerSpans.length > 0 && r.bool();
    this.age = r.bounded(START_AGE_ORDER, WINDOW);
    this.origin = r.bool() ? r.bounded(ORIGIN_ORDER, MAX_SLOTS) : -1;
    if (this.origin >= 0 && spans[0].kind !== "vector") throw malformed();
  }
}

function readId(r: BitReader, lastId: bigint): bigint {
  const isStep = r.bool();
  if (!isStep) return r.id(ID_ORDER);
  const step = unzigzag(r.bounded(ID_STEP_ORDER, MAX_ID_STEP));
  return BigInt.asUintN(64, lastId + BigInt(1 + step));
}
