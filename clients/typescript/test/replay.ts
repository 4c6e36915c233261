// This runs in browsers too, so it uses nothing of Node's.
import { type Entity, MAX_ACK, Receiver, WireError } from "../src/index.js";

export function hex(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

function unhex(text: string): Uint8Array {
  return Uint8Array.from(text.match(/../g) ?? [], (pair) => parseInt(pair, 16));
}

/** Returns what is drawn of an entity, in the order of a transcript. */
export function valuesOf({ pos, vel, facing, rotation: q, values }: Readonly<Entity>): number[] {
  return [pos.x, pos.y, pos.z, vel.x, vel.y, vel.z, facing, q.x, q.y, q.z, q.w, ...values];
}

/** Says whether an action is refused. Any other error passes through. */
export function refuses(action: () => unknown): boolean {
  try {
    action();
    return false;
  } catch (error) {
    if (error instanceof WireError) return true;
    throw error;
  }
}

/** Plays the inputs of a transcript, and checks each line against the reference's. It returns the count of rows. */
export function replay(lines: readonly string[]): number {
  let receiver = new Receiver();
  let rows = 0;
  for (let at = 0; at < lines.length;) {
    if (lines[at] === "connect") receiver = new Receiver();
    for (const got of play(receiver, lines[at])) {
      const want = respelled(lines.at(at) ?? "the end");
      at++;
      if (got !== want) throw new Error(`line ${at}: got "${got}", want "${want}"`);
      if (got.startsWith("row")) rows++;
    }
  }
  return rows;
}

/** Go and JavaScript spell the same float differently. */
function respelled(line: string): string {
  if (!line.startsWith("at ")) return line;
  const [verb, id, ...values] = line.split(" ");
  return [verb, id, ...values.map(Number)].join(" ");
}

function play(receiver: Receiver, line: string): string[] {
  const [verb, time, bytes = ""] = line.split(" ");
  const now = Number(time) / 1000;
  switch (verb) {
    case "#":
    case "connect":
      return [line];
    case "model":
      receiver.addModel(unhex(time));
      return [line];
    case "apply":
    case "refuse": {
      const packet = unhex(bytes);
      if (refuses(receiver.apply.bind(receiver, now, packet))) return [`refuse ${time} ${bytes}`];
      const rows = receiver.rows().map((row) => ["row", row.id, row.class, ...row.numbers].join(" "));
      return [`apply ${time} ${bytes}`, ...rows];
    }
    case "ack": {
      const ack = new Uint8Array(MAX_ACK);
      return [`ack ${time} ${hex(ack.subarray(0, receiver.writeAck(now, ack)))}`];
    }
    case "look": {
      const view = receiver.view(now);
      const lines = [`look ${time} ${hex(view.encode())}`];
      receiver.each(view, (entity) => lines.push(["at", entity.id, entity.class, ...valuesOf(entity)].join(" ")));
      return lines;
    }
    default:
      return ["no more outcomes"];
  }
}
