// A slot is the small number that stands for an entity on one connection.
// A packet covers some slots: it says of each whether it has an entity, and that entity's numbers.
import type { BitReader } from "../bits.js";
import { malformed } from "../errors.js";
import { WINDOW } from "../field/history.js";
import type { Schema } from "./schema.js";

const MAX_SLOTS = (1 << 19) - 1;
const MAX_BASE_AGE = 1 << 20;

// The orders of the payload's numbers.
const COUNT_ORDER = 1;
const SKIP_ORDER = 1;
const TAKE_ORDER = 0;
const GAP_ORDER = 3;
const ID_ORDER = 6;
const START_AGE_ORDER = 0;
const BASE_AGE_ORDER = 5;

/** Follows the header, and says how the payload is laid out. */
export class Outline {
  /** The packet covers every slot. */
  all = false;
  /** Or else it covers these runs of slots, each from one up to another. */
  runs = 0;
  readonly from: number[] = [];
  readonly to: number[] = [];
  hasChanges = false;
  /** The header's model codes the records of the classes that it has. */
  modelled = false;

  read(r: BitReader, hasModel: boolean): void {
    const usual = r.bool();
    this.all = usual || r.bool();
    this.hasChanges = !usual && r.bool();
    this.modelled = hasModel && (usual || r.bool());
    this.runs = this.all ? 0 : r.bounded(COUNT_ORDER, MAX_SLOTS);
    for (let i = 0, next = 0; i < this.runs; i++) {
      this.from[i] = next + r.bounded(SKIP_ORDER, MAX_SLOTS);
      this.to[i] = this.from[i] + 1 + r.bounded(TAKE_ORDER, MAX_SLOTS);
      if (this.to[i] > MAX_SLOTS) throw malformed();
      next = this.to[i] + 1;
    }
  }

  /** Gives a packet that covers every slot the run that says so. */
  coverAll(slots: number): void {
    this.runs = 1;
    this.from[0] = 0;
    this.to[0] = slots;
  }
}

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

  /** Reads a change whose slot is at least `next`. */
  read(r: BitReader, schema: Schema, next: number): void {
    this.slot = next + r.bounded(GAP_ORDER, MAX_SLOTS);
    this.kind = CHANGE_KINDS[r.choice(CHANGE_KINDS.length - 1)];
    if (this.kind === "whole") {
      this.id = r.id(ID_ORDER);
      this.class = r.bits(schema.classBits);
      if (this.class >= schema.layouts.length) throw malformed();
      this.owned = schema.layouts[this.class].ownerSpans.length > 0 && r.bool();
      this.age = r.bounded(START_AGE_ORDER, WINDOW);
    } else if (this.kind === "old base") {
      this.age = r.bounded(BASE_AGE_ORDER, MAX_BASE_AGE);
    }
    if (this.slot >= MAX_SLOTS) throw malformed();
    r.checkEnd();
  }
}
