import { RATE_SPAN, rateOf } from "./figures.js";
import { MAX_ACK, Receiver, View, WireError } from "./receiver.js";

/** In the order of the number that starts each binary message. */
const LANES = ["delta", "online"];
export const CHART_POINTS = 120;

const ack = new Uint8Array(1 + MAX_ACK);

/** One WebSocket to the server, and all that has arrived on it. The server starts afresh for each. */
export class Connection {
  lanes = LANES.map((name) => ({ name, receiver: new Receiver(), view: new View(), avatars: 0, rates: [] }));
  npcs = [];
  /** The server's latest totals, oldest first. */
  totals = [];
  /** Whether the server has sent anything. */
  answered = false;

  #heardAt = performance.now();
  #socket = new WebSocket(`ws://${location.host}/socket`);

  constructor(onOpen) {
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onopen = onOpen;
    this.#socket.onmessage = ({ data }) => {
      this.answered = true;
      this.#heardAt = performance.now();
      if (typeof data === "string") this.#takeUpdate(JSON.parse(data));
      else this.#takePacket(new Uint8Array(data));
    };
  }

  get closed() {
    return this.#socket.readyState > WebSocket.OPEN;
  }

  /** The milliseconds since the server last sent anything. */
  get silence() {
    return performance.now() - this.#heardAt;
  }

  send(message) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(message);
  }

  close() {
    this.#socket.close();
  }

  #takeUpdate({ npcs, totals }) {
    if (npcs) this.npcs = npcs;
    if (!totals) return;
    this.totals = [...this.totals.slice(-RATE_SPAN), totals];
    for (const [i, lane] of this.lanes.entries()) {
      const rate = rateOf(this.totals, i);
      if (rate !== undefined) lane.rates = [...lane.rates.slice(1 - CHART_POINTS), rate];
    }
  }

  /** Acknowledges at once, and not on the next frame, as a hidden tab has no frames. */
  #takePacket(message) {
    const { receiver } = this.lanes[message[0]];
    try {
      receiver.apply(performance.now(), message.subarray(1));
    } catch (error) {
      // A refused packet counts as lost, and the sender makes up for it.
      if (!(error instanceof WireError)) throw error;
    }
    const length = receiver.writeAck(performance.now(), ack.subarray(1));
    ack[0] = message[0];
    if (length > 0) this.send(ack.subarray(0, 1 + length));
  }
}
