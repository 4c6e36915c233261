// A slot is the small number that stands for an entity on one connection.
// A packet covers some slots: it says of each whether it has an entity, and that entity's numbers.
import type { BitReader } from "../bits.js";
import { malformed } from "../errors.js";

export const MAX_SLOTS = (1 << 19) - 1;

// The orders of an outline's numbers.
const COUNT_ORDER = 1;
const SKIP_ORDER = 1;
const TAKE_ORDER = 0;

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
