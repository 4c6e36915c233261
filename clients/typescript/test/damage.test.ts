import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { crc32 } from "../src/crc32.js";
import { MAX_ACK, MAX_PACKET, Receiver } from "../src/index.js";
import { Envelope } from "../src/packet/envelope.js";
import { hex, refuses, replay, valuesOf } from "./replay.js";
import { goRun, scratch, seeded } from "./rig.js";
import { golden, ROOT } from "./transcript.js";

/** The lines of the golden file's connection that has a shipped model, and parity. */
const connection = (
  golden()
    .join("\n")
    .split(/^# /m)
    .find((text) => text.includes("\nmodel ")) ?? ""
)
  .split("\n")
  .map((line) => line.split(" "));
const model = Buffer.from(connection.find(([verb]) => verb === "model")?.[1] ?? "", "hex");
const arrivals = connection
  .filter(([verb]) => verb === "apply")
  .map(([, time, packet]) => ({ now: Number(time) / 1000, packet: Buffer.from(packet, "hex") }));

function newReceiver(): Receiver {
  const receiver = new Receiver();
  receiver.addModel(model);
  return receiver;
}

/** Flips a few bits, or cuts the end off. */
function damaged(bytes: Uint8Array, random: () => number): Buffer {
  const somewhere = () => Math.floor(random() * bytes.length);
  if (random() < 0.2) return Buffer.from(bytes.subarray(0, somewhere()));
  const copy = Buffer.from(bytes);
  while (copy.equals(bytes) || random() < 0.4) copy[somewhere()] ^= 1 << (8 * random());
  return copy;
}

/** Damages a packet, and gives it the checksum that its sender would have, so that it reaches the decoders. */
function damagedUnseen(packet: Buffer, random: () => number): Buffer {
  const envelope = new Envelope();
  envelope.open(arrivals[0].packet, 0, false);
  envelope.open(packet, envelope.id, false);
  const rest = damaged(packet.subarray(0, envelope.bodyEnd), random);
  const checksum = Buffer.alloc(4);
  checksum.writeInt32LE(crc32(rest) ^ envelope.id);
  return Buffer.concat([rest, checksum.subarray(0, packet.length - envelope.bodyEnd)]);
}

function shown(receiver: Receiver, now: number): number[][] {
  const entities: number[][] = [];
  receiver.each(receiver.view(now), (entity) => entities.push(valuesOf(entity)));
  return entities;
}

test("a damaged packet is refused, and changes nothing", () => {
  const random = seeded(1);
  const [receiver, clean] = [newReceiver(), newReceiver()];
  for (const { now, packet } of arrivals) {
    for (let i = 0; i < 20; i++) {
      assert.ok(refuses(receiver.apply.bind(receiver, now, damaged(packet, random))));
    }
    receiver.apply(now, packet);
    clean.apply(now, packet);
    assert.deepEqual([shown(receiver, now), receiver.stats(now)], [shown(clean, now), clean.stats(now)]);
  }
});

test("damage that the checksum misses gives a WireError or finite positions", () => {
  const outcomes = new Set<boolean>();
  for (let seed = 0; seed < 100; seed++) {
    const [random, receiver] = [seeded(seed), newReceiver()];
    for (const { now, packet } of arrivals) {
      if (random() < 0.1) {
        outcomes.add(refuses(receiver.apply.bind(receiver, now, damagedUnseen(packet, random))));
        for (const values of shown(receiver, now)) assert.ok(values.slice(0, 6).every(Number.isFinite), `seed ${seed}`);
      }
      refuses(receiver.apply.bind(receiver, now, packet));
    }
  }
  assert.equal(outcomes.size, 2);
});

test("such damage is refused and decoded just as the reference does it", () => {
  const random = seeded(2);
  // Each round repeats the connection, whose hellos restart a receiver that is out of step.
  const lines = Array.from({ length: 60 }, (_, round) =>
    arrivals.map(({ now, packet }) => {
      const bytes = random() < 0.03 ? damagedUnseen(packet, random) : packet;
      return `${Math.round(1000 * now) + round * 10_000_000} ${hex(bytes)}\n`;
    }),
  );
  const [packetsPath, modelPath] = [join(scratch(), "packets.txt"), join(scratch(), "entropy.client")];
  writeFileSync(packetsPath, lines.flat().join(""));
  writeFileSync(modelPath, model);
  const transcript = goRun("./clients/internal/transcript", [packetsPath, modelPath]);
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
  assert.throws(apply(new Uint8Array(20).fill(2)), { code: "version", message: /version 2.*one release/ });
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
    [[3], /version/],
    [[2, 5, 0], /cut short/],
    [[2, 0, 0], /follow its end/],
    [[...start, 1, ...code], /cut short/],
    [[...start, 1, ...code, 0, 0], /follow its end/],
    [[...start, 0], /never coded/],
    [[...start, 2, ...code, 0, ...code, 0], /operand/],
    [[...start, 2, 5, 0, 0, 0, 0, 0, 0, ...code, 0], /operand/],
    [[...start, 1, 11, 0, 0, 4, 0, 0, 0, 0], /no value yet/],
    [[...start, 1, ...code, 2], /table that is missing/],
    [[...start, 1, ...code, 9, 0, 0, 0], /no value yet/],
    [[...start, 1, ...code, ...Array<number>(80).fill(1)], /too deep/],
    [[...start.slice(0, -2), 1, 1, 1, ...code, 0], /frequencies/],
  ] as const) {
    assert.throws(add([...model]), { code: "model", message });
  }
});

test("a model of version 1 still opens", () => {
  const file = readFileSync(`${ROOT}predictor/testdata/v1/snapshots/entropy.client`);
  assert.equal(file[0], 1);
  assert.equal(new Receiver().addModel(file), crc32(file) >>> 0);
});

test("a damaged model is refused, or else is taken for another", () => {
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
