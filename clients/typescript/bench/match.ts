// Plays ten minutes of 64 avatars to one peer, and prints the figures as JSON.
import { Sender } from "../src/sender/index.js";
import { go } from "../src/sender/library.js";
import { FIELDS, liveCrowd, TICK } from "../test/rig.js";
import { rounded, sum } from "./timing.js";

const MATCH_MS = 600_000;

function cpuMilliseconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

const nextTick = liveCrowd(4, 64);
const sender = new Sender({ tick: TICK, fields: FIELDS, noLearning: process.argv[2] === "no-learning" });
const peer = sender.join({ reliable: true });

const matchStart = cpuMilliseconds();
const times = Array.from({ length: MATCH_MS / TICK }, (_, tick) => {
  const observations = nextTick();
  const cpuStart = cpuMilliseconds();
  const start = performance.now();
  sender.tick(tick * TICK, observations);
  peer.packets();
  // The clock also counts other processes, and CPU time also counts the compiler's threads.
  return Math.min(performance.now() - start, cpuMilliseconds() - cpuStart);
});
const cpu = cpuMilliseconds() - matchStart;

// The first tick sets up the sender, with or without learning.
const sorted = times.slice(1).sort((a, b) => b - a);
console.log(
  JSON.stringify({
    "% of a core": rounded((100 * cpu) / MATCH_MS),
    "mean tick, ms": rounded(sum(sorted) / sorted.length),
    "99.9%": rounded(sorted[Math.floor(sorted.length / 1000)]),
    worst: rounded(sorted[0]),
    "ticks over 1 ms": sorted.filter((time) => time > 1).length,
    "memory, MB": rounded(go.memory.buffer.byteLength / 1e6),
    "kB sent": rounded(peer.stats().bytes / 1000),
  }),
);
