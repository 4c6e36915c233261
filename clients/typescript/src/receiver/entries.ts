import type { Change } from "../packet/change.js";
import { digestByte, hashRow } from "../packet/digest.js";
import type { Stamp } from "../packet/header.js";
import type { Schema } from "../packet/schema.js";

/** An entity of a body. */
export class Entry {
  slot = 0;
  id = 0n;
  idHash = 0;
  class = 0;
  owned = false;
  /** The model codes its record. */
  modelled = false;
  /** Set if it comes whole, or builds on an old row. */
  change: Change | undefined = undefined;
  /** Where its row starts among the numbers. */
  row = 0;
}

/** The whole numbers of one entity. */
export interface Row {
  readonly id: bigint;
  readonly class: number;
  readonly numbers: Int32Array;
}

/** The entities of a body. They are kept apart until all of it has been checked. */
export class Entries {
  count = 0;
  readonly list: Entry[] = [];
  numbers: Int32Array = new Int32Array(0);

  constructor(private readonly schema: Schema) {}

  add(slot: number, classIndex: number, owned: boolean, change: Change | undefined): Entry {
    if (this.count === this.list.length) this.grow();
    const entry = this.list[this.count++];
    entry.slot = slot;
    entry.class = classIndex;
    entry.owned = owned;
    entry.modelled = false;
    entry.change = change;
    return entry;
  }

  digest(stamp: Stamp): number {
    let sum = 0;
    for (let i = 0; i < this.count; i++) {
      const entry = this.list[i];
      sum = (sum + hashRow(entry.idHash, this.numbers, entry.row, this.end(entry))) | 0;
    }
    return digestByte(sum, stamp);
  }

  /** Returns copies, by rising id. */
  rows(): Row[] {
    return this.list
      .slice(0, this.count)
      .map((entry) => ({ id: entry.id, class: entry.class, numbers: this.numbers.slice(entry.row, this.end(entry)) }))
      .sort((a, b) => Number(a.id - b.id));
  }

  private end(entry: Entry): number {
    return entry.row + this.schema.layouts[entry.class].sentWidth(entry.owned);
  }

  private grow(): void {
    const entry = new Entry();
    entry.row = this.list.length * this.schema.stride;
    this.list.push(entry);
    const end = entry.row + this.schema.stride;
    if (end <= this.numbers.length) return;
    const numbers = new Int32Array(2 * end);
    numbers.set(this.numbers);
    this.numbers = numbers;
  }
}
