/** A rate is the mean between the newest of the server's totals and the one this many before it. */
export const RATE_SPAN = 4;

/** Returns a lane's bytes a second over some totals, oldest first, or undefined if there are too few. */
export function rateOf(totals, lane) {
  if (totals.length < 2) return undefined;
  const [first, last] = [totals[0], totals.at(-1)];
  return (last.lanes[lane].bytes - first.lanes[lane].bytes) / (last.seconds - first.seconds);
}

/** Returns the status of the online lane, and its saving if that can be told. */
export function describe(totals) {
  const learning = { status: "The online side is still learning from what it sends.", saving: "still learning" };
  if (totals.length < 2) return learning;
  const [first, last] = [totals[0].lanes[1], totals.at(-1).lanes[1]];
  // A download is paid once, so a ratio of rates that includes it would mislead.
  if (last.modelBytes > first.modelBytes) {
    return { status: "The online side has learned a model, and is sending it to this page.", saving: "" };
  }
  if (!last.usesModel) return learning;
  const percent = Math.round(100 * (1 - rateOf(totals, 1) / rateOf(totals, 0)));
  const kilobytes = (last.modelBytes / 1000).toFixed(1);
  return {
    status: `The online side uses a model that it learned as it ran. Sending models has cost it ${kilobytes} kB.`,
    saving: `${Math.abs(percent)}% ${percent < 0 ? "more" : "fewer"}`,
  };
}
