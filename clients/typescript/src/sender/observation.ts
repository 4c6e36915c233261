import { Entity } from "../field/entity.js";
import { asBigInt, type Id } from "../id.js";

/** What the game knows of one entity on one tick. Give the members that its class declares. */
export interface Observation {
  readonly id: Id;
  /** Its place among the declared classes; 0 by default. */
  readonly class?: number;
  /** With z up, or in the sender's axes. Interest needs a position, even if the class does not declare one. */
  readonly pos: Point;
  readonly vel?: Point;
  /** Radians from +x towards +y, or the yaw of the sender's axes. */
  readonly facing?: number;
  readonly rotation?: Required<Point> & { readonly w: number };
  /** The other fields in declared order: 3 values for a vector, 4 for a rotation, else 1. Angles are in degrees. */
  readonly values?: ArrayLike<number>;
  /** The entity did not travel here. */
  readonly teleported?: boolean;
}

interface Point {
  readonly x: number;
  readonly y: number;
  readonly z?: number;
}

/** The words of an entity's record, as in cmd/mlreckon-wasm. Its values follow. */
const enum Word {
  Id,
  Class,
  Teleported,
  Values,
  Pos,
  Vel = 7,
  Facing = 10,
  Rotation,
  Count = 15,
}

const STILL: Point = { x: 0, y: 0 };
/** It repeats the last rotation, as NaN does for any field. */
const UNKNOWN = { x: NaN, y: NaN, z: NaN, w: NaN };

let words = new Float64Array(0);
let ids = new BigUint64Array(0);

/** Returns the records of some observations, which last until the next call. */
export function encodeObservations(observations: Iterable<Observation>): Uint8Array {
  let at = 0;
  for (const o of observations) {
    const { rotation = UNKNOWN, values } = o;
    const count = values?.length ?? 0;
    if (at + Word.Count + count > words.length) grow(at + Word.Count + count);
    ids[at + Word.Id] = asBigInt(o.id);
    words[at + Word.Class] = classOf(o);
    words[at + Word.Teleported] = o.teleported ? 1 : 0;
    words[at + Word.Values] = count;
    writePoint(at + Word.Pos, posOf(o));
    writePoint(at + Word.Vel, o.vel ?? STILL);
    words[at + Word.Facing] = o.facing ?? NaN;
    writePoint(at + Word.Rotation, rotation);
    words[at + Word.Rotation + 3] = rotation.w;
    at += Word.Count;
    if (values !== undefined) for (let i = 0; i < count; i++) words[at++] = values[i];
  }
  return new Uint8Array(words.buffer, 0, 8 * at);
}

export function decodeEntity(record: ArrayBuffer): Entity {
  const entity = new Entity();
  const { pos, vel, rotation: q } = entity;
  const read = new Float64Array(record);
  entity.id = new BigUint64Array(record)[Word.Id];
  entity.class = read[Word.Class];
  [pos.x, pos.y, pos.z, vel.x, vel.y, vel.z, entity.facing, q.x, q.y, q.z, q.w] = read.subarray(Word.Pos);
  entity.values = read.subarray(Word.Count);
  return entity;
}

function classOf({ id, class: index = 0 }: Observation): number {
  if (!Number.isInteger(index)) throw new TypeError(`entity ${id}: a class is given by its place, not as ${index}`);
  return index;
}

function posOf({ id, pos }: Pick<Observation, "id"> & Partial<Observation>): Point {
  if (!pos) throw new TypeError(`entity ${id}: it needs a pos, such as { x: 0, y: 0 }`);
  return pos;
}

function writePoint(at: number, { x, y, z = 0 }: Point): void {
  words[at] = x;
  words[at + 1] = y;
  words[at + 2] = z;
}

function grow(least: number): void {
  const kept = ids;
  ids = new BigUint64Array(2 * least);
  ids.set(kept);
  words = new Float64Array(ids.buffer);
}
