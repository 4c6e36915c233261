import { PACKET_WINDOW } from "../connection/recent.js";
import { WireError } from "../errors.js";
import type { Envelope } from "../packet/envelope.js";
import { duration } from "../packet/schema.js";
import { ParityDecoder } from "../parity/decoder.js";
import { clamp, SECOND } from "../time.js";
import type { Playback } from "./playback.js";
import type { Streams } from "./streams.js";
import { type Body, type Outcome, WaitingRoom } from "./waiting.js";

/** If so many packets come to nothing, for far longer than a repair takes, the ends disagree on what the receiver has. */
const ENOUGH_IDLE = 8;
const PATIENCE_TICKS = 24;
const SHORTEST_PATIENCE = SECOND;
const LONGEST_PATIENCE = 3 * SECOND;

/** Has each body decoded once those that it builds on have arrived or been rebuilt. A restart forgets all of it. */
export class Chain {
  /** There is none until the schema has arrived. */
  playback: Playback | undefined;
  /** The receiver lacks something or has it wrong. It acknowledges nothing, until the sender notices and starts again. */
  outOfStep = false;
  private readonly waiting = new WaitingRoom();
  private readonly parity = new ParityDecoder((now, seq, { bytes, length }) => {
    this.waiting.add(this.waiting.newBody(now, seq, bytes, 0, length));
  });
  /** Packets that came late or to nothing since a newest one was last decoded, and when the first did. */
  private idle = 0;
  private idleSince = 0;

  constructor(private readonly streams: Streams) {}

  /**
   * Decodes the body of a packet that has just arrived, or has it wait, and says whether to acknowledge it.
   * `after` is the newest packet before it.
   */
  offer(now: number, seq: number, envelope: Envelope, newest: boolean, after: number): boolean {
    const body = this.waiting.newBody(now, seq, envelope.bytes, envelope.bodyAt, envelope.bodyEnd);
    body.lead = envelope.lead;
    body.newest = newest;
    body.after = after;
    const outcome = this.decode(now, body);
    if (outcome === "waits") this.waiting.add(body);
    else this.waiting.release(body);
    // After one packet with a damaged number, all are late for a long time.
    if (outcome !== "applied" || !newest) this.noteIdle(now);
    return outcome !== "too late";
  }

  /**
   * Rebuilds what a packet's parity allows, and decodes each body that no longer has to wait.
   * A body builds only on earlier ones, so one pass is enough.
   */
  repair(now: number, seq: number, envelope: Envelope, newestSeq: number): void {
    this.parity.add(now, seq, envelope);
    const { bodies } = this.waiting;
    let left = 0;
    for (let i = 0; i < bodies.length; i++) {
      const body = bodies[i];
      if (body.seq > newestSeq - PACKET_WINDOW && this.stillWaits(now, body)) bodies[left++] = body;
      else this.waiting.release(body);
    }
    while (bodies.length > left) bodies.pop();
  }

  /** Counts a packet that came late or could not be decoded. */
  noteIdle(now: number): void {
    if (this.idle === 0) this.idleSince = now;
    this.idle++;
    if (this.idle >= ENOUGH_IDLE && now - this.idleSince > this.patience()) this.outOfStep = true;
  }

  /** Returns how long a sender may need to notice that its chain has broken, and to start another, even if that breaks too. */
  private patience(): number {
    const { schema } = this.streams;
    const wait = schema === undefined ? 0 : duration(schema, PATIENCE_TICKS);
    const roundTrip = 2 * (this.playback?.senderClock.delay ?? 0);
    return clamp(wait, SHORTEST_PATIENCE, LONGEST_PATIENCE) + roundTrip;
  }

  private stillWaits(now: number, body: Body): boolean {
    if (this.outOfStep) return false;
    if (body.needs !== undefined && this.playback?.log.find(body.needs) === undefined) return true;
    try {
      return this.decode(now, body) === "waits";
    } catch (error) {
      // The failure shows as the error of the next packet.
      if (error instanceof WireError) return false;
      throw error;
    }
  }

  private decode(now: number, body: Body): Outcome {
    const { playback } = this;
    if (playback === undefined) return "waits";
    // It was rebuilt before it came.
    if (playback.log.find(body.seq) !== undefined) return "applied";
    try {
      const outcome = playback.apply(now, body);
      if (outcome === "applied" && body.newest) this.idle = 0;
      return outcome;
    } catch (error) {
      // A body that passed its checksum and makes no sense shows that an earlier one was damaged.
      this.outOfStep = true;
      throw error;
    }
  }
}
