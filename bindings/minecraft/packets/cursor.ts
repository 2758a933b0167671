import { KinevoxError } from '../../core/errors.js';

/** Reads the fields of one packet, and names it in errors. */
export class Cursor {
  at = 0;
  /** Where the part that is being read ends. */
  end: number;

  /** `name` starts each message. It is called only for an error, and so may say what has been read by then. */
  constructor(
    readonly bytes: Uint8Array,
    public name: () => string,
  ) {
    this.end = bytes.length;
  }

  fault(code: string, cause: string): KinevoxError {
    return new KinevoxError(code, `${this.name()}: ${cause}`, { offset: this.at });
  }

  /** Moves past `count` bytes, and returns where they start. */
  take(count: number): number {
    const left = this.end - this.at;
    if (count > left) throw this.fault('packet-too-short', `a field needs ${count} bytes, and ${left} are left`);
    this.at += count;
    return this.at - count;
  }

  u8(): number {
    return this.bytes[this.take(1)];
  }

  u16(): number {
    return (this.u8() << 8) | this.u8();
  }

  i32(): number {
    return (this.u16() << 16) | this.u16();
  }

  /** Unsigned, so that a negative count or id is too large for any use. */
  varInt(): number {
    let value = 0;
    for (let shift = 0; shift < 35; shift += 7) {
      const byte = this.u8();
      value |= (byte & 127) << shift;
      if (byte < 128) return value >>> 0;
    }
    throw this.fault('varint-too-long', 'a VarInt has more than 5 bytes');
  }

  text(length: number): string {
    return new TextDecoder().decode(this.bytes.subarray(this.take(length), this.at));
  }

  /** A name such as `minecraft:overworld`. The game adds that namespace where there is none. */
  identifier(): string {
    const name = this.text(this.varInt());
    return name.includes(':') ? name : `minecraft:${name}`;
  }

  expectEnd(): void {
    if (this.at < this.end) throw this.fault('trailing-bytes', `${this.end - this.at} bytes follow the last field`);
  }
}
