import assert from "node:assert/strict";
import { test } from "node:test";

import { Entity, MAX_ACK, Receiver } from "../src/index.js";
import { type Observation, type Peer, Sender, sequence } from "../src/sender/index.js";
import { valuesOf } from "./replay.js";
import { crowd, FIELDS, seeded, TICK, train } from "./rig.js";

/** A receiver whose packets and acks arrive at once, or never. */
class Client {
  readonly receiver = new Receiver();
  private readonly random = seeded(9);

  constructor(
    readonly peer: Peer,
    private readonly loss = 0,
  ) {}

  /** Returns the bytes that were sent. */
  exchange(now: number, budget?: number): number {
    const packets = this.peer.packets(budget);
    for (const packet of packets) if (this.random() >= this.loss) this.receiver.apply(now, packet);
    const ack = new Uint8Array(MAX_ACK);
    const length = this.receiver.writeAck(now, ack);
    if (length > 0 && this.random() >= this.loss) this.peer.ack(now, ack.subarray(0, length));
    return Buffer.concat(packets).length;
  }

  ids(now: number): bigint[] {
    const ids: bigint[] = [];
    this.receiver.each(this.receiver.view(now), ({ id }) => ids.push(id));
    return ids.sort((a, b) => Number(a - b));
  }
}

const line = (count: number): Observation[] => Array.from({ length: count }, (_, id) => ({ id, pos: { x: id, y: 0 } }));

test("every kind of field arrives, and a rewind gives exactly what was drawn", () => {
  const classes = [
    {
      name: "player",
      fields: [
        { name: "pos", kind: "vector", step: 0.25 },
        { name: "facing", kind: "angle", step: 1 },
        { name: "aim", kind: "vector", step: 0.5 },
        { name: "head", kind: "rotation", step: 0.1 },
        { name: "weapon", kind: "discrete", step: 0 },
      ],
    },
    {
      name: "bäll",
      fields: [
        { name: "vel", kind: "vector", step: 1 },
        { name: "rotation", kind: "rotation", step: 0.5 },
      ],
    },
  ] as const;
  const [player, ball] = [2n ** 64n - 1n, 2n ** 53n + 1n];
  const sender = new Sender({ tick: TICK, classes });
  const { peer, receiver } = new Client(sender.join(), 0);
  const client = new Client(sender.join(), 0.2);
  const drawn = new Entity();
  let compared = 0;
  for (let now = 0; now < 5000; now += TICK) {
    const [z, w] = [Math.sin(now / 300), Math.cos(now / 300)];
    sender.tick(now, [
      { id: player, pos: { x: now / 100, y: 2, z: 3 }, facing: now / 500, values: [4, 5, 6, 0, 0, 1, 0, -7] },
      { id: ball, class: 1, pos: { x: 0, y: 0 }, vel: { x: 8, y: 9 }, rotation: { x: 0, y: 0, z, w } },
    ]);
    client.exchange(now);
    for (const packet of peer.packets()) {
      receiver.apply(now, packet);
      peer.delivered(now, sequence(packet));
    }
    const view = client.receiver.view(now + 17);
    for (const id of [player, ball]) {
      const there = client.receiver.draw(view, id, drawn);
      const rewound = client.peer.rewind(view.encode(), id);
      assert.deepEqual(
        rewound && [rewound.id, rewound.class, valuesOf(rewound)],
        there ? [id, drawn.class, valuesOf(drawn)] : undefined,
      );
      compared += Number(there);
    }
  }
  assert.ok(compared > 150);
  assert.deepEqual(receiver.classes, classes);
  const view = receiver.view(4950);
  assert.ok(receiver.draw(view, player, drawn));
  assert.deepEqual([drawn.pos.y, drawn.pos.z, ...drawn.values], [2, 3, 4, 5, 6, 0, 0, 1, 0, -7]);
  assert.ok(Math.abs(drawn.pos.x - view.time / 100) < 0.125);
  assert.ok(receiver.draw(view, ball, drawn));
  assert.deepEqual([drawn.class, drawn.vel.x, drawn.vel.y, drawn.values.length], [1, 8, 9, 0]);

  assert.equal(peer.stats().loss, 0);
  assert.equal(peer.stats().bytes, receiver.stats(4950).bytes);
  const { loss, viewDelay, stalls } = client.receiver.stats(4950);
  assert.ok(loss > 0.1 && loss < 0.3 && viewDelay > TICK && stalls > 0, `${loss} ${viewDelay} ${stalls}`);
});

test("interest, removals and budgets limit what a client is sent", () => {
  const sender = new Sender({ tick: TICK, fields: "pos=0.1", interestRadius: 2.5 });
  const [near, chosen, poor] = [sender.join(), sender.join(), sender.join()].map((peer) => new Client(peer));
  near.peer.follow(10);
  chosen.peer.setRelevant([3n, 4, 999]);
  for (let now = 0; now <= 3000; now += TICK) {
    if (now === 1000) sender.remove(4);
    sender.tick(
      now,
      line(400).filter(({ id }) => id !== 4 || now < 1000),
    );
    near.exchange(now);
    chosen.exchange(now);
    assert.ok(poor.exchange(now, 400) <= 400);
    if (now === TICK) assert.ok(poor.peer.stats().backlog > 0);
  }
  assert.deepEqual(near.ids(3000), [8n, 9n, 11n, 12n]);
  assert.deepEqual([chosen.ids(3000), chosen.peer.relevant()], [[3n], [3n]]);
  assert.equal(poor.ids(3000).length, 399);

  poor.peer.leave();
  sender.tick(3050, line(400));
  assert.deepEqual(poor.peer.packets(), []);
});

test("a model trained on a recording is swapped in, and the bytes fall", async () => {
  const { model, clientFile } = await train(crowd(1, 16, 400));
  const sender = new Sender({ tick: TICK, fields: FIELDS });
  const clients = [new Client(sender.join(), 0.05), new Client(sender.join({ reliable: true }))];
  const bytes = [0, 0, 0];
  for (const [tick, observations] of crowd(2, 64, 450).entries()) {
    if (tick === 150) sender.setModel(model);
    sender.tick(tick * TICK, observations);
    for (const client of clients) {
      bytes[Math.floor(tick / 150)] += client.exchange(tick * TICK);
      if (tick > 10) assert.equal(client.ids(tick * TICK).length, 64);
    }
  }
  assert.ok(bytes[2] < 0.85 * bytes[0], String(bytes));
  for (const { peer, receiver } of clients)
    assert.ok(Math.max(peer.stats().overDelta, receiver.stats(0).overDelta) < 0.9);

  // A model gives the settings, and a client that holds it is not sent it.
  const fresh = new Sender({ model });
  const client = new Client(fresh.join({ reliable: true }));
  client.peer.setClientModel(client.receiver.addModel(clientFile));
  for (const [tick, observations] of crowd(2, 8, 20).entries()) {
    fresh.tick(tick * TICK, observations);
    client.exchange(tick * TICK);
  }
  assert.ok(client.peer.stats().bytes < clientFile.length && client.peer.stats().overDelta < 1);
  assert.throws(() => new Sender({ model, fields: "pos=1" }), /trained for other fields/);
});

test("bad input is refused with the cause", async () => {
  assert.throws(() => new Sender({ tick: TICK }), /needs fields/);
  assert.throws(() => new Sender({ fields: FIELDS }), /tick must be/);
  assert.throws(() => new Sender({ tick: NaN, fields: FIELDS }), /tick is NaN/);
  assert.throws(() => new Sender({ tick: TICK, fields: "pos=-1" }), /"pos": the step/);
  assert.throws(() => new Sender({ tick: TICK, fields: FIELDS, ...{ radius: 5 } }), /unknown field "radius"/);

  const sender = new Sender({ tick: TICK, fields: FIELDS });
  const client = new Client(sender.join());
  const tick = (now: number, bad: Partial<Observation>) =>
    sender.tick.bind(sender, now, [...line(2), { ...line(3)[2], ...bad }]);
  assert.throws(tick(100, { id: -1 }), /not an id/);
  assert.throws(tick(100, { id: 2 ** 53 }), /not an id/);
  assert.throws(tick(100, { class: 0.5 }), /its place/);
  assert.throws(tick(100, { pos: undefined }), /entity 2: it needs a pos/);
  assert.throws(tick(100, { class: 1 }), /class 1 is not among/);
  assert.throws(tick(150, { values: [1] }), /take 0 values, not 1/);
  assert.throws(tick(0, {}), /time went back/);
  for (let now = 200; now < 500; now += TICK) {
    assert.throws(tick(now, { pos: { x: NaN, y: 0 } }), /avatar 2/);
    client.exchange(now);
  }
  assert.deepEqual(client.ids(450), [0n, 1n]);

  assert.throws(sender.setModel.bind(sender, Buffer.from("no model")), /model/);
  assert.throws(client.peer.ack.bind(client.peer, 500, new Uint8Array(1 << 20)), /malformed/);
  assert.throws(() => client.peer.rewind(new Uint8Array(3), 0), /18 bytes/);
  await sender.close();
  assert.throws(tick(500, {}), /closed/);
});
