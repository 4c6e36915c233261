import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { crc32 } from "../src/crc32.js";
import { MAX_ACK, MAX_PACKET, Receiver } from "../src/index.js";
import { hex, refuses, replay, valuesOf } from "./replay.js";
import { goRun, scratch, seeded } from "./rig.js";
import { golden } from "./transcript.js";

/** The golden file's last connection, which has both coders and a model in the stream. */
const arrivals = golden()
  .slice(golden().lastIndexOf("connect"))
  .filter((line) => line.startsWith("apply"))
  .map((line) => line.split(" "))
  .map(([, time, packet]) => ({ now: Number(time) / 1000, packet: Buffer.from(packet, "hex") }));

/** Flips a few bits from some byte on, or cuts the end off. */
function damaged(bytes: Uint8Array, random: () => number, from = 0): Buffer {
  const somewhere = () => from + Math.floor(random() * (bytes.length - from));
  if (random() < 0.2) return Buffer.from(bytes.subarray(0, somewhere()));
  const copy = Buffer.from(bytes);
  while (copy.equals(bytes) || random() < 0.4) copy[somewhere()] ^= 1 << (8 * random());
  return copy;
}

/** Gives a damaged packet the checksum that its sender would have, so that it reaches the decoders. */
function mended(packet: Buffer, original: Buffer): Buffer {
  const sum = (bytes: Buffer) => crc32(bytes, 7, bytes.length, crc32(bytes, 0, 3));
  if (packet.length >= 7) packet.writeInt32LE(sum(packet) ^ sum(original) ^ original.readInt32LE(3), 3);
  return packet;
}

function shown(receiver: Receiver, now: number): number[][] {
  const entities: number[][] = [];
  receiver.each(receiver.view(now), (entity) => entities.push(valuesOf(entity)));
  return entities;
}

test("a damaged packet is refused, and changes nothing", () => {
  const random = seeded(1);
  const [receiver, clean] = [new Receiver(), new Receiver()];
  for (const { now, packet } of arrivals) {
    // Until the schema has arrived, snapshots are dropped unread.
    for (let i = 0; i < 20 && clean.classes.length > 0; i++) {
      assert.ok(refuses(receiver.apply.bind(receiver, now, damaged(packet, random))));
    }
    receiver.apply(now, packet);
    clean.apply(now, packet);
    assert.deepEqual([shown(receiver, now), receiver.stats(now)], [shown(clean, now), clean.stats(now)]);
  }
});

test("damage under a mended checksum gives a WireError or finite positions", () => {
  const outcomes = new Set<boolean>();
  for (let seed = 0; seed < 200; seed++) {
    const [random, receiver] = [seeded(seed), new Receiver()];
    for (const { now, packet } of arrivals) {
      if (random() < 0.1) {
        outcomes.add(refuses(receiver.apply.bind(receiver, now, mended(damaged(packet, random), packet))));
        for (const values of shown(receiver, now)) assert.ok(values.slice(0, 6).every(Number.isFinite), `seed ${seed}`);
      }
      refuses(receiver.apply.bind(receiver, now, packet));
    }
  }
  assert.equal(outcomes.size, 2);
});

test("such damage is refused and decoded just as the reference does it", () => {
  const random = seeded(2);
  const AFTER_TIMES = 23; // a wild time would pass what a double holds in microseconds
  const lines = arrivals.flatMap(({ now, packet }) => {
    const copies = packet.length > AFTER_TIMES && random() < 0.3 ? 3 : 0;
    const packets = Array.from({ length: copies }, () => mended(damaged(packet, random, AFTER_TIMES), packet));
    return [...packets, packet].map((bytes) => `${Math.round(1000 * now)} ${hex(bytes)}\n`);
  });
  const path = join(scratch(), "packets.txt");
  writeFileSync(path, lines.join(""));
  const transcript = goRun("./clients/internal/transcript", [path]);
  assert.match(transcript, /^refuse/m);
  assert.ok(replay(transcript.trimEnd().split("\n")) > 0);
});

test("what is no packet is refused, with the cause", () => {
  const apply = (packet: Uint8Array) => () => {
    new Receiver().apply(0, packet);
  };
  assert.throws(apply(new Uint8Array(0)), { code: "malformed" });
  assert.throws(apply(new Uint8Array(MAX_PACKET + 1)), { code: "malformed" });
  assert.throws(apply(new Uint8Array(20).fill(1)), { code: "version", message: /only snapshots/ });
  assert.throws(apply(arrivals[arrivals.length - 1].packet), { code: "no-format" });
  assert.throws(apply(new Blob([]) as unknown as Uint8Array), /binaryType/);
  assert.throws(() => new Receiver().view(NaN), RangeError);
  assert.throws(() => new Receiver().writeAck(0, new Uint8Array(MAX_ACK - 1)), RangeError);
});

test("a model that breaks a rule is refused, with the cause", () => {
  // One scalar, no constants, and a table of two symbols. Each case gives the ops.
  const start = [1, 1, 1, 4, 1, 0, 1, 2, 0, 1];
  const code = [11, 0, 0, 0, 0, 0, 0];
  const add = (model: number[]) => () => new Receiver().addModel(Uint8Array.from(model));
  assert.doesNotThrow(add([...start, 1, ...code, 0]));
  for (const [model, message] of [
    [[2], /version/],
    [[...start, 1, ...code], /cut short/],
    [[...start, 1, ...code, 0, 0], /follow its end/],
    [[...start, 0], /never coded/],
    [[...start, 2, ...code, 0, ...code, 0], /operand/],
    [[...start, 2, 5, 0, 0, 0, 0, 0, 0, ...code, 0], /operand/],
    [[...start, 1, 11, 0, 0, 4, 0, 0, 0, 0], /out of range/],
    [[...start, 1, ...code, 2], /table that is missing/],
    [[...start, 1, ...code, 9, 0, 0, 0], /no value yet/],
    [[...start, 1, ...code, ...Array<number>(80).fill(1)], /too deep/],
    [[...start.slice(0, -2), 1, 1, 1, ...code, 0], /frequencies/],
  ] as const) {
    assert.throws(add([...model]), { code: "model", message });
  }
});

test("a damaged model is refused, or else is taken for another", () => {
  const blocks = new Map<number, Buffer>();
  for (const { packet } of arrivals.filter(({ packet }) => ((packet[2] >> 5) & 3) === 3)) {
    const payload = packet.subarray(11 + (packet[2] & 8 ? 10 : 0) + (packet[2] & 16 ? 2 : 0));
    blocks.set(payload.readUint32LE(8), payload);
  }
  const model = Buffer.alloc(blocks.get(0)?.readUint32LE(4) ?? 0);
  for (const [block, payload] of blocks) payload.copy(model, 256 * block, 12);

  const [random, receiver] = [seeded(3), new Receiver()];
  const id = receiver.addModel(model);
  let refused = 0;
  for (let i = 0; i < 300; i++) {
    const add = () => {
      assert.notEqual(receiver.addModel(damaged(model, random)), id);
    };
    if (refuses(add)) refused++;
  }
  assert.ok(refused > 0);
});
