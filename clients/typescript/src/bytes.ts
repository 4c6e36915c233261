/** Bytes as sockets and files give them. A Node `Buffer` is a `Uint8Array`. */
export type Bytes = Uint8Array | ArrayBuffer;

export function asArray(bytes: Bytes): Uint8Array {
  if (bytes instanceof Uint8Array) return bytes;
  if (bytes instanceof ArrayBuffer) return new Uint8Array(bytes);
  throw new TypeError('expected a Uint8Array or an ArrayBuffer; for a WebSocket, set binaryType to "arraybuffer"');
}
