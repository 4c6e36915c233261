import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { build } from "esbuild";
import { launch } from "puppeteer-core";

import { findProgram, scratch } from "./rig.js";
import { ROOT } from "./transcript.js";

const PACKAGE = join(ROOT, "clients/typescript");
const game = scratch();
const run = (command: string, ...args: string[]) =>
  execFileSync(command, args, { cwd: game, encoding: "utf8", stdio: "pipe" });

// The package is built already, and building again would pull it from under the other tests.
run("npm", "pack", "--ignore-scripts", PACKAGE);
run("npm", "install", "--offline", "--prefix", ".", "./mlreckon-0.1.0.tgz");

/** Saves the README's program in a language. */
function save(language: string, name: string): void {
  const [, program] = readFileSync(join(PACKAGE, "README.md"), "utf8").split("```" + language + "\n");
  const [text] = program.split("```");
  assert.ok(text.split("\n").length <= 30);
  writeFileSync(join(game, name), text);
}

test("the README's Node program runs", () => {
  save("js", "server.mjs");
  assert.equal(run(process.execPath, "server.mjs"), "7n 100\n");
  assert.match(readFileSync(join(game, "play.csv"), "utf8"), /\n2\.000000,7,/);
});

test("the README's Node program runs as a bundle, away from the package", async () => {
  save("js", "bundled.mjs");
  const folder = scratch();
  await build({
    entryPoints: [join(game, "bundled.mjs")],
    outfile: join(folder, "server.mjs"),
    bundle: true,
    platform: "node",
    format: "esm",
  });
  assert.equal(execFileSync(process.execPath, ["server.mjs"], { cwd: folder, encoding: "utf8" }), "7n 100\n");
});

test("CommonJS can require both entry points", () => {
  const program = `console.log(require("mlreckon").Receiver.name, require("mlreckon/sender").Sender.name)`;
  assert.equal(run(process.execPath, "-e", program), "Receiver Sender\n");
});

// The older resolution reads "types" and "typesVersions", and the newer one "exports".
for (const [compiler, module, resolution] of [
  ["typescript-5.6", "commonjs", "node10"],
  ["typescript", "esnext", "bundler"],
]) {
  test(`${compiler} accepts the declarations, with ${resolution} resolution`, () => {
    writeFileSync(
      join(game, "typed.ts"),
      `import { View } from "mlreckon";
       import { Sender } from "mlreckon/sender";
       declare const socket: WebSocket;
       socket.send(new View().encode());
       for (const packet of new Sender({}).join().packets()) socket.send(packet);`,
    );
    const tsc = join(PACKAGE, "node_modules", compiler, "bin/tsc");
    const options = ["--noEmit", "--strict", "--skipDefaultLibCheck", "--target", "es2022", "--module", module];
    const args = [tsc, ...options, "--moduleResolution", resolution, "typed.ts"];
    const { stdout, status } = spawnSync(process.execPath, args, { cwd: game, encoding: "utf8" });
    assert.equal(status, 0, stdout);
  });
}

const executablePath = findProgram("chromium");
const skip = executablePath === undefined && process.env.CI === undefined && "chromium is not on PATH";

test("the README's page draws moving avatars from the Go server", { skip }, async (t) => {
  save("html", "index.html");
  run("go", "build", "-C", ROOT, "-o", join(game, "server"), "./examples/websocket");
  const server = spawn(join(game, "server"), ["-port", "0", game], { stdio: ["ignore", "pipe", "inherit"] });
  t.after(() => server.kill());
  const [greeting] = (await once(server.stdout, "data")) as [Buffer];

  const sandbox = process.getuid?.() === 0 ? ["--no-sandbox"] : []; // Chromium has none for root
  const browser = await launch({ executablePath, args: ["--disable-quic", "--disable-component-update", ...sandbox] });
  t.after(() => browser.close());
  const page = await browser.newPage();
  const errors: unknown[] = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.goto(greeting.toString().replace(/.* /, "").trim());

  // A blank canvas, and then four with avatars in other places.
  await page.waitForFunction(`(window.seen ??= new Set()).add(document.querySelector("canvas").toDataURL()).size >= 5`);

  // The server sends more than its backlog's 20 packets only if the browser answers its pings.
  await page.evaluate(`(async () => {
    const { View } = await import("./node_modules/mlreckon/dist/receiver.js");
    const socket = new WebSocket("ws://" + location.host + "/play");
    window.packets = 0;
    socket.onopen = () => socket.send(new View().encode()); // a shot, which must not end the connection
    socket.onmessage = () => window.packets++;
  })()`);
  await page.waitForFunction("packets > 30");
  assert.deepEqual(errors, []);
});
