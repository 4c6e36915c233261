import { WINDOW } from "../field/history.js";
import { Timeline } from "./timeline.js";
import { LINGERING, type Track } from "./track.js";

// What is noted of a slot at one tick.

/** A packet covered the slot. */
export const HELD = 1;
/** And it had its entity. */
export const PRESENT = 2;
/** The entity came into view or teleported, so nothing carries over from before. */
export const STARTS = 4;
/** It had its entity, and no search for events has reached the tick. */
export const UNREAD = 8;

/** The last ticks of every slot. */
export class Slots {
  readonly line = new Timeline();
  /** A slot has none until it has had an entity. */
  readonly tracks: (Track | undefined)[] = [];
  /** At `slot * WINDOW + place`. */
  private marks = new Uint8Array(0);
  /** The marks of a slot that is not in the list yet: the ticks at which a packet covered all. */
  private readonly unlisted = new Uint8Array(WINDOW);

  /** Returns the marks at an age that is within the window. */
  at(slot: number, age: number): number {
    return this.marks[slot * WINDOW + this.line.place(age)];
  }

  has(slot: number, age: number, mark: number): boolean {
    return age < WINDOW && (this.at(slot, age) & mark) !== 0;
  }

  mark(slot: number, age: number, marks: number): void {
    if (age < WINDOW) this.marks[slot * WINDOW + this.line.place(age)] |= marks;
  }

  /** Takes some marks off the ages from one up to another. */
  unmark(slot: number, marks: number, from: number, to: number): void {
    for (let age = from; age < to; age++) this.marks[slot * WINDOW + this.line.place(age)] &= ~marks;
  }

  /** Returns the least age from this one on that has a mark, or WINDOW. */
  newest(slot: number, mark: number, from: number): number {
    let age = from;
    while (age < WINDOW && !(this.at(slot, age) & mark)) age++;
    return age;
  }

  /** Returns the greatest age from one up to another that has a mark, or -1. */
  oldest(slot: number, mark: number, from: number, to: number): number {
    for (let age = to - 1; age >= from; age--) if (this.at(slot, age) & mark) return age;
    return -1;
  }

  /** Returns the place that a slot is drawn from, given the newest age in view at which it is held; -1 if it is empty. */
  shownPlace(slot: number, track: Track, heldAge: number): number {
    if (heldAge === WINDOW) return track.lingers ? LINGERING : -1;
    return this.at(slot, heldAge) & PRESENT ? this.line.place(heldAge) : -1;
  }

  /** Notes that a packet covered the slots from one up to another. */
  cover(from: number, to: number, age: number): void {
    if (to > this.tracks.length) this.grow(to);
    for (let slot = from; slot < to; slot++) this.mark(slot, age, HELD);
  }

  coverUnlisted(age: number): void {
    this.unlisted[this.line.place(age)] = HELD;
  }

  /** Makes a later tick the newest. It is some ticks ahead, or a window if further. */
  advance(tick: number, ticks: number): void {
    const { tracks, line } = this;
    const firstLeaving = WINDOW - ticks;
    for (let slot = 0; slot < tracks.length; slot++) {
      const track = tracks[slot];
      if (track !== undefined) this.keepLastRow(slot, track, firstLeaving);
      for (let age = firstLeaving; age < WINDOW; age++) this.marks[slot * WINDOW + line.place(age)] = 0;
    }
    for (let age = firstLeaving; age < WINDOW; age++) this.unlisted[line.place(age)] = 0;
    line.advance(tick, ticks);
  }

  private keepLastRow(slot: number, track: Track, firstLeaving: number): void {
    const age = this.newest(slot, HELD, firstLeaving);
    if (age === WINDOW) return;
    // No view is older than the window, so a row is of no use if the next one is at its very end.
    const followed = firstLeaving > 0 && this.has(slot, firstLeaving - 1, HELD);
    track.lingers = !followed && this.has(slot, age, PRESENT);
    if (track.lingers) track.linger(this.line.place(age), this.line.time(age));
  }

  private grow(slots: number): void {
    if (slots * WINDOW > this.marks.length) {
      const marks = new Uint8Array(Math.max(slots * WINDOW, 2 * this.marks.length));
      marks.set(this.marks);
      this.marks = marks;
    }
    while (this.tracks.length < slots) {
      this.marks.set(this.unlisted, this.tracks.length * WINDOW);
      this.tracks.push(undefined);
    }
  }
}
