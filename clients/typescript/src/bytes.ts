/** Bytes as sockets and files give them. A Node `Buffer` is a `Uint8Array`. */
export type Bytes = Uint8Array | ArrayBuffer;

/** A `Uint8Array<ArrayBuffer>`, which sockets accept, spelled so that TypeScript before 5.7 can read it too. */
export type NewBytes = ReturnType<Uint8Array["slice"]>;

export function asArray(bytes: Bytes): Uint8Array {
  if (bytes instanceof Uint8Array) return bytes;
  if (bytes instanceof ArrayBuffer) return new Uint8Array(bytes);
  throw new TypeError('expected a Uint8Array or an ArrayBuffer; for a WebSocket, set binaryType to "arraybuffer"');
}
