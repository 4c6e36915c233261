import { asArray, type Bytes, type NewBytes } from "../bytes.js";
import type { Entity } from "../field/entity.js";
import { asBigInt, type Id } from "../id.js";
import { microseconds } from "../time.js";
import { check, go, newHandle, put, take } from "./library.js";
import { decodeEntity } from "./observation.js";

/** A peer's figures for a dashboard. */
export interface PeerStats {
  /** Totals since the peer joined. `bytes` adds headers, the schema and any model to the payload. */
  readonly packets: number;
  readonly updates: number;
  readonly payload: number;
  readonly bytes: number;
  /** The part of `bytes` that models have taken. */
  readonly modelBytes: number;
  /** Broadcasts that it was not sent, as too many messages were waiting. */
  readonly missedMessages: number;
  /** In milliseconds. */
  readonly roundTrip: number;
  /** The share of recent packets that were not acknowledged in time. */
  readonly loss: number;
  /** Entities that wait to be sent. */
  readonly backlog: number;
  /** The recent payload over what `delta` would have taken. Near 1, a model has gone stale. */
  readonly overDelta: number;
}

/** The sender's side of one receiver. `Sender.join` makes it. */
export class Peer {
  readonly #handle = newHandle(this);

  /** @internal */
  constructor(sender: number, reliable: boolean) {
    check(go.join(sender, this.#handle, reliable));
  }

  /** Returns the packets to send after a tick, within a budget of bytes in all. What does not fit waits. */
  packets(budget = Infinity): NewBytes[] {
    if (Number.isNaN(budget)) throw new RangeError("the budget is not a number");
    const all = take(go.packets(this.#handle, Math.min(Math.max(budget, 0), 2 ** 31 - 1)));
    const packets: NewBytes[] = [];
    for (let at = 0; at < all.length;) {
      const size = all[at] | (all[at + 1] << 8) | (all[at + 2] << 16);
      packets.push(all.subarray(at + 4, (at += 4 + size)));
    }
    return packets;
  }

  /**
   * Takes in a receiver's ack as it arrives. Acks may be lost, repeated or out of order.
   *
   * @throws If the bytes are no ack, which changes nothing.
   */
  ack(now: number, ack: Bytes): void {
    check(go.ack(this.#handle, microseconds(now), put(asArray(ack))));
  }

  /** For a game with acks of its own: says that the packet with this `sequence` reached the receiver. */
  delivered(now: number, sequence: number): void {
    check(go.delivered(this.#handle, microseconds(now), sequence));
  }

  /** Gives the milliseconds that the game's transport measures, in place of the peer's own estimate. */
  setRoundTrip(roundTrip: number): void {
    check(go.setRoundTrip(this.#handle, microseconds(roundTrip)));
  }

  /** Says that the receiver holds the model whose ID `Receiver.addModel` gave. Only a peer without acks needs this. */
  setClientModel(id: number): void {
    check(go.setClientModel(this.#handle, id));
  }

  /** Limits the peer to the entities within the interest radius of one, which it is not sent unless it owns it. */
  follow(id: Id): void {
    check(go.follow(this.#handle, asBigInt(id)));
  }

  /** Limits the peer to these entities, by the next tick. They need not have spawned yet. */
  setRelevant(ids: Iterable<Id>): void {
    check(go.setRelevant(this.#handle, putIds(ids)));
  }

  /**
   * Says which entities are the peer's, in place of any earlier list, from the next tick on. It is always sent those,
   * before any others, and with the fields that are for the owner only. They need not have spawned yet.
   */
  own(...ids: Id[]): void {
    check(go.own(this.#handle, putIds(ids)));
  }

  /**
   * Queues a message, which goes with the next snapshot. Messages arrive once and in order, and `Receiver.events` gives
   * each when the view reaches that snapshot.
   *
   * @throws If it is over `MAX_MESSAGE` bytes, or too many are waiting for this peer. It is then not sent.
   */
  send(message: Bytes): void {
    check(go.send(this.#handle, put(asArray(message))));
  }

  /** Returns the ids of the entities that the peer is being sent. */
  relevant(): bigint[] {
    return [...new BigUint64Array(take(go.relevant(this.#handle)).buffer)];
  }

  /**
   * Returns an entity exactly as the receiver drew it in the bytes of `View.encode`, for lag compensation.
   * It gives undefined if the receiver did not draw it, or the view is over 64 snapshots old.
   *
   * @throws If the bytes are no view.
   */
  rewind(view: Bytes, id: Id): Entity | undefined {
    const record = take(go.rewind(this.#handle, asBigInt(id), put(asArray(view))));
    return record.length === 0 ? undefined : decodeEntity(record.buffer);
  }

  stats(): PeerStats {
    return JSON.parse(new TextDecoder().decode(take(go.stats(this.#handle)))) as PeerStats;
  }

  /** Ends the peer and frees what it holds. It gives no more packets. */
  leave(): void {
    check(go.leave(this.#handle));
  }
}

function putIds(ids: Iterable<Id>): number {
  return put(new Uint8Array(BigUint64Array.from(Array.from(ids, asBigInt)).buffer));
}

/** Returns a packet's number, for `Peer.delivered`. */
export function sequence(packet: Bytes): number {
  const bytes = asArray(packet);
  return bytes[0] | (bytes[1] << 8);
}
