import { WINDOW } from "../field/history.js";
import { MAX_REACH, type Stamp } from "../packet/header.js";

const LEAST_LENGTH = 128;

/** A packet that was decoded. */
export class Logged implements Stamp {
  decoded = false;
  seq = 0;
  /** It covered every slot. */
  all = false;
  tick = 0;
  time = 0;
  model = 0;
  lastId = 0n;
  /** The last packet that named it as a base. */
  listedBy = 0;
}

/** Remembers the packets that were decoded within the window. */
export class PacketLog {
  /** By seq. Its length is a power of two. */
  private ring = emptyRing(LEAST_LENGTH);

  find(seq: number): Logged | undefined {
    const packet = this.place(seq);
    return packet.decoded && packet.seq === seq ? packet : undefined;
  }

  /** Says whether a packet, given by its low 32 bits, is a base of another. */
  isListed(lowSeq: number, by: number): boolean {
    const packet = this.place(lowSeq);
    return (packet.seq | 0) === lowSeq && packet.listedBy === by;
  }

  add(seq: number, stamp: Stamp, all: boolean, newestTick: number): void {
    while (this.ring.length < 2 * MAX_REACH && isInWindow(this.place(seq), newestTick)) this.grow();
    const packet = this.place(seq);
    packet.decoded = true;
    packet.seq = seq;
    packet.all = all;
    packet.tick = stamp.tick;
    packet.time = stamp.time;
    packet.model = stamp.model;
    packet.lastId = stamp.lastId;
    packet.listedBy = 0;
  }

  private place(seq: number): Logged {
    return this.ring[seq & (this.ring.length - 1)];
  }

  private grow(): void {
    const ring = emptyRing(2 * this.ring.length);
    for (const packet of this.ring) if (packet.decoded) ring[packet.seq & (ring.length - 1)] = packet;
    this.ring = ring;
  }
}

function emptyRing(length: number): Logged[] {
  return Array.from({ length }, () => new Logged());
}

function isInWindow(packet: Logged, newestTick: number): boolean {
  return packet.decoded && (newestTick - packet.tick) >>> 0 < WINDOW;
}
