import { asArray, type Bytes } from "../bytes.js";
import { parseModel } from "../entropy/model.js";
import type { ViewEvent } from "../event.js";
import { Entity } from "../field/entity.js";
import type { EntityClass } from "../field/layout.js";
import { asBigInt, type Id } from "../id.js";
import { MAX_ACK } from "../packet/limits.js";
import { microseconds, MILLISECOND } from "../time.js";
import { View } from "../view.js";
import { Events } from "./events.js";
import { Intake } from "./intake.js";
import { Models } from "./models.js";
import type { Lasting } from "./playback.js";

export interface ReceiverOptions {
  /**
   * Fixes how many milliseconds behind the arriving snapshots the receiver draws. By default that adapts.
   * If it is over 60 snapshots, every packet gives an error that says so.
   */
  readonly viewDelay?: number;
  /** Caps the delay that adapts. A snapshot that comes later than that is extrapolated to. */
  readonly maxViewDelay?: number;
  /** @internal Is given each body's time and its entities by rising id, to compare with the reference's. */
  readonly onDecoded?: Lasting["onDecoded"];
}

/** A receiver's figures for a dashboard. Times are milliseconds. */
export interface ReceiverStats {
  /** Totals of what was applied without an error. */
  readonly packets: number;
  readonly bytes: number;
  /** As the sender last measured it. */
  readonly roundTrip: number;
  /** The share of recent packets that have not arrived. */
  readonly loss: number;
  /** How far what is drawn is behind the sender's present. */
  readonly viewDelay: number;
  /** Snapshots that have arrived and are not yet drawn. */
  readonly backlog: number;
  /** Whether the view is past the newest snapshot, and how often it has been. */
  readonly stalled: boolean;
  readonly stalls: number;
  /** The recent payload over what `delta` would have taken, as the sender last reported it. */
  readonly overDelta: number;
}

/**
 * Keeps the recent snapshots of one connection, and draws between them.
 *
 * Every `now` is milliseconds on the client's own steady clock, such as `performance.now()`.
 */
export class Receiver {
  readonly #lasting: Lasting;
  readonly #intake: Intake;
  readonly #entity = new Entity();
  #packets = 0;
  #bytes = 0;

  constructor(options: ReceiverOptions = {}) {
    const { viewDelay = 0, maxViewDelay = 0, onDecoded } = options;
    const limits = { fixed: microseconds(viewDelay), most: microseconds(maxViewDelay) };
    this.#lasting = { limits, models: new Models(), events: new Events(), onDecoded, stalls: 0 };
    this.#intake = new Intake(this.#lasting);
  }

  /** What the sender declared; empty until that has arrived. */
  get classes(): readonly EntityClass[] {
    return this.#intake.streams.schema?.classes ?? [];
  }

  /**
   * Takes in a packet as it arrives. Packets may be lost, repeated or out of order.
   *
   * @throws {WireError} If the packet is refused. The receiver goes on as if it had been lost.
   */
  apply(now: number, packet: Bytes): void {
    const bytes = asArray(packet);
    this.#intake.apply(microseconds(now), bytes);
    this.#packets++;
    this.#bytes += bytes.length;
  }

  /**
   * Writes the ack to send back into a buffer of `MAX_ACK` bytes, and returns its length, or 0 if no packet has
   * arrived since the last. Call it after each `apply`, unless the sender's peer is reliable. Once a frame is not
   * enough, as a hidden tab has no frames.
   */
  writeAck(now: number, into: Uint8Array): number {
    if (into.length < MAX_ACK) throw new RangeError(`an ack needs a buffer of ${MAX_ACK} bytes`);
    return this.#intake.writeAck(microseconds(now), into);
  }

  /**
   * Takes in an entropy model's client file, so that the sender need not send it, and returns its ID.
   *
   * @throws {WireError} If the file is no such model.
   */
  addModel(file: Bytes): number {
    const model = parseModel(asArray(file));
    this.#lasting.models.addShipped(model, this.#intake.connection.started);
    return model.hash >>> 0;
  }

  /**
   * Returns the view to draw now, in `into` if that is given. Its time never goes back.
   * Before the first snapshot, and after the sender's timeout, it shows nothing.
   */
  view(now: number, into = new View()): View {
    const micros = microseconds(now);
    if (!this.#intake.chain.playback?.setView(micros, into)) {
      into.micros = -Infinity;
      into.newest = 0;
      into.arrived.fill(0);
    }
    return into;
  }

  /** Visits every entity in a view. It is the same object each time, so copy what you keep. */
  each(view: View, visit: (entity: Readonly<Entity>) => void): void {
    const { playback } = this.#intake.chain;
    if (playback === undefined || view.micros === -Infinity) return;
    const { slots } = playback.world;
    const reached = slots.line.reached(view);
    for (let slot = 0; slot < slots.tracks.length; slot++) {
      if (playback.interpolator.draw(view, reached, slot, this.#entity)) visit(this.#entity);
    }
  }

  /**
   * Sets `into` to one entity as it is in a view, and says whether it is there. Each value lies between two that were
   * sent. Only a position is carried on past the newest snapshot, for 100 ms or one snapshot if that is longer.
   */
  draw(view: View, id: Id, into: Entity): boolean {
    const { playback } = this.#intake.chain;
    if (playback === undefined || view.micros === -Infinity) return false;
    const { slots, slotById } = playback.world;
    const slot = slotById.get(asBigInt(id));
    return slot !== undefined && playback.interpolator.draw(view, slots.line.reached(view), slot, into);
  }

  /**
   * Sets `into` to the newest state of an entity that has arrived, exactly as it was sent, and returns its time on the
   * sender's clock, or `undefined` if it is not there. A client corrects its prediction of its own player by it.
   */
  newest(id: Id, into: Entity): number | undefined {
    const { playback } = this.#intake.chain;
    const slot = playback?.world.slotById.get(asBigInt(id));
    const micros = slot === undefined ? undefined : playback?.interpolator.drawNewest(slot, into);
    return micros === undefined ? undefined : micros / MILLISECOND;
  }

  /**
   * Returns what has happened between the last call and a view: first the entities that have appeared, then the
   * messages, then the entities that have gone. Call it once a frame, before drawing.
   *
   * An entity that lived only between two calls both appears and goes. One that changes its class goes, then appears.
   */
  events(view: View): readonly ViewEvent[] {
    const { chain, streams } = this.#intake;
    return this.#lasting.events.take(view, chain.playback?.world.slots, streams);
  }

  /** Returns the figures for a dashboard. */
  stats(now: number): ReceiverStats {
    const { chain, connection } = this.#intake;
    const view = this.view(now);
    const shown = view.micros === -Infinity ? undefined : chain.playback;
    const line = shown?.world.slots.line;
    return {
      packets: this.#packets,
      bytes: this.#bytes,
      roundTrip: (2 * (chain.playback?.senderClock.delay ?? 0)) / MILLISECOND,
      loss: connection.arrivals.loss,
      viewDelay: shown ? Math.max(shown.senderTime(microseconds(now)) - view.micros, 0) / MILLISECOND : 0,
      backlog: line?.countNewer(line.reached(view)) ?? 0,
      stalled: shown?.isStalled(view.micros) ?? false,
      stalls: this.#lasting.stalls,
      overDelta: chain.playback?.overDelta ?? 0,
    };
  }
}
