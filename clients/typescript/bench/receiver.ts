import { Receiver, View } from "../src/index.js";
import type { Row } from "../src/receiver/entries.js";
import { colyseus } from "./colyseus.js";
import { bestTimes, rounded, type Run, sum } from "./timing.js";

export interface Arrival {
  readonly now: number;
  readonly packet: Uint8Array;
}

const PASSES = 12;

/** Times the receiver beside @colyseus/schema on the same states. Each snapshot must be one packet. */
export function benchReceiver(arrivals: readonly Arrival[], clientFile?: Uint8Array): Record<string, number> {
  const decoded: Row[] = [];
  const reference = new Receiver({ onDecoded: (_, rows) => decoded.push(...rows) });
  if (clientFile) reference.addModel(clientFile);
  const states = arrivals.map(({ now, packet }) => {
    reference.apply(now, packet);
    return decoded.splice(0);
  });
  const entities = sum(states.map((rows) => rows.length));
  const theirs = colyseus(states);

  const ours =
    (draws: boolean): Run =>
    () => {
      const [receiver, view] = [new Receiver(), new View()];
      if (clientFile) receiver.addModel(clientFile);
      return (step) => {
        const { now, packet } = arrivals[step];
        receiver.apply(now, packet);
        if (draws) receiver.each(receiver.view(now, view), ignore);
      };
    };
  // The schema and the model are read once a connection, and are no snapshots.
  const runs = [ours(false), ours(true), ...theirs.map(({ run }) => run)];
  const [decode, both, ...theirDecodes] = bestTimes(runs, arrivals.length, PASSES).map(
    (times) => sum(times.filter((_, step) => states[step].length > 0)) / entities,
  );
  const colyseusDecode = Math.min(...theirDecodes);
  const colyseusBytes = Math.min(...theirs.map((declared) => declared.bytes));
  const bytes = sum(arrivals.map(({ packet }, step) => (states[step].length > 0 ? packet.length : 0)));
  return {
    "µs to decode 128": rounded((128 * decode) / 1000),
    "to draw them": rounded((128 * (both - decode)) / 1000),
    "colyseus, best µs": rounded((128 * colyseusDecode) / 1000),
    "times as fast": rounded(colyseusDecode / decode),
    "bytes each": rounded(bytes / entities),
    "colyseus, best bytes": rounded(colyseusBytes / entities),
  };
}

function ignore(): void {
  // The entity has been worked out by now.
}
