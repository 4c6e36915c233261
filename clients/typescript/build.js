// Builds what tsc does not: the sender's WebAssembly, which needs Go, and the receiver as one file for browsers.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

import { build } from "esbuild";

const flags = ["-buildmode=c-shared", "-trimpath", "-ldflags=-s -w", "-o", "dist/sender.wasm"];
execFileSync("go", ["build", ...flags, "../../cmd/mlreckon-wasm"], {
  env: { ...process.env, GOOS: "wasip1", GOARCH: "wasm" },
  stdio: "inherit",
});
const wasm = gzipSync(readFileSync("dist/sender.wasm")).toString("base64");
writeFileSync("dist/src/sender/wasm.js", `export const GZIPPED_BASE64 = "${wasm}";\n`);

await build({
  entryPoints: ["src/index.ts"],
  outfile: "dist/receiver.js",
  banner: { js: "// Code generated from mlreckon's clients/typescript. DO NOT EDIT." },
  format: "esm",
  target: "es2022",
  bundle: true,
  minify: true,
});
