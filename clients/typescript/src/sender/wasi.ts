import { randomFillSync } from "node:crypto";

// WASI's error numbers.
const OK = 0;
const BAD_FILE = 8;
const UNSUPPORTED = 52;

type Call = (...args: never[]) => number;

/**
 * Returns the little of WASI that Go's runtime needs: a clock, random bytes and somewhere to report a crash.
 * It gives no files. `node:wasi` would do, but warns that it is experimental.
 */
export function wasi(module: WebAssembly.Module, memory: () => ArrayBuffer): Record<string, Call> {
  let report = "";
  const none = (count: number, size: number) => {
    new DataView(memory()).setUint32(count, 0);
    new DataView(memory()).setUint32(size, 0);
    return OK;
  };
  const calls: Partial<Record<string, Call>> = {
    args_sizes_get: none,
    environ_sizes_get: none,
    fd_prestat_get: () => BAD_FILE,
    sched_yield: () => OK,
    // The scheduler polls for its own timers. Nothing here may sleep, so no event has ever happened.
    poll_oneoff(_subscriptions: number, _events: number, _count: number, happened: number) {
      new DataView(memory()).setUint32(happened, 0);
      return OK;
    },
    clock_time_get(_clock: number, _precision: bigint, result: number) {
      new DataView(memory()).setBigUint64(result, process.hrtime.bigint(), true);
      return OK;
    },
    random_get(at: number, size: number) {
      randomFillSync(new Uint8Array(memory(), at, size));
      return OK;
    },
    // Writing only the first of the buffers is allowed, and Go passes one.
    fd_write(_file: number, buffers: number, _count: number, written: number) {
      const data = new DataView(memory());
      const size = data.getUint32(buffers + 4, true);
      report += Buffer.from(memory(), data.getUint32(buffers, true), size).toString();
      data.setUint32(written, size, true);
      return OK;
    },
    proc_exit() {
      throw new Error(`mlreckon's sender crashed:\n${report}`);
    },
  };
  return Object.fromEntries(
    WebAssembly.Module.imports(module).map(({ name }) => [name, calls[name] ?? (() => UNSUPPORTED)]),
  );
}
