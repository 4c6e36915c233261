import { join } from "node:path";

import { Receiver } from "../src/index.js";
import { type Peer, Sender } from "../src/sender/index.js";
import { crowd, goRun, TICK, type Trained } from "../test/rig.js";
import { bestTimes, rounded, type Run, sum } from "./timing.js";

const PLAYERS = 100;
const RADIUS = 50;
const PASSES = 20;

/** Times the sender in WebAssembly beside native Go. Every player is a reliable peer that sees those nearby. */
export function benchSender(trained: Trained, delta: boolean): Record<string, number> {
  const ticks = crowd(3, PLAYERS, 100);
  const modelId = new Receiver().addModel(trained.clientFile);
  let peers: Peer[] = [];
  const run: Run = () => {
    const sender = new Sender({ model: trained.model, interestRadius: RADIUS, noLearning: true });
    if (delta) sender.setModel(undefined);
    peers = ticks[0].map(({ id }) => {
      const peer = sender.join({ reliable: true });
      peer.setClientModel(modelId);
      peer.follow(id);
      return peer;
    });
    return (tick) => {
      sender.tick(tick * TICK, ticks[tick]);
      for (const peer of peers) peer.packets();
    };
  };
  const [wasm] = bestTimes([run], ticks.length, PASSES);
  const updates = sum(peers.map((peer) => peer.stats().updates));

  const model = join(trained.folder, "entropy.mlreckon");
  const input = JSON.stringify({ model, delta, interestRadius: RADIUS, peers: PLAYERS, passes: PASSES, ticks });
  const native = JSON.parse(goRun("./clients/internal/ticktime", [], input)) as number[];
  return {
    "avatars in view": Math.round(updates / PLAYERS / ticks.length),
    "ns for each avatar and peer": rounded(sum(wasm) / updates),
    "native Go": rounded(sum(native) / updates),
    "times as slow": rounded(sum(wasm) / sum(native)),
  };
}
