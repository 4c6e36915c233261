import { MILLISECOND } from "../time.js";
import { PACKET_WINDOW, Recent } from "./recent.js";

/** Loss is averaged over about this long, and over at least so many packets. */
const LOSS_MEMORY = 2500 * MILLISECOND;
const LOSS_MEMORY_PACKETS = 8;

/** The packets that have arrived, and what the next ack has to say of them. */
export class Arrivals {
  readonly recent: Recent;
  /** Something arrived since the last ack. */
  owed = false;
  newestAt = 0;
  private oldestSinceAck = 0;
  /** The newest packet at the last ack, and at the one before. */
  private acked: number;
  private ackedBefore: number;
  /** Counts of packets, which fade. */
  private expected = 0;
  private arrived = 0;

  constructor(beforeFirst: number) {
    this.recent = new Recent(beforeFirst);
    this.acked = this.ackedBefore = beforeFirst;
  }

  /** The share of recent packets that have not arrived. */
  get loss(): number {
    return Math.max(this.expected - this.arrived, 0) / Math.max(this.expected, 1);
  }

  /** The oldest packet that the next ack or the last one is for, so that one lost ack costs nothing. */
  get oldestToAck(): number {
    return Math.min(this.ackedBefore, this.oldestSinceAck);
  }

  add(seq: number, now: number): void {
    if (seq > this.recent.newest) {
      this.expect(seq - this.recent.newest, Math.max(now - this.newestAt, 0));
      this.newestAt = now;
    }
    if (!this.recent.has(seq)) this.arrived++;
    this.recent.add(seq);
    if (!this.owed || seq < this.oldestSinceAck) this.oldestSinceAck = seq;
    this.owed = true;
  }

  noteAck(): void {
    this.owed = false;
    this.ackedBefore = this.acked;
    this.acked = this.recent.newest;
  }

  private expect(packets: number, elapsed: number): void {
    const keep = Math.max(LOSS_MEMORY / (LOSS_MEMORY + elapsed), 1 - packets / LOSS_MEMORY_PACKETS);
    this.expected = this.expected * keep + Math.min(packets, PACKET_WINDOW);
    this.arrived *= keep;
  }
}
