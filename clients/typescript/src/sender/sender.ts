import { asArray, type Bytes, type NewBytes } from "../bytes.js";
import type { EntityClass } from "../field/layout.js";
import { asBigInt, type Id } from "../id.js";
import { microseconds } from "../time.js";
import type { Learner } from "./learner.js";
import { check, go, newHandle, put, take } from "./library.js";
import { encodeObservations, type Observation } from "./observation.js";
import { Peer } from "./peer.js";
import { Recorder } from "./recorder.js";

/** A sender needs `tick` and either `fields` or `classes`, or else a model, which holds what it was trained for. */
export interface SenderOptions {
  /** The fields of a game's only class, such as "pos=0.01,facing=1,health=1,ammo=owner:discrete". */
  readonly fields?: string;
  readonly classes?: readonly EntityClass[];
  /** The usual milliseconds between ticks. */
  readonly tick?: number;
  /** What `Sender.model` gave, or the `entropy.mlreckon` that `mlreckon train` wrote. */
  readonly model?: Bytes;
  /** Keeps the sender from learning a model as it runs, which it otherwise does even beside a given one. */
  readonly noLearning?: boolean;
  /** Shares what is learned with the other senders that are given it. */
  readonly learner?: Learner;
  /** The convention for positions, rotations and yaw, at both ends. A model does not hold it. */
  readonly axes?: "z-up" | "unity" | "godot" | "unreal";
  /** Snapshots a second, rounded to whole ticks; by default one on every tick. */
  readonly rate?: number;
  /** Leaves heights out. */
  readonly planar?: boolean;
  /** Milliseconds; 5,000 by default. An entity that is not observed for three is dropped. */
  readonly heartbeat?: number;
  /** The speed past which a step is a teleport; by default ten times the usual. */
  readonly teleportSpeed?: number;
  /** How far a peer that follows an entity sees, and the most entities that it is given; 128 by default. */
  readonly interestRadius?: number;
  readonly maxNear?: number;
  /** The bytes of the largest packet; 1,100 by default. */
  readonly mtu?: number;
  /** Says that the transport refuses damaged packets, as TLS and QUIC do. Each is then two bytes shorter. */
  readonly noChecksum?: boolean;
}

/** The size that stands for no model. */
const NONE = -1;

/**
 * Takes in a game's entities on every tick, and its peers write the packets.
 *
 * Every `now` is milliseconds on the game's own steady clock, such as `performance.now()`.
 */
export class Sender {
  readonly #handle = newHandle(this);
  #recorder: Recorder | undefined;

  constructor({ model, learner, ...options }: SenderOptions) {
    const text = Buffer.from(JSON.stringify({ ...options, learner: learner?.handle }, refuseNonFinite));
    const file = model === undefined ? undefined : asArray(model);
    put(Buffer.concat(file ? [text, file] : [text]));
    check(go.newSender(this.#handle, text.length, file?.length ?? NONE));
  }

  /**
   * Takes in every entity as it is now, moving or not. A new id spawns one.
   *
   * @throws If time went back, or an id, class or pos is of the wrong type; the tick is then not taken. Also if a value
   * is out of range; that observation is left out, and the rest of the tick goes ahead.
   */
  tick(now: number, observations: Iterable<Observation>): void {
    this.#recorder?.wake();
    check(go.tick(this.#handle, microseconds(now), put(encodeObservations(observations))));
  }

  /** Ends an entity's life, from the next tick on. */
  remove(id: Id): void {
    check(go.remove(this.#handle, asBigInt(id)));
  }

  /**
   * Is `Peer.send` to each peer that sees an entity, which the next tick may spawn or the last may have removed.
   *
   * @throws As `send` does. If only some peers have too many waiting, the others are still sent the message.
   */
  broadcast(id: Id, message: Bytes): void {
    check(go.broadcast(this.#handle, asBigInt(id), put(asArray(message))));
  }

  /**
   * Adds a peer that sees every entity, for one new `Receiver`. A reliable one needs no acks, and is for a transport
   * that delivers every packet in order, such as a WebSocket.
   */
  join({ reliable = false }: { readonly reliable?: boolean } = {}): Peer {
    return new Peer(this.#handle, reliable);
  }

  /**
   * Returns the model that suits the play best, learned or given, or `undefined` if there is none yet.
   * Give it to the next match as `model`, which then saves bytes from its first seconds and goes on learning.
   */
  model(): NewBytes | undefined {
    const file = take(go.model(this.#handle));
    return file.length === 0 ? undefined : file;
  }

  /** Replaces or withdraws the given model. No client is dropped, and after an error the sender is as it was. */
  setModel(model: Bytes | undefined): void {
    check(go.setModel(this.#handle, model === undefined ? NONE : put(asArray(model))));
  }

  /**
   * Records every observation from the next tick on, as a CSV trace that `mlreckon train` reads. It is written between
   * ticks, which never wait for the disk. It ends any earlier recording.
   *
   * @throws If the file exists, or cannot be made.
   */
  record(path: string): Recorder {
    const recorder = new Recorder(this.#handle, path);
    void this.#recorder?.stop();
    return (this.#recorder = recorder);
  }

  /** Ends any recording, and frees the sender once its peers have left, without waiting for the garbage collector. */
  async close(): Promise<void> {
    go.free(this.#handle);
    await this.#recorder?.close();
  }
}

/** JSON would turn these into null, which stands for the default. */
function refuseNonFinite(key: string, value: unknown): unknown {
  if (typeof value === "number" && !Number.isFinite(value)) throw new RangeError(`options: ${key} is ${value}`);
  return value;
}
