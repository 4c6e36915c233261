const theme = getComputedStyle(document.documentElement);
const colour = (name) => theme.getPropertyValue(`--${name}`);
const range = (values) => [Math.min(...values), Math.max(...values)];

/** Clears a canvas, and returns its context and size in CSS pixels. */
function clear(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const [across, down] = [width, height].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  const pen = canvas.getContext("2d");
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  return { pen, width, height };
}

/** Draws the NPCs as dots and a lane's avatars as arrowheads, and returns how many avatars. +x is north and +y west. */
export function drawCity(canvas, npcs, { name, receiver, view }) {
  const MARGIN = 30; // yards round the outermost NPCs
  const { pen, width, height } = clear(canvas);
  const [south, north] = range(npcs.map((npc) => npc.x));
  const [east, west] = range(npcs.map((npc) => npc.y));
  const scale = Math.min(width / (west - east + 2 * MARGIN), height / (north - south + 2 * MARGIN));
  const left = ({ y }) => width / 2 + ((west + east) / 2 - y) * scale;
  const top = ({ x }) => height / 2 + ((north + south) / 2 - x) * scale;

  pen.fillStyle = colour("quiet");
  pen.globalAlpha = 0.35;
  for (const npc of npcs) pen.fillRect(left(npc) - 1.5, top(npc) - 1.5, 3, 3);

  const size = Math.max(width / 95, 4);
  let avatars = 0;
  pen.fillStyle = colour(name);
  pen.globalAlpha = 0.85;
  receiver.each(view, ({ pos, facing }) => {
    pen.beginPath();
    for (const corner of [0, 2.5, -2.5]) {
      pen.lineTo(left(pos) - size * Math.sin(facing + corner), top(pos) - size * Math.cos(facing + corner));
    }
    pen.fill();
    avatars++;
  });
  pen.globalAlpha = 1;
  return avatars;
}

/** Draws each lane's rates as a line that ends at the right edge, over a scale from 0. */
export function drawRates(canvas, lanes, points) {
  const [LEFT, RIGHT, PAD] = [48, 56, 8];
  const { pen, width, height } = clear(canvas);
  // The scale follows the usual rate, and a burst that brings a model may go off the top.
  const sorted = lanes[0].rates.toSorted((a, b) => a - b);
  const median = sorted[Math.floor(sorted.length / 2)] ?? 0;
  const most = 1000 * Math.max(Math.ceil((1.5 * median) / 1000), 1);
  const top = (rate) => height - PAD - (rate / most) * (height - 2 * PAD);
  pen.font = `12px ${getComputedStyle(canvas).fontFamily}`;
  pen.textBaseline = "middle";
  pen.textAlign = "right";
  for (const rate of [0, most / 2, most]) {
    pen.fillStyle = colour("rule");
    pen.fillRect(LEFT, top(rate), width - LEFT - RIGHT, 1);
    pen.fillStyle = colour("quiet");
    pen.fillText(rate.toLocaleString("en"), LEFT - 6, top(rate));
  }
  if (sorted.length === 0) return;

  pen.lineWidth = 2;
  pen.lineJoin = "round";
  pen.textAlign = "left";
  const highest = lanes.reduce((a, b) => (b.rates.at(-1) > a.rates.at(-1) ? b : a));
  for (const lane of lanes) {
    const { name, rates } = lane;
    pen.strokeStyle = pen.fillStyle = colour(name);
    pen.beginPath();
    for (const [i, rate] of rates.entries()) {
      pen.lineTo(width - RIGHT - ((rates.length - 1 - i) / (points - 1)) * (width - LEFT - RIGHT), top(rate));
    }
    pen.stroke();
    // One name sits above its line's end and the other below, so that they never overlap.
    const end = Math.min(Math.max(top(rates.at(-1)), 14), height - 14);
    pen.fillText(name, width - RIGHT + 6, end + (lane === highest ? -6 : 6));
  }
}
