/** The ticks that a receiver keeps. */
export const WINDOW = 64;
/** The oldest tick that a header may list. The rest of the window lets a packet come late. */
export const MAX_AGE = 48;

/** The rows that one record is read against, newest first. */
export class History {
  ring: Int32Array = new Int32Array(0);
  count = 0;
  /** Where each row starts in the ring, and its ticks before the record. */
  readonly starts = new Int32Array(MAX_AGE);
  readonly ages = new Int32Array(MAX_AGE);

  start(ring: Int32Array): void {
    this.ring = ring;
    this.count = 0;
  }

  add(start: number, age: number): void {
    this.starts[this.count] = start;
    this.ages[this.count] = age;
    this.count++;
  }
}
