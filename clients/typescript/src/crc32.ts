/** Entry 256k + b is the remainder of byte b followed by k zero bytes, so four bytes take one step. */
const TABLE = Int32Array.from({ length: 1024 }, (_, i) => {
  let crc = i & 255;
  for (let bits = 8 + 8 * (i >> 8); bits > 0; bits--) crc = (crc >>> 1) ^ (0xedb88320 & -(crc & 1));
  return crc;
});

/** Returns the CRC-32 (IEEE) of some bytes, or of the first of them. Like every hash here, it is a signed 32-bit number. */
export function crc32(bytes: Uint8Array, to = bytes.length): number {
  let crc = -1;
  let from = 0;
  for (; from + 4 <= to; from += 4) {
    crc =
      TABLE[768 + ((crc ^ bytes[from]) & 255)] ^
      TABLE[512 + (((crc >> 8) ^ bytes[from + 1]) & 255)] ^
      TABLE[256 + (((crc >> 16) ^ bytes[from + 2]) & 255)] ^
      TABLE[(crc >>> 24) ^ bytes[from + 3]];
  }
  for (; from < to; from++) crc = (crc >>> 8) ^ TABLE[(crc ^ bytes[from]) & 255];
  return ~crc;
}
