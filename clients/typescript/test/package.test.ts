import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";

import { chromium } from "playwright-core";

import { scratch } from "./rig.js";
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

const executablePath = process.env.PATH?.split(delimiter)
  .map((folder) => join(folder, "chromium"))
  .find((path) => existsSync(path));
const skip = executablePath === undefined && process.env.CI === undefined && "chromium is not on PATH";

test("the README's page draws moving avatars from the Go server", { skip }, async (t) => {
  save("html", "index.html");
  run("go", "build", "-C", ROOT, "-o", join(game, "server"), "./examples/websocket");
  const server = spawn(join(game, "server"), ["-port", "0", game], { stdio: ["ignore", "pipe", "inherit"] });
  t.after(() => server.kill());
  const [greeting] = (await once(server.stdout, "data")) as [Buffer];

  const browser = await chromium.launch({ executablePath, args: ["--disable-quic"] });
  t.after(() => browser.close());
  const page = await browser.newPage();
  const errors: Error[] = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.goto(greeting.toString().replace(/.* /, "").trim());

  // A blank canvas, and then four with avatars in other places.
  await page.waitForFunction(`(window.seen ??= new Set()).add(document.querySelector("canvas").toDataURL()).size >= 5`);
  assert.deepEqual(errors, []);
});
