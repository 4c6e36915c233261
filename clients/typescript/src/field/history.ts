/** The ticks that a receiver keeps. */
export const WINDOW = 64;
/** The oldest tick that a packet builds on. */
export const MAX_AGE = 48;

/** The acknowledged rows that one record is read against, newest first. */
export class History {
  ring = new Int32Array(0);
  count = 0;
  /** Where each row starts in the ring, and its ticks before the record. */
  readonly starts = new Int32Array(MAX_AGE);
  readonly ages = new Int32Array(MAX_AGE);
}
