import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

/** Plays one match with learning and one without, each once and in a new process, so that compiling counts. */
export function benchLearning(): Record<string, unknown> {
  const match = fileURLToPath(new URL("match.js", import.meta.url));
  const play = (mode: string): unknown =>
    JSON.parse(execFileSync(process.execPath, [match, mode], { encoding: "utf8" }));
  return { "no learning": play("no-learning"), learning: play("learning") };
}
