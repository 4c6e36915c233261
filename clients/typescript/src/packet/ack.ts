import { BitWriter, numberLength } from "../bits.js";
import type { Arrivals } from "../connection/arrivals.js";
import { PACKET_WINDOW, type Recent } from "../connection/recent.js";
import { MILLISECOND } from "../time.js";
import { MAX_ACK } from "./limits.js";

/** How many of the models that a receiver was given an ack can name. */
const MAX_SHIPPED = 8;
const HELD_ORDER = 4;
const LONGEST_HELD = 255;
/** An ack names at least so many packets that arrived, so that the loss of several acks costs nothing. */
const LEAST_NAMED = 12;
/** In packets. The acks of the last ones before an outage are likely lost with it, so those are named again. */
const OUTAGE = 16;
const NAMED_BEFORE_OUTAGE = 256;
/** Of the lengths of runs in a set, and out of it. */
const RUN_ORDERS = [2, 0];

/** The models that a receiver holds. */
export interface HeldModels {
  readonly shipped: readonly { readonly hash: number }[];
  readonly downloaded: readonly unknown[];
}

const w = new BitWriter();

/** Writes an ack, which names the models if they are given, and returns its length. */
export function writeAck(into: Uint8Array, now: number, arrivals: Arrivals, models: HeldModels | undefined): number {
  const held = Math.round(Math.max(now - arrivals.newestAt, 0) / MILLISECOND);
  w.start(into);
  w.bits(arrivals.recent.newest, 16);
  w.number(Math.min(held, LONGEST_HELD), HELD_ORDER);
  w.bool(models !== undefined);
  if (models !== undefined) {
    const named = models.shipped.slice(-MAX_SHIPPED);
    w.bool(models.downloaded.length > 0);
    w.number(named.length, 0);
    for (const { hash } of named) w.bits(hash, 32);
  }
  writeRuns(arrivals.recent, arrivals.oldestToAck, LEAST_NAMED, 8 * MAX_ACK);
  return Math.ceil(w.length / 8);
}

/** Describes as much of a set as fits in some bytes. */
export function packRuns(into: Uint8Array, set: Recent): void {
  w.start(into.fill(0));
  writeRuns(set, set.newest - PACKET_WINDOW + 1, 0, 8 * into.length);
}

/**
 * Describes a set from its newest backwards: so many that are in it, then so many that are not, and so on.
 * It goes back to the oldest of interest, and further until it has named `least`, but stays within some bits.
 */
function writeRuns(set: Recent, oldest: number, least: number, mostBits: number): void {
  for (let i = 0, from = set.newest; from >= oldest || least > 0; i++) {
    const order = RUN_ORDERS[i % 2];
    let whole = set.run(from);
    if (i % 2 === 0) {
      whole = Math.min(whole, Math.max(from - oldest + 1, least));
      least -= whole;
    } else if (whole >= OUTAGE) {
      least = Math.max(least, NAMED_BEFORE_OUTAGE);
    }
    // A run that does not fit is halved until it does, and is the last.
    let length = whole;
    while (length > 0 && w.length + numberLength(length - 1, order) > mostBits) length >>= 1;
    if (length > 0) w.number(length - 1, order);
    if (length === 0 || length < whole) return;
    from -= length;
  }
}
