import { WINDOW } from "../field/history.js";

/** The times of the last ticks. An age counts ticks back from the newest. Ticks in a pause share one time. */
export class Timeline {
  /** The newest. It wraps at 32 bits. */
  tick = 0;
  /** By place; NaN for a tick of which nothing has been decoded. */
  private readonly times = new Float64Array(WINDOW).fill(NaN);

  /** Returns a tick's place in a ring. */
  place(age: number): number {
    return (this.tick - age) & (WINDOW - 1);
  }

  time(age: number): number {
    return this.times[this.place(age)];
  }

  set(age: number, time: number): void {
    this.times[this.place(age)] = time;
  }

  /** Makes a later tick the newest. It is some ticks ahead, or a window if further. */
  advance(tick: number, ticks: number): void {
    this.tick = tick;
    for (let age = 0; age < ticks; age++) this.set(age, NaN);
  }

  /** Returns the age of the newest tick at or before a view, or WINDOW. */
  reached(view: { readonly micros: number }): number {
    let age = 0;
    while (age < WINDOW && !(this.time(age) <= view.micros)) age++;
    return age;
  }

  /** Counts the known ticks that are newer than an age. */
  countNewer(age: number): number {
    let count = 0;
    for (let newer = 0; newer < age; newer++) if (this.knows(newer)) count++;
    return count;
  }

  /** Says whether the two newest known ticks have the same time. */
  isPaused(): boolean {
    const before = this.newestKnown(1);
    return before < WINDOW && this.time(before) === this.time(0);
  }

  /** Returns how far a tick is ahead of the newest, up to a window. */
  ahead(tick: number): number {
    return this.knows(0) ? Math.min((tick - this.tick) | 0, WINDOW) : WINDOW;
  }

  /** Says whether a time keeps the timeline in order, for a tick that is some way ahead, or else within the window. */
  fits(ahead: number, time: number): boolean {
    if (ahead > 0) return !this.knows(0) || this.time(0) <= time;
    const older = this.newestKnown(Math.abs(ahead));
    let newer = Math.abs(ahead);
    while (newer > 0 && !this.knows(newer)) newer--;
    return (older === WINDOW || this.time(older) <= time) && time <= this.time(newer);
  }

  private knows(age: number): boolean {
    return !Number.isNaN(this.time(age));
  }

  private newestKnown(age: number): number {
    while (age < WINDOW && !this.knows(age)) age++;
    return age;
  }
}
