// What a player sees on a bad link. The golden file holds the receiver to the reference; these say what is right.
import assert from "node:assert/strict";
import { test } from "node:test";

import { Entity, Receiver, type ReceiverOptions } from "../src/index.js";
import { type Observation, Sender } from "../src/sender/index.js";
import { Client } from "./client.js";
import { TICK } from "./rig.js";

/** One entity that runs along x, at a unit for each second of the game's time. */
class Game {
  readonly sender = new Sender({ tick: TICK, fields: "pos=0.001,health=1,spin=angle:1", noLearning: true });
  readonly client: Client;
  /** On the client's clock, and on the game's. */
  now = 0;
  time = 0;
  health = 100;

  constructor(options?: ReceiverOptions) {
    this.client = new Client(this.sender.join(), 0, new Receiver(options));
  }

  /** Plays some ticks, and returns what is drawn halfway through each. A pace of 0 is a pause. */
  play(ticks: number, { loss = 0, pace = 1, others = [] as Observation[] } = {}) {
    const { receiver } = this.client;
    this.client.loss = loss;
    return Array.from({ length: ticks }, () => {
      this.now += pace === 0 ? TICK : TICK / pace;
      this.time += pace === 0 ? 0 : TICK;
      const values = [this.health, (1.44 * this.time) % 360];
      this.sender.tick(this.time, [{ id: 0, pos: { x: this.time / 1000, y: 0 }, values }, ...others]);
      this.client.exchange(this.now);
      const [view, entity] = [receiver.view(this.now + TICK / 2), new Entity()];
      receiver.draw(view, 0, entity);
      return { time: view.time, x: entity.pos.x, health: entity.values[0], spin: entity.values[1] };
    });
  }

  get viewDelay(): number {
    return this.client.receiver.stats(this.now).viewDelay;
  }
}

test("a position is carried on through a loss, and a scalar is not", () => {
  const game = new Game();
  game.play(40);
  game.health = 30;
  game.play(1);
  const [last] = game.play(5, { loss: 1 }).slice(-1);
  assert.equal(last.health, 30);
  assert.ok(Math.abs(last.x - (41 * TICK + 100) / 1000) < 1e-6, String(last.x));
});

test("a fast spin does not turn back across a gap", () => {
  const game = new Game({ viewDelay: 400 });
  game.play(40);
  for (const { time, spin } of [...game.play(3, { loss: 1 }), ...game.play(12)]) {
    const miss = ((((1.44 * time - spin) % 360) + 540) % 360) - 180;
    assert.ok(Math.abs(miss) < 2, `${time}: ${spin}`);
  }
});

test("a pause is drawn exactly", () => {
  const game = new Game();
  game.play(40);
  const [last] = game.play(40, { pace: 0 }).slice(-1);
  assert.deepEqual([last.time, last.x], [2000, 2]);
});

test("the view delay rises with loss, within its cap, and is back ten seconds later", () => {
  const [free, capped] = [new Game(), new Game({ maxViewDelay: 80 })];
  for (const game of [free, capped]) game.play(100);
  const usual = free.viewDelay;
  for (const game of [free, capped]) game.play(600, { loss: 0.3 });
  assert.ok(free.viewDelay > 2 * usual && capped.viewDelay < 90, `${free.viewDelay} ${capped.viewDelay}`);
  free.play(200);
  assert.ok(free.viewDelay < usual + 10, `${free.viewDelay} ${usual}`);
});

test("a fixed delay that cannot be kept is refused", () => {
  assert.throws(() => new Game({ viewDelay: 4000 }).play(1), { code: "view-delay", message: /3000 ms/ });
});

test("slow motion is followed at its pace", () => {
  const game = new Game();
  game.play(40);
  game.play(60, { pace: 0.5 });
  const { receiver } = game.client;
  const { stalls } = receiver.stats(game.now);
  game.play(100, { pace: 0.5 });
  assert.equal(receiver.stats(game.now).stalls, stalls);
  assert.ok(Math.abs(receiver.view(game.now + 20).time - receiver.view(game.now).time - 10) < 1);
});

test("the world before a long outage does not flash up after it", () => {
  const game = new Game();
  game.play(40);
  game.play(400, { loss: 1 });
  const drawn = game.play(60).filter(({ x }) => x !== 0);
  assert.ok(drawn.length > 0 && drawn.every(({ x }) => x >= 22), JSON.stringify(drawn[0]));
});

test("an entity that lives between two frames appears and goes, and can be drawn at its time", () => {
  const game = new Game();
  const { client } = game;
  game.play(40);
  assert.deepEqual(client.events(game.now), [{ kind: "appeared", time: TICK, id: 0n, class: 0 }]);
  game.play(1, { others: [{ id: 5, pos: { x: 9, y: 0 }, values: [1, 0] }] });
  game.sender.remove(5);
  game.play(5);
  assert.deepEqual(client.events(game.now), [
    { kind: "appeared", time: 41 * TICK, id: 5n, class: 0 },
    { kind: "went", time: 42 * TICK, id: 5n, class: 0 },
  ]);
  const [view, entity] = [client.receiver.view(game.now), new Entity()];
  view.time = 41 * TICK;
  assert.ok(client.receiver.draw(view, 5, entity));
  assert.equal(entity.pos.x, 9);
});
