// Starts the worker, and passes each request to its WebAssembly module. It posts "loading" as bytes arrive, so that the
// page can tell a slow download from one that has stopped, and "loaded" once it takes requests. The page hears of a
// download that fails as of any error.
//
// A first visit begins with a reduced module, which `scripts/reduce-worker` makes. That has only the functions that
// drawing the first example needs, and traps in any other. The whole module takes over at the first trap, or else once
// the page is idle. It gets the same state by answering the earlier requests again.

import { whenPageIsIdle } from "./idle.ts";

/** The page usually follows one request with another, and that should not wait for the tidying up. */
const IDLE_AFTER_MILLISECONDS = 60;

/** A `Message` of `worker/src/protocol/message.rs`. */
type Message = [Uint8Array, ...Blob[]];

/** The `WorkerServer` of `worker/src/main.rs`. */
interface Server {
  respond(request: Message): Message;
  tidyUp(): void;
}

/** What wasm-bindgen writes. */
interface Bindings {
  default(options: { module_or_path: Response }): Promise<unknown>;
  WorkerServer: { create(): Server };
}

/** In VS Code, a worker can load only blobs. `editors/vscode/src/webview.ts` makes one of each file, and lists them here. */
declare const blobAddresses: Record<string, string> | undefined;

function addressOf(file: string): string {
  return typeof blobAddresses === "undefined" ? new URL(file, import.meta.url).href : (blobAddresses[file] ?? file);
}

async function reportProgress(response: Response): Promise<void> {
  const reader = response.body?.getReader();
  while (reader && !(await reader.read()).done) postMessage("loading");
}

/** The bindings hold one instance of a module, so each module imports them from another address. */
async function load(bindingsFile: string, moduleFile: string): Promise<Server> {
  postMessage("loading");
  const [bindings, response]: [Bindings, Response] = await Promise.all([
    import(addressOf(bindingsFile)),
    fetch(addressOf(moduleFile)),
  ]);
  if (!response.ok) throw new Error(`the server answered ${response.status} for ${moduleFile}`);
  await Promise.all([reportProgress(response.clone()), bindings.default({ module_or_path: response })]);
  return bindings.WorkerServer.create();
}

/** The reduced module, for as long as its replies can be used. */
class ReducedServer {
  /** It is kept even after a trap, since the bindings would call a function of the module to free it. */
  readonly #server: Server;
  readonly answered: Message[] = [];
  #hasTrapped = false;

  constructor(server: Server) {
    this.#server = server;
  }

  /** Returns undefined if it takes the whole module. */
  respond(request: Message): Message | undefined {
    if (this.#hasTrapped) return undefined;
    try {
      const reply = this.#server.respond(request);
      this.answered.push(request);
      return reply;
    } catch {
      this.#hasTrapped = true;
      return undefined;
    }
  }
}

let reduced: ReducedServer | undefined;
let whole: Server | undefined;
let loadingWhole: Promise<Server> | undefined;
let idleTimer: number | undefined;

function loadWhole(): Promise<Server> {
  loadingWhole ??= load("worker.js", "worker_bg.wasm").then((server) => {
    for (const request of reduced?.answered.splice(0) ?? []) server.respond(request);
    whole = server;
    return server;
  });
  return loadingWhole;
}

async function onRequest(request: Message): Promise<void> {
  clearTimeout(idleTimer);
  const reply = (whole ?? reduced)?.respond(request) ?? (await loadWhole()).respond(request);
  postMessage(reply, { transfer: [reply[0].buffer] });
  idleTimer = setTimeout(() => void tidyUp().catch(crash), IDLE_AFTER_MILLISECONDS);
}

async function tidyUp(): Promise<void> {
  whole?.tidyUp();
}

async function start(): Promise<void> {
  // A quick build has no reduced module.
  const server =
    self.name === "first visit" && (await load("worker.js?reduced", "worker_reduced.wasm").catch(() => {}));
  if (server) {
    reduced = new ReducedServer(server);
    // If this fails, the first request that needs the whole module reports it.
    whenPageIsIdle(() => void loadWhole().catch(() => {}));
  } else {
    await loadWhole();
  }
  addEventListener("message", ({ data }) => void onRequest(data).catch(crash));
  postMessage("loaded");
}

/** A module that has panicked or run out of memory cannot go on. The page starts another worker. */
function crash(cause: unknown): void {
  reportError(cause);
  close();
}

start().catch(crash);
