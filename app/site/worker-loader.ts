// Starts the worker. Until it posts "loaded", it posts "loading" as bytes arrive, so that the page can tell a slow
// download from one that has stopped. The page hears of a download that fails as of any error.

declare function wasm_bindgen(options: { module_or_path: Response }): Promise<unknown>;

async function reportProgress(response: Response): Promise<void> {
  const reader = response.body?.getReader();
  while (reader && !(await reader.read()).done) postMessage("loading");
}

async function load(): Promise<void> {
  importScripts("./worker.js");
  postMessage("loading");
  const response = await fetch("./worker_bg.wasm");
  if (!response.ok) throw new Error(`the server answered ${response.status} for worker_bg.wasm`);
  await Promise.all([reportProgress(response.clone()), wasm_bindgen({ module_or_path: response })]);
  postMessage("loaded");
}

load().catch(reportError);
