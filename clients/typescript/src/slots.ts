import { WINDOW } from "./field/history.js";
import type { View } from "./view.js";

/** What is noted of a slot at one tick. The entity's class lies above these bits. */
export const enum Mark {
  /** A packet covered the slot. */
  Held = 1,
  Present = 2,
  /** The entity came into view or teleported, so nothing carries over from before. */
  Starts = 4,
  All = 7,
  ClassShift = 3,
}

/** The entity of a slot. */
export class Track {
  id = 0n;
  /** A tight budget may leave a slot unsent for a window. It is then drawn as it was at its last tick. */
  lingers = false;
  lastPlace = 0;

  /** The row of tick t starts at `(t % WINDOW) * stride`. */
  constructor(readonly ring: Int32Array<ArrayBuffer>) {}
}

/** The last ticks of every slot. An age counts ticks back from the newest. */
export class Slots {
  tick = 0;
  /** Each tick's time on the sender's clock, at `tick % WINDOW`; NaN if none of its packets has arrived. */
  readonly times = new Float64Array(WINDOW).fill(NaN);
  /** At `slot * WINDOW + tick % WINDOW`. */
  marks = new Uint16Array(0);
  readonly tracks: (Track | undefined)[] = [];
  readonly byId = new Map<bigint, number>();

  constructor(readonly stride: number) {}

  /** Returns a tick's place in a ring. */
  place(age: number): number {
    return (this.tick - age) & (WINDOW - 1);
  }

  time(age: number): number {
    return this.times[this.place(age)];
  }

  /** Returns the age of the newest tick at or before a view, or WINDOW. */
  reached(view: View): number {
    let age = 0;
    while (age < WINDOW && !(this.times[this.place(age)] <= view.micros)) age++;
    return age;
  }

  has(slot: number, age: number, mark: Mark): boolean {
    return age < WINDOW && (this.marks[slot * WINDOW + this.place(age)] & mark) !== 0;
  }

  /** Returns the least age from this one on at which a packet covered a slot, or WINDOW. */
  held(slot: number, age: number): number {
    while (age < WINDOW && !this.has(slot, age, Mark.Held)) age++;
    return age;
  }

  /** Makes a later tick the newest. */
  advance(tick: number, ticks: number): void {
    const { marks, tracks } = this;
    for (let age = WINDOW - 1; age >= WINDOW - ticks; age--) {
      const place = this.place(age);
      this.times[place] = NaN;
      for (let slot = 0; slot < tracks.length; slot++) {
        const mark = marks[slot * WINDOW + place];
        const track = tracks[slot];
        if (mark & Mark.Held && track !== undefined) {
          track.lingers = (mark & Mark.Present) !== 0;
          track.lastPlace = place;
        }
        marks[slot * WINDOW + place] = mark & ~Mark.All;
      }
    }
    this.tick = tick;
  }

  grow(slots: number): void {
    while (this.tracks.length < slots) this.tracks.push(undefined);
    if (slots * WINDOW <= this.marks.length) return;
    const marks = new Uint16Array(Math.max(slots * WINDOW, 2 * this.marks.length));
    marks.set(this.marks);
    this.marks = marks;
  }

  /** Gives a slot to an id. A sender lets a window pass before either changes hands. */
  assign(slot: number, id: bigint): void {
    const other = this.byId.get(id);
    if (other === slot) return;
    if (other !== undefined) this.forget(other);
    const track = (this.tracks[slot] ??= new Track(new Int32Array(WINDOW * this.stride)));
    if (this.byId.get(track.id) === slot) this.byId.delete(track.id);
    this.forget(slot);
    track.id = id;
    this.byId.set(id, slot);
  }

  private forget(slot: number): void {
    for (let i = slot * WINDOW; i < (slot + 1) * WINDOW; i++) this.marks[i] &= ~(Mark.Present | Mark.Starts);
    const track = this.tracks[slot];
    if (track !== undefined) track.lingers = false;
  }
}
