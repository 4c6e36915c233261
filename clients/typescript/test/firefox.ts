// "make test-firefox" runs this. It needs Debian's firefox-esr.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";

import { build } from "esbuild";
import { launch, type Page } from "puppeteer-core";

import { replay } from "./replay.js";
import { findProgram, scratch } from "./rig.js";
import { golden, ROOT } from "./transcript.js";

const folder = scratch();
const mlreckon = join(folder, "mlreckon");
execFileSync("go", ["build", "-o", mlreckon, "./cmd/mlreckon"], { cwd: ROOT });

/** Runs some checks on a new page, and fails if the page reported an error. SCREENSHOTS names a folder for its picture. */
async function inFirefox(t: TestContext, name: string, checks: (page: Page) => Promise<void>): Promise<void> {
  const executablePath = findProgram("firefox-esr");
  assert.ok(executablePath, "firefox-esr is not on PATH");
  const browser = await launch({ browser: "firefox", executablePath });
  t.after(() => browser.close());
  const page = await browser.newPage();
  const errors: string[] = [];
  page.on("pageerror", (error) => errors.push(String(error)));
  page.on("console", (message) => {
    if (message.type() === "error") errors.push(message.text());
  });
  await checks(page);
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
  assert.deepEqual(errors, []);
}

/** Polls, because the pages' content policies refuse Puppeteer's own polling. */
async function until(page: Page, condition: string): Promise<void> {
  const deadline = Date.now() + 60_000;
  // An evaluation fails while the page is changing.
  while (!(await page.evaluate(condition).catch(() => false))) {
    assert.ok(Date.now() < deadline, `never true: ${condition}`);
    await setTimeout(50);
  }
}

/** Waits until a canvas has shown several different pictures. */
async function untilMoving(page: Page, canvas: string): Promise<void> {
  await page.evaluate("void (window.seen = new Set())");
  await until(page, `seen.add(document.querySelector("${canvas}").toDataURL()).size > 3`);
}

test("the receiver passes the golden packets", (t) =>
  inFirefox(t, "golden", async (page) => {
    const { outputFiles } = await build({
      entryPoints: [fileURLToPath(new URL("replay.js", import.meta.url))],
      bundle: true,
      globalName: "transcript",
      write: false,
    });
    const lines = golden();
    const rows = await page.evaluate(
      `(() => { ${outputFiles[0].text}; return transcript.replay(${JSON.stringify(lines)}); })()`,
    );
    assert.equal(rows, replay(lines));
  }));

test("the live page draws both lanes, and plays again after Back", (t) =>
  inFirefox(t, "live", async (page) => {
    const server = spawn(mlreckon, ["demo", "--serve"], { stdio: ["ignore", "pipe", "inherit"] });
    t.after(() => server.kill());
    const [greeting] = (await once(server.stdout, "data")) as [Buffer];
    const address = /http:\S+/.exec(greeting.toString())?.[0];
    assert.ok(address);
    const untilLive = async () => {
      for (const lane of ["#delta", "#online"]) {
        await until(page, `parseInt(document.querySelector("${lane} dd")?.textContent) > 10`);
        await until(page, `/^[1-9]/.test(document.querySelector("${lane} .rate b").textContent)`);
        await untilMoving(page, `${lane} canvas`);
      }
    };
    await page.goto(address);
    await untilLive();
    await page.goto("about:blank");
    await page.evaluate("void setTimeout(() => history.back())");
    await untilLive();
  }));

test("the report draws its charts and plays its replay", (t) =>
  inFirefox(t, "report", async (page) => {
    execFileSync(mlreckon, ["report", "--model", "entropy", "--out", "report.html"], { cwd: folder, stdio: "pipe" });
    await page.goto(pathToFileURL(join(folder, "report.html")).href);
    await until(page, `[...document.querySelectorAll(".chart > svg")].some((svg) => svg.getBBox().width > 100)`);
    assert.ok(await page.evaluate("document.documentElement.scrollWidth <= innerWidth"));
    await page.click("#play");
    await untilMoving(page, "#replay canvas");
  }));
