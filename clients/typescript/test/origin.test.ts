// No sender names a bad origin, so these packets are written bit by bit.
import assert from "node:assert/strict";
import { test } from "node:test";

import { BitWriter } from "../src/bits.js";
import { crc32 } from "../src/crc32.js";
import { type Kind, KINDS } from "../src/field/layout.js";
import { Receiver } from "../src/index.js";
import { MAX_SLOTS } from "../src/packet/payload.js";

const PERIOD_MICROS = 50_000;
const EMPTY_SLOT = 0;
const FILLED_SLOT = 1;
const NEW_SLOT = 2;
const FIRST_ID = 7;

function written(write: (w: BitWriter) => void): Uint8Array {
  const bytes = new Uint8Array(64);
  const w = new BitWriter();
  w.start(bytes);
  write(w);
  return bytes.subarray(0, Math.ceil(w.length / 8));
}

/** Its one class has one field, in a plane, with a step of 2. */
function schemaWith(kind: Kind): Uint8Array {
  return written((w) => {
    w.bits(1000 * PERIOD_MICROS, 32);
    w.bits(0, 24);
    w.bits(5_000_000, 32); // the timeout
    w.bits(0, 8);
    w.bits(1, 8); // a depth of 1, and z up
    w.bool(true); // planar
    w.bits(1, 7); // classes
    w.bits(0, 8); // the length of its name
    w.bits(1, 8); // fields
    w.bits(1, 8); // the length of its name
    w.bits("a".charCodeAt(0), 8);
    w.bits(1 + KINDS.indexOf(kind), 8);
    w.bits(0, 32); // the step
    w.bits(0x4000_0000, 32);
  });
}

function writeHeaderWithNoBase(w: BitWriter, tick: number): void {
  w.bits(0, 2); // a list of bases,
  w.number(0, 0); // which is empty
  w.number(tick, 8);
  w.number(2 * tick * PERIOD_MICROS, 16); // the time, zigzagged
  w.bits(0, 4); // no extras
}

/** Starts a connection with no checksums, and with one entity, whose first number is 1. */
function hello(kind: Kind): Uint8Array {
  const schema = schemaWith(kind);
  const packet = written((w) => {
    w.bits(0, 16); // the sequence number
    w.bits(0x1b, 8); // an unchecked hello with lanes
    w.bits(0, 16); // the connection's ID
    w.bits(4, 24); // the last segment, at the start of the schema's stream
    w.bits(4 + schema.length, 8);
    w.bits(schema.length, 32);
    for (const byte of schema) w.bits(byte, 8);
    writeHeaderWithNoBase(w, 0);
    w.bits(6, 3); // it covers all, and has changes
    w.number(FILLED_SLOT, 5);
    w.bits(1, 2); // whole, and its id is no step
    w.number(FIRST_ID, 6);
    w.number(0, 0); // it starts now
    w.bool(false); // no origin
    w.bits(6, 4); // a number of 1
    if (kind === "vector") w.bits(0, 2); // and one of 0
    w.bool(false); // no more changes
  });
  const checksum = Buffer.alloc(4);
  checksum.writeInt32LE(crc32(packet));
  return Buffer.concat([packet, checksum]);
}

/** Says that every slot is empty at tick 1. */
function emptying(): Uint8Array {
  return written((w) => {
    w.bits(1, 16); // the sequence number
    w.bits(4, 3); // a plain packet
    writeHeaderWithNoBase(w, 1);
    w.bool(true); // it covers all, and has no changes
  });
}

function writeHeaderOnHello(w: BitWriter): void {
  w.bits(2, 2); // the usual bases, after skipping
  w.number(0, 2); // one packet
  w.bool(true); // on time
}

/** It is of tick 2. */
function spawn(origin: number, hasBase = true): Uint8Array {
  return written((w) => {
    w.bits(2, 16); // the sequence number
    w.bits(4, 3); // a plain packet
    if (hasBase) writeHeaderOnHello(w);
    else writeHeaderWithNoBase(w, 2);
    w.bits(6, 3); // it covers all, and has changes
    w.number(NEW_SLOT, 5);
    w.bits(3, 2); // whole, and its id is a step
    w.number(0, 1); // to the next one
    w.number(0, 0); // it starts now
    w.bool(true);
    w.number(origin, 6);
    w.bits(0, 3); // it is at its origin, no change follows, and the other entity is still
  });
}

function greeted(kind: Kind): Receiver {
  const receiver = new Receiver();
  receiver.apply(0, hello(kind));
  return receiver;
}

function firstValues(receiver: Receiver): [bigint, number][] {
  const drawn: [bigint, number][] = [];
  receiver.each(receiver.view(1000), ({ id, values }) => drawn.push([id, values[0]]));
  return drawn;
}

test("a spawn starts from its origin", () => {
  const receiver = greeted("vector");
  receiver.apply(100, spawn(FILLED_SLOT));
  assert.deepEqual(firstValues(receiver), [
    [BigInt(FIRST_ID), 2],
    [BigInt(FIRST_ID + 1), 2],
  ]);
});

test("an origin may have gone since the base", () => {
  const receiver = greeted("vector");
  receiver.apply(50, emptying());
  receiver.apply(100, spawn(FILLED_SLOT));
  assert.deepEqual(firstValues(receiver), [[BigInt(FIRST_ID + 1), 2]]);
});

for (const [name, kind, packet] of [
  ["that never had an entity", "vector", spawn(EMPTY_SLOT)],
  ["that no base carried", "vector", spawn(FILLED_SLOT, false)],
  ["past the last slot", "vector", spawn(NEW_SLOT)],
  ["past the limit", "vector", spawn(MAX_SLOTS + 1)],
  ["for a field that is no vector", "scalar", spawn(FILLED_SLOT)],
] as const) {
  test(`an origin ${name} is refused`, () => {
    const receiver = greeted(kind);
    assert.throws(receiver.apply.bind(receiver, 100, packet), { code: "malformed" });
  });
}
