import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { delimiter } from "node:path";
import { test } from "node:test";

import { replay } from "./replay.js";
import { golden } from "./transcript.js";

test("the golden packets give the reference's rows, refusals, acks, views and drawn values", () => {
  assert.ok(replay(golden()) > 0);
});

// TRANSCRIPTS lists files that clients/internal/transcript wrote, as PATH lists folders.
for (const path of process.env.TRANSCRIPTS?.split(delimiter) ?? []) {
  test(`${path} does too`, (t) => {
    const rows = replay(readFileSync(path, "utf8").trimEnd().split("\n"));
    assert.ok(rows > 0);
    t.diagnostic(`${rows} rows`);
  });
}
