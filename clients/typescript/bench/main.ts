// With no argument this times both ends on a synthetic crowd. Given files
// of "mlreckon sim --stream-model --packets", it times the receiver on those.
import { readFileSync } from "node:fs";

import { Receiver } from "../src/index.js";
import { Sender } from "../src/sender/index.js";
import { crowd, TICK, train } from "../test/rig.js";
import { benchLearning } from "./learning.js";
import { type Arrival, benchReceiver } from "./receiver.js";
import { benchSender } from "./sender.js";

/** The start of a long file is enough. */
const MOST_PACKETS = 3000;

function read(path: string): Arrival[] {
  const lines = readFileSync(path, "utf8").trimEnd().split("\n", MOST_PACKETS);
  return lines.map((line) => {
    const [time, packet] = line.split(" ");
    return { now: Number(time) / 1000, packet: Buffer.from(packet, "hex") };
  });
}

async function synthetic(): Promise<void> {
  console.log("Ten minutes of 64 synthetic avatars, from a cold start");
  console.table(benchLearning());
  const trained = await train(crowd(1, 64, 1000));
  const arrivals = (delta: boolean): Arrival[] => {
    const sender = new Sender({ model: trained.model, mtu: 8000, noLearning: true });
    if (delta) sender.setModel(undefined);
    const peer = sender.join({ reliable: true });
    peer.setClientModel(new Receiver().addModel(trained.clientFile));
    return crowd(2, 128, 1000).flatMap((observations, tick) => {
      sender.tick(tick * TICK, observations);
      return peer.packets().map((packet) => ({ now: tick * TICK, packet }));
    });
  };
  console.log("The receiver, on 128 synthetic avatars");
  console.table({ delta: benchReceiver(arrivals(true)), entropy: benchReceiver(arrivals(false), trained.clientFile) });
  console.log("The sender, on a synthetic crowd");
  console.table({ delta: benchSender(trained, true), entropy: benchSender(trained, false) });
}

const paths = process.argv.slice(2);
if (paths.length === 0) await synthetic();
else console.table(Object.fromEntries(paths.map((path) => [path, benchReceiver(read(path))])));
