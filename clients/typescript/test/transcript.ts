import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** The folder of the Go module. Tests run from dist/test. */
export const ROOT = fileURLToPath(new URL("../../../../", import.meta.url));

export function golden(): string[] {
  return readFileSync(`${ROOT}predictor/wire/testdata/snapshots.txt`, "utf8").trimEnd().split("\n");
}
