import { BitReader } from "./bits.js";
import { asArray, type Bytes } from "./bytes.js";
import { Inbound, type Standing } from "./connection/inbound.js";
import type { Row } from "./decoder.js";
import { Download } from "./download.js";
import { type Model, parseModel } from "./entropy/parse.js";
import { malformed, WireError } from "./errors.js";
import { Entity } from "./field/entity.js";
import type { EntityClass } from "./field/layout.js";
import { Header, PacketKind } from "./header.js";
import { asBigInt, type Id } from "./id.js";
import { parseSchema, type Schema } from "./schema.js";
import { Stream } from "./stream.js";
import { microseconds, MILLISECOND } from "./time.js";
import { View } from "./view.js";

/** The bytes of the largest packet. */
export const MAX_PACKET = 1 << 16;
/** The bytes of the largest ack. */
export const MAX_ACK = 132;

export interface ReceiverOptions {
  /** Fixes how many milliseconds behind the arriving snapshots the receiver draws. By default that adapts. */
  readonly viewDelay?: number;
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
  readonly #viewDelay: number;
  readonly #connection = new Inbound();
  readonly #reader = new BitReader(MAX_PACKET);
  readonly #header = new Header();
  readonly #schemaFile = new Download();
  readonly #modelFile = new Download();
  readonly #entity = new Entity();
  /** There is none until the schema has arrived. */
  #stream: Stream | undefined;
  #model: Model | undefined;
  /** It still decodes the packets that were on their way. */
  #previousModel: Model | undefined;
  #packets = 0;
  #bytes = 0;

  constructor({ viewDelay = 0 }: ReceiverOptions = {}) {
    this.#viewDelay = Math.max(microseconds(viewDelay), 0);
  }

  /** What the sender declared; empty until that has arrived. */
  get classes(): readonly EntityClass[] {
    return this.#stream?.schema.classes ?? [];
  }

  /**
   * Takes in a packet as it arrives. Packets may be lost, repeated or out of order.
   *
   * @throws {WireError} If the packet is refused. The receiver goes on as if it had been lost.
   */
  apply(now: number, packet: Bytes): void {
    const bytes = asArray(packet);
    if (bytes.length > MAX_PACKET) throw malformed();
    this.#reader.load(bytes);
    this.#apply(microseconds(now));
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
    const { arrivals } = this.#connection;
    if (!arrivals.owed) return 0;
    const end = arrivals.writeAck(into, microseconds(now));
    for (let i = 0; i < 4; i++) into[end + i] = (this.#model?.hash ?? 0) >> (8 * i);
    return end + 4;
  }

  /**
   * Takes in an entropy model's client file, so that the sender need not send it, and returns its ID.
   *
   * @throws {WireError} If the file is no such model.
   */
  addModel(file: Bytes): number {
    const model = parseModel(asArray(file));
    if (model.hash !== this.#model?.hash) [this.#model, this.#previousModel] = [model, this.#model];
    return model.hash >>> 0;
  }

  /**
   * Returns the view to draw now, in `into` if that is given. Its time never goes back.
   * Before the first snapshot, and after the sender's timeout, it shows nothing.
   */
  view(now: number, into = new View()): View {
    const micros = microseconds(now);
    const stream = this.#stream;
    if (stream?.clock.started && micros - stream.heardAt <= stream.schema.timeout) {
      into.micros = stream.clock.time(micros);
      into.newest = this.#connection.arrivals.newest & 0xffff;
      this.#connection.arrivals.writeBits(into.arrived, 0, into.arrived.length);
    } else {
      into.micros = -Infinity;
      into.newest = 0;
      into.arrived.fill(0);
    }
    return into;
  }

  /** Visits every entity in a view. It is the same object each time, so copy what you keep. */
  each(view: View, visit: (entity: Readonly<Entity>) => void): void {
    if (this.#stream === undefined || view.micros === -Infinity) return;
    const { slots, interpolator } = this.#stream;
    const reached = slots.reached(view);
    for (let slot = 0; slot < slots.tracks.length; slot++) {
      if (interpolator.draw(view, reached, slot, this.#entity)) visit(this.#entity);
    }
  }

  /** Sets `into` to one entity as it is in a view, and says whether it is there. */
  draw(view: View, id: Id, into: Entity): boolean {
    if (this.#stream === undefined || view.micros === -Infinity) return false;
    const { slots, interpolator } = this.#stream;
    const slot = slots.byId.get(asBigInt(id));
    return slot !== undefined && interpolator.draw(view, slots.reached(view), slot, into);
  }

  /** Returns the figures for a dashboard. */
  stats(now: number): ReceiverStats {
    const { clock, loss } = this.#connection;
    const view = this.view(now);
    const slots = view.micros === -Infinity ? undefined : this.#stream?.slots;
    return {
      packets: this.#packets,
      bytes: this.#bytes,
      roundTrip: (2 * clock.delay) / MILLISECOND,
      loss,
      viewDelay: slots ? (microseconds(now) - clock.lag + clock.delay - view.micros) / MILLISECOND : 0,
      backlog: slots?.times.filter((time) => time > view.micros).length ?? 0,
      stalled: slots ? view.micros > slots.time(0) : false,
      stalls: this.#stream?.stalls ?? 0,
      overDelta: this.#stream?.overDelta ?? 0,
    };
  }

  /** @internal The entities of the packet just applied, by rising id, to compare with the reference's. */
  rows(): Row[] {
    return this.#stream?.decoder.rows() ?? [];
  }

  #apply(now: number): void {
    const header = this.#header;
    const connection = this.#connection;
    if (this.#stream !== undefined) this.#stream.decoder.count = 0;
    header.read(this.#reader);
    if (!header.hello && !connection.started) {
      throw new WireError("no-format", "the packets that start the connection never reached this receiver");
    }
    // It overtook the schema, and nothing will build on it.
    if (header.isSnapshot && this.#stream === undefined) return;

    const model = this.#verify(header.key ^ (header.hello ? header.id : connection.id));
    const standing = connection.place(now, header);
    if (standing === "stale") return;
    if (standing === "first" && this.#stream !== undefined) this.#stream = this.#start(this.#stream.schema);
    if (standing === "repeated") connection.accept(now, header, standing);
    else if (header.isSnapshot) this.#stream?.apply(now, connection, header, standing, model);
    else this.#applyFile(now, standing);
  }

  /** Checks what is left of a packet's key, and returns the model that it names, if any. */
  #verify(key: number): Model | undefined {
    const header = this.#header;
    if (header.isSnapshot) key ^= this.#stream?.schema.hash ?? 0;
    if (header.kind !== PacketKind.Entropy && key === 0) return undefined;
    const model = key === this.#model?.hash ? this.#model : this.#previousModel;
    if (header.kind !== PacketKind.Entropy || key !== model?.hash) throw malformed();
    this.#stream?.checkFit(model);
    return model;
  }

  #applyFile(now: number, standing: Standing): void {
    const isModel = this.#header.kind === PacketKind.Model;
    const file = isModel ? this.#modelFile : this.#schemaFile;
    const outcome = file.add(this.#reader, standing !== "late");
    if (outcome === "dropped") return;
    if (outcome === "completed") {
      if (isModel) this.addModel(file.bytes);
      else this.#stream = this.#start(parseSchema(file.bytes));
    }
    this.#connection.accept(now, this.#header, standing);
    this.#stream?.decoder.coverage.add(this.#header);
  }

  #start(schema: Schema): Stream {
    return new Stream(schema, this.#reader, this.#viewDelay);
  }
}
