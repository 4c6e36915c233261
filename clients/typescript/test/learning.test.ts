import assert from "node:assert/strict";
import { test } from "node:test";

import { Learner, Sender, type SenderOptions } from "../src/sender/index.js";
import { go } from "../src/sender/library.js";
import { Client } from "./client.js";
import { FIELDS, liveCrowd, TICK } from "./rig.js";

const AVATARS = 64;
const GAME = { tick: TICK, fields: FIELDS };

/** Plays some seconds to one client, who must see everyone throughout. */
function play(options: SenderOptions, seconds: number) {
  const sender = new Sender(options);
  const client = new Client(sender.join());
  const nextTick = liveCrowd(seconds, AVATARS);
  for (let now = 0; now < 1000 * seconds; now += TICK) {
    sender.tick(now, nextTick());
    client.exchange(now);
    if (now > 500) assert.equal(client.ids(now).length, AVATARS);
  }
  return { sender, ...client.peer.stats() };
}

// This comes first, as memory never shrinks.
test("a sender that is closed while it learns leaves its memory to the next", async () => {
  const sizes: number[] = [];
  for (let match = 0; match < 40; match++) {
    const sender = new Sender(GAME);
    const peer = sender.join({ reliable: true });
    const nextTick = liveCrowd(match, 1000);
    for (let now = 0; now < 1500; now += TICK) sender.tick(now, nextTick());
    assert.ok(peer.packets().length > 0);
    peer.leave();
    await sender.close();
    sizes.push(go.memory.buffer.byteLength);
  }
  assert.ok(sizes[39] < 2 * sizes[7], String(sizes));
});

test("a sender learns by default, and its model starts the next match", () => {
  const plain = play({ ...GAME, noLearning: true }, 40);
  assert.deepEqual([plain.modelBytes, plain.overDelta, plain.sender.model()], [0, 1, undefined]);

  const learned = play(GAME, 40);
  assert.ok(learned.modelBytes > 0 && learned.overDelta < 0.7 && learned.bytes < plain.bytes, JSON.stringify(learned));

  const next = play({ model: learned.sender.model(), noLearning: true }, 5);
  assert.ok(next.modelBytes > 0 && next.overDelta < 0.7, JSON.stringify(next));
});

test("a new sender starts with the model of those that share its learner", async () => {
  const learner = new Learner();
  await play({ ...GAME, learner }, 40).sender.close();
  assert.ok(play({ ...GAME, learner }, 0.2).sender.model());
  assert.equal(play(GAME, 0.2).sender.model(), undefined);
  assert.throws(() => new Sender({ ...GAME, fields: "pos=1", learner }), /share a Learner/);
});
