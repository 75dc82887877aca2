// Finds the data that some functions can reach, from the symbols and the relocations that the linker has left in a module.
// The format is in `Linking.md` of the WebAssembly tool conventions.

import { findSection, type Module, type Range, Reader } from "./binary.ts";

const SYMBOL_TABLE = 8;
const SYMBOL = { data: 1, section: 3 };
const IS_UNDEFINED = 0x10;
const HAS_EXPLICIT_NAME = 0x40;
/** The kinds of relocation that give the address of a symbol. */
const ADDRESS_RELOCATIONS = [3, 4, 5];
/** The kinds that give an offset in a function or a section. Like the above, they end with an addend. */
const OFFSET_RELOCATIONS = [8, 9];

/** A constant or a static variable: where it is in the data section, and its address in memory. */
type DataSymbol = Range & { address: number };

interface Relocation {
  offset: number;
  symbol: DataSymbol;
}

/** By their indices. Symbols of other kinds are undefined. */
function dataSymbols(module: Module): (DataSymbol | undefined)[] {
  const linking = module.customSection("linking");
  const version = linking.number();
  if (version !== 2) throw new Error(`the linking section has the unknown version ${version}`);
  const table = new Reader(findSection(linking.sections(), SYMBOL_TABLE));
  const segments = module.segments();
  return table.list(() => {
    const [kind, flags] = [table.number(), table.number()];
    const isDefined = !(flags & IS_UNDEFINED);
    if (kind !== SYMBOL.data) {
      table.number();
      if (kind !== SYMBOL.section && (isDefined || flags & HAS_EXPLICIT_NAME)) table.range();
      return undefined;
    }
    table.range();
    if (!isDefined) return undefined;
    const [segment, offset, size] = [segments[table.number()], table.number(), table.number()];
    // Variables that start as zero are in a segment that the file does not have.
    if (!segment || segment.start + offset + size > segment.end) return undefined;
    return { start: segment.start + offset, end: segment.start + offset + size, address: segment.address + offset };
  });
}

/** The places in a section that have the address of a symbol, in order. */
function relocations(module: Module, section: string, symbols: (DataSymbol | undefined)[]): Relocation[] {
  const reader = module.customSection(`reloc.${section}`);
  reader.number();
  const entries = reader.list(() => {
    const [kind, offset, index] = [reader.number(), reader.number(), reader.number()];
    const isAddress = ADDRESS_RELOCATIONS.includes(kind);
    if (isAddress || OFFSET_RELOCATIONS.includes(kind)) reader.number();
    const symbol = isAddress ? symbols[index] : undefined;
    return symbol ? [{ offset, symbol }] : [];
  });
  return entries.flat();
}

function symbolsNamedIn({ start, end }: Range, relocations: Relocation[]): DataSymbol[] {
  return relocations.filter(({ offset }) => start <= offset && offset < end).map(({ symbol }) => symbol);
}

/** The addresses of the bytes that belong to a symbol, and to none that the named functions can reach. */
export function unreachableAddresses(module: Module, functionNames: Set<string>): Set<number> {
  const symbols = dataSymbols(module);
  const [inCode, inData] = [relocations(module, "CODE", symbols), relocations(module, "DATA", symbols)];
  const functions = module.functions().filter(({ name }) => functionNames.has(name));
  const reachable = new Set(functions.flatMap((body) => symbolsNamedIn(body, inCode)));
  // The loop also visits what is added to the set meanwhile.
  for (const symbol of reachable) {
    for (const named of symbolsNamedIn(symbol, inData)) reachable.add(named);
  }

  const addressesOf = (symbol?: DataSymbol) =>
    symbol ? Array.from({ length: symbol.end - symbol.start }, (_, index) => symbol.address + index) : [];
  const unreachable = new Set(symbols.flatMap(addressesOf));
  for (const address of [...reachable].flatMap(addressesOf)) unreachable.delete(address);
  return unreachable;
}
