import { MAX_ACK, Receiver, type ViewEvent } from "../src/index.js";
import type { Peer } from "../src/sender/index.js";
import { seeded } from "./rig.js";

/** A receiver whose packets and acks arrive at once, or never. */
export class Client {
  private readonly random = seeded(9);

  constructor(
    readonly peer: Peer,
    public loss = 0,
    readonly receiver = new Receiver(),
  ) {}

  /** Returns the bytes that were sent. */
  exchange(now: number, budget?: number): number {
    const packets = this.peer.packets(budget);
    for (const packet of packets) if (this.random() >= this.loss) this.receiver.apply(now, packet);
    const ack = new Uint8Array(MAX_ACK);
    const length = this.receiver.writeAck(now, ack);
    if (length > 0 && this.random() >= this.loss) this.peer.ack(now, ack.subarray(0, length));
    return Buffer.concat(packets).length;
  }

  ids(now: number): bigint[] {
    const ids: bigint[] = [];
    this.receiver.each(this.receiver.view(now), ({ id }) => ids.push(id));
    return ids.sort((a, b) => Number(a - b));
  }

  events(now: number): readonly ViewEvent[] {
    return this.receiver.events(this.receiver.view(now));
  }
}
