import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";

import { Sender } from "../src/sender/index.js";
import { scratch, TICK } from "./rig.js";

const folder = scratch();

/** Returns each recorded observation's x. */
function recorded(path: string): number[] {
  const [, header = "", ...rows] = readFileSync(path, "utf8").trimEnd().split("\n");
  return rows.map((row) => Number(row.split(",")[header.split(",").indexOf("x")]));
}

test("a recording is written as the game goes on, and a new one ends it", async () => {
  const sender = new Sender({ tick: TICK, fields: "pos=1" });
  const tick = (x: number) => {
    sender.tick(x * TICK, [{ id: 1, pos: { x, y: 0 } }]);
  };
  const [first, second] = [join(folder, "first.csv"), join(folder, "second.csv")];
  const recorder = sender.record(first);
  for (let x = 0; x < 100; x++) {
    tick(x);
    while (recorded(first).length <= x) await setTimeout(1);
  }
  tick(100);
  sender.record(second);
  tick(101);
  await Promise.all([recorder.close(), sender.close()]);
  assert.deepEqual([recorded(first), recorded(second), recorder.dropped], [[...Array(101).keys()], [101], 0]);
});

test("a file that exists is left alone", () => {
  const path = join(folder, "kept.csv");
  writeFileSync(path, "kept");
  assert.throws(() => new Sender({ tick: TICK, fields: "pos=1" }).record(path), { code: "EEXIST" });
  assert.equal(readFileSync(path, "utf8"), "kept");
});

test("a process that never closes its recorder still ends, and loses nothing", async () => {
  const path = join(folder, "unclosed.csv");
  const program = `
    import { Sender } from ${JSON.stringify(new URL("../src/sender/index.js", import.meta.url))};
    const sender = new Sender({ tick: 50, fields: "pos=1" });
    sender.record(process.argv[1]);
    for (let x = 0; x < 3; x++) sender.tick(50 * x, [{ id: 1, pos: { x, y: 0 } }]);`;
  const child = spawn(process.execPath, ["--input-type=module", "--eval", program, path], { stdio: "inherit" });
  assert.deepEqual(await once(child, "exit"), [0, null]);
  assert.deepEqual(recorded(path), [0, 1, 2]);
});

test("from a failed write on, observations count as dropped", { skip: process.platform === "win32" }, () => {
  const path = join(folder, "full.csv");
  const program = `
    import { setTimeout } from "node:timers/promises";
    import { Sender } from ${JSON.stringify(new URL("../src/sender/index.js", import.meta.url))};
    const sender = new Sender({ tick: 50, fields: "pos=1" });
    const recorder = sender.record(process.argv[1]);
    const crowd = Array.from({ length: 1000 }, (_, id) => ({ id, pos: { x: id, y: 0 } }));
    sender.tick(0, crowd);
    for (let waited = 0; recorder.dropped === 0 && waited < 10_000; waited++) await setTimeout(1);
    sender.tick(50, crowd);
    console.log(String(recorder.dropped), await recorder.close().catch((error) => error.code));`;
  // The limit on a file's size lets the header through, and not a tick.
  const limited = [
    "-c",
    'ulimit -f 2 && exec "$@"',
    "sh",
    process.execPath,
    "--input-type=module",
    "-e",
    program,
    path,
  ];
  assert.equal(execFileSync("sh", limited, { encoding: "utf8" }), "2000 EFBIG\n");
});
