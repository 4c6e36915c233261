import { asArray, type Bytes } from "../bytes.js";
import type { EntityClass } from "../field/layout.js";
import { asBigInt, type Id } from "../id.js";
import { microseconds } from "../time.js";
import { check, go, newHandle, put } from "./library.js";
import { encodeObservations, type Observation } from "./observation.js";
import { Peer } from "./peer.js";
import { Recorder } from "./recorder.js";

/** A sender needs `tick` and either `fields` or `classes`, or else a model, which holds what it was trained for. */
export interface SenderOptions {
  /** The fields of a game's only class, such as "pos=0.01,facing=1,health=1,weapon=discrete". */
  readonly fields?: string;
  readonly classes?: readonly EntityClass[];
  /** The usual milliseconds between ticks. */
  readonly tick?: number;
  /** The `entropy.mlreckon` that `mlreckon train` wrote. Without one, `delta` codes the snapshots. */
  readonly model?: Bytes;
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

  constructor({ model, ...options }: SenderOptions) {
    const text = Buffer.from(JSON.stringify(options, refuseNonFinite));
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
   * Adds a peer that sees every entity, for one new `Receiver`. A reliable one needs no acks, and is for a transport
   * that delivers every packet in order, such as a WebSocket.
   */
  join({ reliable = false }: { readonly reliable?: boolean } = {}): Peer {
    return new Peer(this.#handle, reliable);
  }

  /** Replaces the model, or goes back to `delta`. No client is dropped, and after an error the sender is as it was. */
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
