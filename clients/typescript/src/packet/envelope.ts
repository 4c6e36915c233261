import { ByteReader } from "../buffer.js";
import type { Address } from "../connection/inbound.js";
import { crc32 } from "../crc32.js";
import { malformed, WireError } from "../errors.js";
import { PARTS } from "../parity/code.js";
import { MAX_PACKET } from "./limits.js";
import { Segment } from "./segment.js";

/** As a hello gives it. Other packets have a number from 4 to 7 in its place. */
const VERSION = 3;
const THRESHOLD_VERSION = 1;

// The bits of a packet's third byte.
const FLAGS_AT = 2;
const VERSION_MASK = 7;
const HELLO_LANES = 1 << 3;
const HELLO_UNCHECKED = 1 << 4;
const NOT_HELLO = 1 << 2;
const PROTECTED = 1 << 0;
const BARE_LANES = 1 << 1;
const CODE_SHIFT = 5;
/** Where the body starts in that byte, if the packet is neither protected nor has lanes. */
const BARE_BITS = 3;

// How a protected packet gives the size of its parity. Lower forms are added to the least that its own size suggests.
const SIZE_FOLLOWS = 6;
const SIZE_AND_LANES_FOLLOW = 7;
const SIZE_BELOW_SUGGESTION = 2;

/** Refuses what is no packet of this format, and says whether it is a hello, which a receiver can start from. */
export function isHello(packet: Uint8Array): boolean {
  if (packet.length <= FLAGS_AT || packet.length > MAX_PACKET) throw malformed();
  const version = packet[FLAGS_AT] & VERSION_MASK;
  if (version === THRESHOLD_VERSION) {
    throw new WireError("version", "the packet has threshold updates, and this receiver reads only snapshots");
  }
  if (version < VERSION) {
    const cause = `the packet has format version ${version}, and this receiver reads version ${VERSION}`;
    throw new WireError("version", `${cause}: build the server and its clients from one release`);
  }
  return (packet[FLAGS_AT] & NOT_HELLO) === 0;
}

/** Where the parts of a packet are: its lanes, then its parity, then its body. */
export class Envelope implements Address {
  bytes: Uint8Array = new Uint8Array(0);
  number = 0;
  hello = false;
  id = 0;
  /** The transport checks integrity, so only hellos have a checksum. */
  unchecked = false;
  /** The parity of later packets covers the body. */
  isProtected = false;
  code = 0;

  lanesAt = 0;
  parityAt = 0;
  bodyAt = 0;
  bodyEnd = 0;
  /** The bits of the body's first byte that are the envelope's. */
  lead = 0;

  private hasLanes = false;
  private sizeForm = 0;
  private readonly reader = new ByteReader();
  private readonly segment = new Segment();

  /** Checks a packet and finds its parts. A hello has its own `id` and `unchecked`; others have their connection's. */
  open(packet: Uint8Array, id: number, unchecked: boolean): void {
    this.hello = isHello(packet);
    this.bytes = packet;
    this.id = id;
    this.unchecked = unchecked;
    this.number = this.reader.start(packet).fixed(2);
    this.readFlags();
    this.verify();
    this.split();
  }

  private readFlags(): void {
    const r = this.reader;
    const flags = r.fixed(1);
    this.isProtected = !this.hello && (flags & PROTECTED) !== 0;
    this.code = this.isProtected ? flags >> CODE_SHIFT : 0;
    // The form's three bits lie on either side of NOT_HELLO.
    this.sizeForm = ((flags >> 1) & 1) | (((flags >> 3) & 3) << 1);
    this.lead = 0;
    if (this.hello) {
      if (r.left < 2) throw malformed();
      this.hasLanes = (flags & HELLO_LANES) !== 0;
      this.unchecked = (flags & HELLO_UNCHECKED) !== 0;
      this.id = r.fixed(2);
    } else if (this.isProtected) {
      this.hasLanes = this.sizeForm === SIZE_AND_LANES_FOLLOW;
    } else if (flags & BARE_LANES) {
      this.hasLanes = true;
    } else {
      this.hasLanes = false;
      this.lead = BARE_BITS;
      r.at = FLAGS_AT;
    }
  }

  /** A checksum is larger where damage that went unseen would last. */
  private checksumSize(): number {
    if (this.hello) return 4;
    if (this.unchecked) return 0;
    return this.hasLanes ? 4 : 2;
  }

  private verify(): void {
    const { reader: r, bytes } = this;
    const size = this.checksumSize();
    if (r.left <= size) throw malformed();
    r.end -= size;
    if (size === 0) return;
    const sum = crc32(bytes, r.end) ^ this.id;
    for (let i = 0; i < size; i++) if (bytes[r.end + i] !== ((sum >> (8 * i)) & 255)) throw malformed();
  }

  private split(): void {
    const r = this.reader;
    const paritySize = this.readParitySize();
    this.lanesAt = r.at;
    for (let more = this.hasLanes; more; more = !this.segment.last) this.segment.read(r);
    if (paritySize < 0 || paritySize >= r.left) throw malformed();
    this.parityAt = r.at;
    this.bodyAt = r.at + paritySize;
    this.bodyEnd = r.end;
  }

  private readParitySize(): number {
    if (this.isProtected && this.sizeForm >= SIZE_FOLLOWS) return this.reader.size(MAX_PACKET);
    if (this.code === 0) return 0;
    return Math.floor(this.reader.left / (PARTS[this.code] + 1)) - SIZE_BELOW_SUGGESTION + this.sizeForm;
  }
}
