import type { BitReader } from "./bits.js";
import { Coverage } from "./coverage.js";
import { DELTA_ROWS, readDelta, readWhole } from "./delta.js";
import { readEntropy } from "./entropy/coder.js";
import type { Model } from "./entropy/parse.js";
import { PAST_STEPS } from "./entropy/program.js";
import { RangeDecoder } from "./entropy/range.js";
import { malformed } from "./errors.js";
import { History, WINDOW } from "./field/history.js";
import type { Header } from "./header.js";
import type { Schema } from "./schema.js";
import { Mark, Slots } from "./slots.js";

// The orders of the numbers in a change.
const GAP_ORDER = 3;
const ID_ORDER = 6;
const AGE_ORDER = 0;

/** The whole numbers of one entity. */
export interface Row {
  readonly id: bigint;
  readonly class: number;
  readonly numbers: Int32Array;
}

class Entry {
  slot = 0;
  class = 0;
  /** Only a change has these. The age is the ticks since the entity came into view or teleported. */
  id: bigint | undefined;
  age = 0;
}

/** Reads a packet's entities into scratch space, so that it is checked whole before any of it is applied. */
export class Decoder {
  readonly slots: Slots;
  readonly coverage = new Coverage();
  /** How many of the entries are in use. */
  count = 0;
  private readonly entries: Entry[] = [];
  /** A row for each entry. */
  private numbers = new Int32Array(0);
  /** The slots with a change, rising, and then -1. */
  private readonly changed: number[] = [];
  private readonly history = new History();
  private readonly ranges: RangeDecoder;

  constructor(
    readonly schema: Schema,
    private readonly reader: BitReader,
  ) {
    this.slots = new Slots(schema.stride);
    this.ranges = new RangeDecoder(reader);
  }

  /** Reads a payload whose bases have been found. */
  decode(header: Header, model: Model | undefined): void {
    const { reader, history, changed, schema } = this;
    const { tracks, marks } = this.slots;
    this.readChanges(header);
    if (model !== undefined) this.ranges.start();

    for (let slot = header.from, end = Math.min(header.to, tracks.length), change = 0; slot < end; slot++) {
      const track = tracks[slot];
      if (changed[change] === slot) {
        change++;
      } else if (track !== undefined && this.findHistory(slot, header.tick, model !== undefined)) {
        const classIndex = marks[slot * WINDOW + ((header.tick - history.ages[0]) & (WINDOW - 1))] >> Mark.ClassShift;
        const layout = schema.layouts[classIndex];
        const at = this.add(slot, classIndex, undefined, 0);
        history.ring = track.ring;
        if (model === undefined) readDelta(reader, layout, history, this.numbers, at);
        else readEntropy(this.ranges, model.programs[classIndex], layout, history, this.numbers, at);
      }
    }
    reader.checkEnd();
  }

  /**
   * Stores the decoded packet, whose tick has the given age. It returns the age of
   * the oldest tick that any of its entities had been waiting at, or 0.
   */
  commit(header: Header, age: number): number {
    const { slots, numbers } = this;
    slots.grow(header.to);
    const { marks, tracks, stride } = slots;
    const place = slots.place(age);
    slots.times[place] = header.time;
    let waited = 0;
    for (let i = 0; i < this.count; i++) {
      const entry = this.entries[i];
      const slot = entry.slot;
      if (entry.id !== undefined) {
        slots.assign(slot, entry.id);
        if (age + entry.age < WINDOW) marks[slot * WINDOW + slots.place(age + entry.age)] |= Mark.Starts;
      }
      const last = slots.held(slot, 0);
      if (last > age && last > waited && slots.has(slot, last, Mark.Present)) waited = last;

      const at = slot * WINDOW + place;
      marks[at] = (marks[at] & Mark.All) | Mark.Present | (entry.class << Mark.ClassShift);
      const ring = tracks[slot]?.ring;
      if (ring !== undefined) for (let n = 0; n < stride; n++) ring[place * stride + n] = numbers[i * stride + n];
    }
    for (let slot = header.from; slot < header.to; slot++) marks[slot * WINDOW + place] |= Mark.Held;
    return waited;
  }

  /** Returns the entities of the packet that was last committed, by rising id. */
  rows(): Row[] {
    const { stride, layouts } = this.schema;
    const rows = this.entries.slice(0, this.count).map((entry, i) => ({
      id: this.slots.tracks[entry.slot]?.id ?? 0n,
      class: entry.class,
      numbers: this.numbers.slice(i * stride, i * stride + layouts[entry.class].turns.length),
    }));
    return rows.sort((a, b) => Number(a.id - b.id));
  }

  private readChanges(header: Header): void {
    const r = this.reader;
    const { layouts, classBits } = this.schema;
    let changes = 0;
    for (let slot = header.from; header.hasChanges && r.bool(); slot++) {
      slot += r.bounded(GAP_ORDER, header.to - slot - 1);
      this.changed[changes++] = slot;
      if (!r.bool()) continue;
      const id = r.id(ID_ORDER);
      const classIndex = r.bits(classBits);
      if (classIndex >= layouts.length) throw malformed();
      const at = this.add(slot, classIndex, id, r.bounded(AGE_ORDER, WINDOW));
      readWhole(r, layouts[classIndex], this.numbers, at);
    }
    this.changed[changes] = -1;
  }

  /** Lists the rows that a slot's record reads, and says whether it has a record. */
  private findHistory(slot: number, tick: number, entropy: boolean): boolean {
    const { coverage, history } = this;
    const { marks, stride } = this.slots;
    coverage.seek(slot);
    const { covered, newest, oldest } = coverage;
    let count = 0;
    for (let age = newest; age <= oldest; age++) {
      const place = (tick - age) & (WINDOW - 1);
      const mark = marks[slot * WINDOW + place];
      if (covered[age] === 1 && mark & Mark.Present) {
        history.starts[count] = place * stride;
        history.ages[count++] = age;
        if (entropy ? age >= newest + PAST_STEPS : count === DELTA_ROWS) break;
      }
      if (count === 0 || mark & Mark.Starts) break;
    }
    history.count = count;
    return count > 0;
  }

  /** Appends an entry, and returns where its row starts. */
  private add(slot: number, classIndex: number, id: bigint | undefined, age: number): number {
    if (this.count === this.entries.length) this.grow();
    const entry = this.entries[this.count];
    entry.slot = slot;
    entry.class = classIndex;
    entry.id = id;
    entry.age = age;
    return this.count++ * this.schema.stride;
  }

  private grow(): void {
    while (this.entries.length <= 2 * this.count) this.entries.push(new Entry());
    const numbers = new Int32Array(this.entries.length * this.schema.stride);
    numbers.set(this.numbers);
    this.numbers = numbers;
  }
}
