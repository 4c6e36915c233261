import { drawCity, drawRates } from "./draw.js";
import { MAX_ACK, Receiver, View } from "./receiver.js";

/** Figures are refreshed this often, and a rate is the mean over this many readings. */
const READING_MS = 500;
const RATE_READINGS = 4;
const CHART_POINTS = 120;

const find = (selector) => document.querySelector(selector);

/** In the order of the number that starts each binary message. */
const lanes = ["delta", "entropy"].map((name) => ({
  name,
  receiver: new Receiver(),
  view: new View(),
  avatars: 0,
  readings: [],
  rates: [],
}));
let npcs = [];
let modelBytes = 0;

const socket = new WebSocket(`ws://${location.host}/socket`);
socket.binaryType = "arraybuffer";
socket.onopen = applyControls;
socket.onmessage = ({ data }) => {
  if (typeof data === "string") ({ npcs = npcs, modelBytes = modelBytes } = JSON.parse(data));
  else receive(new Uint8Array(data));
};

const ack = new Uint8Array(1 + MAX_ACK);

/** Acknowledges at once, and not on the next frame, as a hidden tab has no frames. */
function receive(message) {
  const { receiver } = lanes[message[0]];
  receiver.apply(performance.now(), message.subarray(1));
  const length = receiver.writeAck(performance.now(), ack.subarray(1));
  ack[0] = message[0];
  if (length > 0) socket.send(ack.subarray(0, 1 + length));
}

function applyControls() {
  const [latency, loss] = [find("#latency").valueAsNumber, find("#loss").valueAsNumber];
  find("output[for=latency]").value = `${latency} ms`;
  find("output[for=loss]").value = `${loss}%`;
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ latency, loss: loss / 100 }));
}

function frame() {
  const now = performance.now();
  for (const lane of lanes) {
    lane.receiver.view(now, lane.view);
    lane.avatars = drawCity(find(`#${lane.name} canvas`), npcs, lane);
  }
  requestAnimationFrame(frame);
}

function showLane(lane, now) {
  const { bytes, roundTrip, viewDelay, loss } = lane.receiver.stats(now);
  lane.readings = [...lane.readings.slice(-RATE_READINGS), { now, bytes }];
  const [first] = lane.readings;
  if (first.now === now) return;
  const rate = (1000 * (bytes - first.bytes)) / (now - first.now);
  lane.rates = [...lane.rates.slice(1 - CHART_POINTS), rate];

  find(`#${lane.name} .rate b`).textContent = Math.round(rate).toLocaleString("en");
  const figures = {
    Avatars: lane.avatars,
    "Round trip": `${Math.round(roundTrip)} ms`,
    "View delay": `${Math.round(viewDelay)} ms`,
    Lost: `${Math.round(100 * loss)}%`,
  };
  const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
  find(`#${lane.name} dl`).replaceChildren(
    ...Object.entries(figures).flatMap(([name, value]) => [element("dt", name), element("dd", value)]),
  );
}

/** Returns the status, and the saving once there is one. */
function summary(now) {
  const model = `${Math.round(modelBytes / 1000)} kB`;
  if (socket.readyState > WebSocket.OPEN) return ["The demo has stopped. Start it again, and open its address."];
  if (modelBytes === 0) return ["Training a small model. Until then, both sides send delta."];
  const [delta, entropy] = lanes.map((lane) => lane.rates.at(-1));
  const { overDelta } = lanes[1].receiver.stats(now);
  if (!(overDelta > 0 && overDelta < 1 && delta > 0)) return [`Sending the model, ${model}, on the same connection.`];
  const percent = Math.round(100 * (1 - entropy / delta));
  return [
    `A model of ${model} was trained and swapped in, with no reconnection.`,
    `${Math.abs(percent)}% ${percent < 0 ? "more" : "fewer"}`,
  ];
}

function showFigures() {
  const now = performance.now();
  for (const lane of lanes) showLane(lane, now);
  drawRates(find("#history canvas"), lanes, CHART_POINTS);
  const [status, saving = ""] = summary(now);
  find("#saving").textContent = saving;
  // Setting it again would have a screen reader say it again.
  if (find("#status").textContent !== status) find("#status").textContent = status;
}

find("#controls").oninput = applyControls;
applyControls();
showFigures();
setInterval(showFigures, READING_MS);
frame();
