import { Inbound } from "../connection/inbound.js";
import { noBase, WireError } from "../errors.js";
import { writeAck } from "../packet/ack.js";
import { Envelope, isHello } from "../packet/envelope.js";
import { duration, type Schema } from "../packet/schema.js";
import { MILLISECOND } from "../time.js";
import { Chain } from "./chain.js";
import { type Lasting, Playback } from "./playback.js";
import { Streams } from "./streams.js";

/** This leaves room in the window for the ticks on either side of the view. */
const MAX_FIXED_DELAY_TICKS = 60;

/** Takes in a connection's packets, and acknowledges them. Its envelope is checked, then its lanes and body are taken. */
export class Intake {
  readonly connection = new Inbound();
  streams: Streams;
  chain: Chain;
  private readonly envelope = new Envelope();
  /** Packets other than hellos have no checksum. */
  private unchecked = false;
  /** The newest packet is a hello. A sender stops those only once it has had an ack of one. */
  private greeted = false;

  constructor(private readonly lasting: Lasting) {
    this.streams = new Streams(lasting.models);
    this.chain = new Chain(this.streams);
  }

  apply(now: number, packet: Uint8Array): void {
    const { connection, envelope } = this;
    if (!isHello(packet) && !connection.started) {
      throw new WireError("no-format", "the packets that start the connection never reached this receiver");
    }
    envelope.open(packet, connection.id, this.unchecked);
    const standing = connection.place(now, envelope);
    if (this.chain.outOfStep && !envelope.hello) throw noBase();
    if (this.chain.outOfStep || standing === "first") {
      this.restart();
      this.take(now, envelope.number, "first");
    } else if (standing === "newest" || standing === "late") {
      this.take(now, connection.seqOf(envelope), standing);
    } else {
      this.chain.noteIdle(now);
      if (standing === "repeated") connection.arrive(now, envelope, standing);
    }
  }

  writeAck(now: number, into: Uint8Array): number {
    const { arrivals } = this.connection;
    const { models } = this.lasting;
    if (!arrivals.owed) return 0;
    const namesModels = models.takeAnnouncement() || this.greeted;
    const length = writeAck(into, now, arrivals, namesModels ? models : undefined);
    arrivals.noteAck();
    return length;
  }

  /** Makes ready for the hello in hand to start the connection, or to start it again. */
  private restart(): void {
    const { connection, envelope } = this;
    if (!connection.started || connection.id !== envelope.id) this.streams = new Streams(this.lasting.models);
    this.unchecked = envelope.unchecked;
    this.chain.playback?.world.evictAll();
    this.chain = new Chain(this.streams);
  }

  private take(now: number, seq: number, standing: "first" | "newest" | "late"): void {
    const { connection, envelope, streams, chain } = this;
    streams.take(envelope);
    if (streams.schema !== undefined && chain.playback === undefined) {
      this.checkViewDelay(streams.schema);
      chain.playback = new Playback(streams.schema, this.lasting);
    }
    const newest = standing !== "late";
    if (!chain.offer(now, seq, envelope, newest, connection.newest)) return;
    if (newest) this.greeted = envelope.hello;
    connection.arrive(now, envelope, standing);
    chain.repair(now, seq, envelope, connection.newest);
  }

  private checkViewDelay(schema: Schema): void {
    const { fixed } = this.lasting.limits;
    const longest = duration(schema, MAX_FIXED_DELAY_TICKS);
    if (fixed <= longest + MILLISECOND) return;
    const limit = `${MAX_FIXED_DELAY_TICKS} snapshots, which is ${longest / MILLISECOND} ms for this sender`;
    throw new WireError("view-delay", `the view delay of ${fixed / MILLISECOND} ms is over the limit of ${limit}`);
  }
}
