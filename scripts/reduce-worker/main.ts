// Writes worker_reduced.wasm into the folder that is its argument. In that copy of the worker, every function that a first
// visit does not call only traps, and the data that only those functions can reach is gone. It therefore either replies
// as the whole worker does, or traps. `app/site/worker-loader.ts` says how the page uses it.

import { deepStrictEqual } from "node:assert";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { CODE_SECTION, DATA_SECTION, encodeNumber, Module, Reader } from "./binary.ts";
import { unreachableAddresses } from "./data.ts";

const EXAMPLE = "public/starters/shop-2.0/shop.yaml";
/** The worker as the linker has written it. */
const LINKED = "target/wasm32-unknown-unknown/wasm/worker.wasm";
/** No locals, `unreachable` and `end`. */
const TRAPPING_BODY = Uint8Array.of(0, 0x00, 0x0b);
const [I32_CONST, I32_STORE_8] = [0x41, 0x3a];
const FEATURES = ["bulk-memory", "nontrapping-float-to-int", "reference-types", "multivalue"].map(
  (feature) => `--enable-${feature}`,
);

const site = process.argv[2] ?? "";
const scratch = mkdtempSync(join(tmpdir(), "tela-"));

/** Each call gives another instance, since a different comment makes the bindings a different module. */
async function instantiate(file: string) {
  const source = `${readFileSync(join(site, "worker.js"), "utf8")}\n// ${file}`;
  const bindings = await import(`data:text/javascript,${encodeURIComponent(source)}`);
  return { bindings, exports: bindings.initSync({ module: readFileSync(file) }) };
}

type Instance = Awaited<ReturnType<typeof instantiate>>;

/** The bindings would free a server that is no longer referred to, with a function that traps in the reduced module. */
const servers: unknown[] = [];

function replies({ bindings }: Instance, requests: unknown[]): unknown[] {
  const server = bindings.WorkerServer.create();
  servers.push(server);
  return requests.map((request) => server.respond(request));
}

/** Writes a module into the scratch folder, and returns its path. */
function save(module: Module, bodies: Uint8Array[], name: string): string {
  writeFileSync(join(scratch, name), module.encode(bodies));
  return join(scratch, name);
}

/** A body that first sets the byte at an address to 1. The declarations of its locals have to stay in front. */
function marking(body: Buffer, address: number): Buffer {
  const reader = new Reader(body);
  reader.list(() => [reader.number(), reader.number()]);
  const store = Uint8Array.of(I32_CONST, 0, I32_CONST, 1, I32_STORE_8, 0, ...encodeNumber(address));
  return Buffer.concat([body.subarray(0, reader.offset), store, body.subarray(reader.offset)]);
}

/** For each function, whether some requests call it. The marks are at the far end of the stack, which is address 0. */
async function profile(module: Module, bodies: Buffer[], requests: unknown[]): Promise<boolean[]> {
  const instance = await instantiate(save(module, bodies.map(marking), "marking.wasm"));
  replies(instance, requests);
  return Array.from(new Uint8Array(instance.exports.memory.buffer, 0, bodies.length), Boolean);
}

/** wasm-opt leaves out long runs of zeros. */
function zeroData(module: Module, addresses: Set<number>): void {
  const data = module.section(DATA_SECTION);
  for (const { start, end, address } of module.segments()) {
    for (let offset = start; offset < end; offset++) {
      if (addresses.has(address + offset - start)) data[offset] = 0;
    }
  }
}

const wholeFile = join(site, "worker_bg.wasm");
// Trunk has passed the linker's sections on.
writeFileSync(wholeFile, new Module(readFileSync(wholeFile)).encode());
const whole = await instantiate(wholeFile);
const requests = whole.bindings.firstVisitMessages(basename(EXAMPLE), readFileSync(EXAMPLE, "utf8"));

// Trunk's module has been through wasm-opt, and so its functions can no longer be matched with those of the linker.
execFileSync("wasm-bindgen", ["--target=web", "--no-demangle", "--out-dir", scratch, LINKED]);
const module = new Module(readFileSync(join(scratch, "worker_bg.wasm")));
const functions = module.functions();
const bodies = functions.map(({ start, end }) => module.section(CODE_SECTION).subarray(start, end));
const isCalled = await profile(module, bodies, requests);
const calledNames = new Set(functions.filter((_, index) => isCalled[index]).map(({ name }) => name));
zeroData(module, unreachableAddresses(new Module(readFileSync(LINKED)), calledNames));
const keptBodies = bodies.map((body, index) => (isCalled[index] ? body : TRAPPING_BODY));
const reducedFile = join(site, "worker_reduced.wasm");
execFileSync("wasm-opt", ["-Oz", save(module, keptBodies, "trapping.wasm"), "-o", reducedFile, ...FEATURES]);

deepStrictEqual(replies(await instantiate(reducedFile), requests), replies(whole, requests));
rmSync(scratch, { recursive: true });
