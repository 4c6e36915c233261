import { CHART_POINTS, Connection } from "./connection.js";
import { drawCity, drawRates } from "./draw.js";
import { describe } from "./figures.js";

const REFRESH_MS = 500;
const RETRY_MS = 1000;
/** The server sends totals twice a second. After this long without any it is called silent, and then given up. */
const SILENT_MS = 2000;
const GIVE_UP_MS = 5000;

const find = (selector) => document.querySelector(selector);

let connection = new Connection(applyControls);
let reconnecting = false;

function reconnectIfLost() {
  if (!connection.closed && connection.silence < GIVE_UP_MS) return;
  connection.close();
  connection = new Connection(applyControls);
  reconnecting = true;
}

function applyControls() {
  const latency = find("#latency").valueAsNumber;
  const loss = find("#loss").valueAsNumber;
  find("output[for=latency]").value = `${latency} ms`;
  find("output[for=loss]").value = `${loss}%`;
  connection.send(JSON.stringify({ latency, loss: loss / 100 }));
}

function frame() {
  const now = performance.now();
  for (const lane of connection.lanes) {
    lane.receiver.view(now, lane.view);
    lane.avatars = drawCity(find(`#${lane.name} canvas`), connection.npcs, lane);
  }
  requestAnimationFrame(frame);
}

/** Returns why there are no figures to show, or undefined if there are. */
function trouble() {
  if (connection.closed || (reconnecting && !connection.answered)) {
    return "Reconnecting… If you restarted the demo, it may have printed a new address.";
  }
  if (connection.silence > SILENT_MS) return "The server is silent.";
  return connection.answered ? undefined : "Connecting…";
}

function showLane(lane, isLive) {
  const rate = lane.rates.at(-1);
  find(`#${lane.name} .rate b`).textContent = isLive && rate !== undefined ? Math.round(rate).toLocaleString("en") : "–";

  const { roundTrip, viewDelay, loss } = lane.receiver.stats(performance.now());
  const figures = {
    Avatars: lane.avatars,
    "Round trip": `${Math.round(roundTrip)} ms`,
    "View delay": `${Math.round(viewDelay)} ms`,
    Lost: `${Math.round(100 * loss)}%`,
  };
  const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
  find(`#${lane.name} dl`).replaceChildren(
    ...Object.entries(figures).flatMap(([name, value]) => [element("dt", name), element("dd", isLive ? value : "–")]),
  );
}

function showFigures() {
  const problem = trouble();
  for (const lane of connection.lanes) showLane(lane, problem === undefined);
  drawRates(find("#history canvas"), connection.lanes, CHART_POINTS);
  const { status, saving } = problem === undefined ? describe(connection.totals) : { status: problem, saving: "" };
  find("#saving").textContent = saving;
  // Setting it again would have a screen reader say it again.
  if (find("#status").textContent !== status) find("#status").textContent = status;
}

find("#controls").oninput = applyControls;
// A page that the browser keeps for Back would otherwise hold one of the server's sessions.
addEventListener("pagehide", () => connection.close());
applyControls();
showFigures();
setInterval(showFigures, REFRESH_MS);
setInterval(reconnectIfLost, RETRY_MS);
frame();
