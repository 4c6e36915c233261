import assert from "node:assert/strict";
import { test } from "node:test";

import { Entity, MAX_MESSAGE } from "../src/index.js";
import { type Observation, Sender, sequence } from "../src/sender/index.js";
import { Client } from "./client.js";
import { valuesOf } from "./replay.js";
import { crowd, FIELDS, TICK, train } from "./rig.js";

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

test("a class's weight gives it more of a budget", () => {
  const fields = [{ name: "pos", kind: "vector", step: 0.001 }] as const;
  const sender = new Sender({
    tick: TICK,
    classes: [
      { name: "prop", fields },
      { name: "player", fields, weight: 20 },
    ],
  });
  const client = new Client(sender.join());
  const ages = [0, 0];
  for (const [tick, observations] of crowd(1, 400, 60).entries()) {
    sender.tick(
      tick * TICK,
      observations.map((o, id) => ({ ...o, class: Number(id < 20) })),
    );
    client.exchange(tick * TICK, 400);
    if (tick < 30) continue;
    for (let id = 0; id < 40; id++)
      ages[Number(id < 20)] += tick * TICK - (client.receiver.newest(id, new Entity()) ?? 0);
  }
  assert.ok(ages[1] < ages[0] / 2, String(ages));
});

test("an engine's axes and yaw are drawn as they were given", () => {
  const pos = { x: 1, y: 2, z: 3 };
  for (const [axes, facing, flat] of [
    ["z-up", -1, { ...pos, z: 0 }],
    ["unity", 270, { ...pos, y: 0 }],
    ["godot", -1, { ...pos, y: 0 }],
    ["unreal", -90, { ...pos, z: 0 }],
  ] as const) {
    const sender = new Sender({ tick: TICK, fields: "pos=0.5,facing=0.1", planar: true, axes });
    const client = new Client(sender.join());
    sender.tick(0, [{ id: 1, pos, facing }]);
    client.exchange(0);
    const drawn = new Entity();
    assert.equal(client.receiver.newest(1, drawn), 0);
    assert.deepEqual([drawn.pos.x, drawn.pos.y, drawn.pos.z], [flat.x, flat.y, flat.z], axes);
    assert.ok(Math.abs(drawn.facing - facing) < 0.01, `${axes}: ${drawn.facing}`);
  }
});

test("without checksums each packet is two bytes shorter", () => {
  const [checked, unchecked] = [false, true].map((noChecksum) => {
    const sender = new Sender({ tick: TICK, fields: FIELDS, noChecksum });
    const client = new Client(sender.join());
    const sizes = crowd(1, 4, 10).map((observations, tick) => {
      sender.tick(tick * TICK, observations);
      return client.exchange(tick * TICK);
    });
    assert.equal(client.receiver.newest(3, new Entity()), 9 * TICK);
    return sizes[9];
  });
  assert.equal(checked - unchecked, 2);
});

test("only an entity's owner is sent its private fields", () => {
  const sender = new Sender({ tick: TICK, fields: "pos=1,ammo=owner:discrete,health=1", interestRadius: 10 });
  const [owner, other] = [new Client(sender.join()), new Client(sender.join())];
  owner.peer.follow(1);
  owner.peer.own(1);
  for (let now = 0; now <= 500; now += TICK) {
    sender.tick(
      now,
      line(2).map((o) => ({ ...o, values: [now, 80] })),
    );
    for (const client of [owner, other]) client.exchange(now);
  }
  const valuesAt = ({ receiver }: Client, id: number) => {
    const entity = new Entity();
    return [receiver.newest(id, entity), ...entity.values];
  };
  assert.deepEqual(valuesAt(owner, 1), [500, 500, 80]);
  assert.deepEqual(valuesAt(owner, 0), [500, NaN, 80]);
  assert.deepEqual(valuesAt(other, 1), [500, NaN, 80]);
  assert.equal(other.receiver.newest(2, new Entity()), undefined);
  assert.equal(other.receiver.classes[0].fields[1].ownerOnly, true);
});

test("messages arrive once and in order on a bad link, and a broadcast reaches those who see its entity", () => {
  const sender = new Sender({ tick: TICK, fields: "pos=1" });
  const [seeing, blind] = [new Client(sender.join(), 0.3), new Client(sender.join())];
  blind.peer.setRelevant([0]);
  const sent = Array.from({ length: 40 }, (_, i) => new Uint8Array(i === 7 ? MAX_MESSAGE : i).fill(i));
  const got: Uint8Array[][] = [[], []];
  for (let tick = 0; tick < 160; tick++) {
    const message = sent.at(tick);
    if (message && tick % 2 === 0) seeing.peer.send(message);
    else if (message) sender.broadcast(1, message);
    sender.tick(tick * TICK, line(2));
    for (const [i, client] of [seeing, blind].entries()) {
      client.exchange(tick * TICK);
      for (const event of client.events(tick * TICK)) if (event.kind === "message") got[i].push(event.data);
    }
  }
  assert.deepEqual(got, [sent, []]);

  assert.throws(blind.peer.send.bind(blind.peer, new Uint8Array(MAX_MESSAGE + 1)), /message/);
  assert.throws(() => {
    for (let i = 0; i < 1000; i++) blind.peer.send(new Uint8Array(MAX_MESSAGE));
  }, /backlog|wait/);
  assert.throws(sender.broadcast.bind(sender, 0, new Uint8Array(MAX_MESSAGE)), /backlog|wait/);
  assert.deepEqual([seeing.peer.stats().missedMessages, blind.peer.stats().missedMessages], [0, 1]);
});

test("a model trained on a recording is swapped in, and the bytes fall", async () => {
  const { model, clientFile } = await train(crowd(1, 16, 400));
  const sender = new Sender({ tick: TICK, fields: FIELDS, noLearning: true });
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
  assert.throws(() => new Sender({ tick: TICK, fields: FIELDS, axes: "y-up" as "unity" }), /axes must be.*"y-up"/);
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
