// This runs in browsers too, so it uses nothing of Node's.
import { Entity, MAX_ACK, Receiver, type ViewEvent, WireError } from "../src/index.js";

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
  const player = new Player();
  let rows = 0;
  for (let at = 0; at < lines.length;) {
    for (const got of player.play(lines[at])) {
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
  const words = line.split(" ");
  const floatsAt = { at: 3, state: 4 }[words[0]] ?? words.length;
  return [...words.slice(0, floatsAt), ...words.slice(floatsAt).map(Number).map(spelled)].join(" ");
}

function spelled(value: number): string {
  return Object.is(value, -0) ? "-0" : String(value);
}

function micros(milliseconds: number): number {
  return Math.round(1000 * milliseconds);
}

function describe(entity: Readonly<Entity>): string {
  return [entity.id, entity.class, ...valuesOf(entity).map(spelled)].join(" ");
}

function describeEvent(event: ViewEvent): string {
  const rest = event.kind === "message" ? hex(event.data) : `${event.id} ${event.class}`;
  return `${event.kind} ${micros(event.time)} ${rest}`;
}

class Player {
  private receiver = new Receiver();
  private readonly decoded: string[] = [];

  /** Returns the lines that an input makes, its own first. */
  play(line: string): string[] {
    const [verb, first, second = ""] = line.split(" ");
    const time = Number(first) / 1000;
    switch (verb) {
      case "#":
        return [line];
      case "connect":
        this.connect(time, Number(second) / 1000);
        return [line];
      case "model":
        this.receiver.addModel(unhex(first));
        return [line];
      case "apply":
      case "refuse": {
        const refused = refuses(this.receiver.apply.bind(this.receiver, time, unhex(second)));
        return [`${refused ? "refuse" : "apply"} ${first} ${second}`, ...this.decoded.splice(0)];
      }
      case "ack": {
        const ack = new Uint8Array(MAX_ACK);
        return [`ack ${first} ${hex(ack.subarray(0, this.receiver.writeAck(time, ack)))}`];
      }
      case "look":
        return this.look(time);
      case "newest": {
        const entity = new Entity();
        const sent = this.receiver.newest(BigInt(first), entity);
        return sent === undefined ? [line] : [line, `state ${micros(sent)} ${describe(entity)}`];
      }
      default:
        return ["no more outcomes"];
    }
  }

  private connect(viewDelay: number, maxViewDelay: number): void {
    this.receiver = new Receiver({
      viewDelay,
      maxViewDelay,
      onDecoded: (time, rows) => {
        this.decoded.push(`body ${time}`);
        for (const row of rows) this.decoded.push(["row", row.id, row.class, ...row.numbers].join(" "));
      },
    });
  }

  private look(now: number): string[] {
    const { receiver } = this;
    const view = receiver.view(now);
    const { roundTrip, viewDelay, backlog, stalled, stalls } = receiver.stats(now);
    const lines = [
      `look ${micros(now)} ${hex(view.encode())}`,
      ["stats", micros(roundTrip), micros(viewDelay), backlog, stalled, stalls].join(" "),
      ...receiver.events(view).map(describeEvent),
    ];
    receiver.each(view, (entity) => lines.push(`at ${describe(entity)}`));
    return lines;
  }
}
