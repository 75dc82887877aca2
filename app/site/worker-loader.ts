// Starts the worker. The page hears only of errors, so a download that fails is reported as one.

declare function wasm_bindgen(options: { module_or_path: string }): Promise<unknown>;

importScripts("./worker.js");
wasm_bindgen({ module_or_path: "./worker_bg.wasm" }).catch((cause: unknown) => {
  reportError(new Error(`part of Tela could not be loaded (${cause})`));
});
