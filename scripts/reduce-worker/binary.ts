// Reads the parts of a WebAssembly module that reducing it needs: its sections, its function bodies and its data.

export const CUSTOM_SECTION = 0;
export const CODE_SECTION = 10;
export const DATA_SECTION = 11;

/** The offsets of the first byte and of the one after the last. */
export interface Range {
  start: number;
  end: number;
}

export class Reader {
  readonly bytes: Buffer;
  offset = 0;

  constructor(bytes: Buffer) {
    this.bytes = bytes;
  }

  /** An unsigned LEB128 number. This also skips a signed one. */
  number(): number {
    const byte = this.bytes.readUInt8(this.offset++);
    return byte < 0x80 ? byte : byte - 0x80 + 0x80 * this.number();
  }

  /** Some bytes after their count. */
  range(): Range {
    const size = this.number();
    this.offset += size;
    return { start: this.offset - size, end: this.offset };
  }

  slice(): Buffer {
    const { start, end } = this.range();
    return this.bytes.subarray(start, end);
  }

  list<T>(item: () => T): T[] {
    return Array.from({ length: this.number() }, item);
  }

  /** Each section or subsection up to the end, with its id. */
  sections(): [number, Buffer][] {
    const sections: [number, Buffer][] = [];
    while (this.offset < this.bytes.length) sections.push([this.number(), this.slice()]);
    return sections;
  }
}

export function encodeNumber(value: number): number[] {
  return value < 0x80 ? [value] : [(value % 0x80) + 0x80, ...encodeNumber(Math.floor(value / 0x80))];
}

function withSize(bytes: Uint8Array): Buffer {
  return Buffer.concat([Uint8Array.from(encodeNumber(bytes.length)), bytes]);
}

export function findSection(sections: [number, Buffer][], wanted: number): Buffer {
  const section = sections.find(([id]) => id === wanted);
  if (!section) throw new Error(`there is no section ${wanted}`);
  return section[1];
}

export class Module {
  readonly #header: Buffer;
  readonly #sections: [number, Buffer][];
  readonly #compiled: WebAssembly.Module;

  constructor(bytes: Buffer) {
    this.#header = bytes.subarray(0, 8);
    this.#sections = new Reader(bytes.subarray(8)).sections();
    this.#compiled = new WebAssembly.Module(bytes);
  }

  section(id: number): Buffer {
    return findSection(this.#sections, id);
  }

  customSection(name: string): Reader {
    const [content] = WebAssembly.Module.customSections(this.#compiled, name);
    if (!content) throw new Error(`there is no section ${name}`);
    return new Reader(Buffer.from(content));
  }

  /** Where the body of each function is in the code section, and the function's name. */
  functions(): (Range & { name: string })[] {
    const FUNCTION_NAMES = 1;
    const nameReader = new Reader(findSection(this.customSection("name").sections(), FUNCTION_NAMES));
    const names = new Map(nameReader.list(() => [nameReader.number(), nameReader.slice().toString()]));
    const importCount = WebAssembly.Module.imports(this.#compiled).filter(({ kind }) => kind === "function").length;
    const code = new Reader(this.section(CODE_SECTION));
    return code
      .list(() => code.range())
      .map((body, index) => ({ ...body, name: names.get(importCount + index) ?? "" }));
  }

  /** Where the bytes of each segment are in the data section, and the address that they are loaded at. */
  segments(): (Range & { address: number })[] {
    const data = new Reader(this.section(DATA_SECTION));
    return data.list(() => {
      // The linker starts each with its kind, and an expression that is `i32.const`, the address and `end`.
      const [, , address = 0] = Array.from({ length: 4 }, () => data.number());
      return { address, ...data.range() };
    });
  }

  /** The module without its custom sections, and with other bodies for its functions if those are given. */
  encode(bodies?: Uint8Array[]): Buffer {
    const code = bodies && Buffer.concat([Uint8Array.from(encodeNumber(bodies.length)), ...bodies.map(withSize)]);
    const sections = this.#sections
      .filter(([id]) => id !== CUSTOM_SECTION)
      .flatMap(([id, content]) => [Uint8Array.of(id), withSize(id === CODE_SECTION && code ? code : content)]);
    return Buffer.concat([this.#header, ...sections]);
  }
}
