// Starts the page inside a webview, and gives it `telaEditor`, through which it reaches the extension.

import type { Envelope, FromPage } from "./messages.ts";

declare function acquireVsCodeApi(): { postMessage(message: Envelope): void };

async function download(file: string): Promise<Blob> {
  const response = await fetch(new URL(file, document.baseURI));
  if (!response.ok) throw new Error(`${file} could not be loaded`);
  return response.blob();
}

function blobAddress(parts: BlobPart[], type = "text/javascript"): string {
  return URL.createObjectURL(new Blob(parts, { type }));
}

/** The extension's files have another origin than the webview, so a worker cannot load them itself. */
async function prepareWorker(): Promise<string> {
  const [loader, bindings, module] = await Promise.all([
    download("worker-loader.js"),
    download("worker.js"),
    download("worker_bg.wasm"),
  ]);
  const addresses = {
    "worker.js": blobAddress([bindings]),
    "worker_bg.wasm": blobAddress([module], "application/wasm"),
  };
  return blobAddress([`const blobAddresses = ${JSON.stringify(addresses)};`, loader]);
}

/** VS Code tells its theme by a class of the body, and the page's colours follow `color-scheme`. */
function followTheme(): void {
  const isLight = document.body.matches(".vscode-light, .vscode-high-contrast-light");
  document.documentElement.style.colorScheme = isLight ? "light" : "dark";
}

async function start(): Promise<void> {
  // These are styles for plain documents, such as a padding of the body.
  document.getElementById("_defaultStyles")?.remove();
  followTheme();
  new MutationObserver(followTheme).observe(document.body, { attributeFilter: ["class"] });

  // The canvas cancels the default of a press, which would leave the keys with the text editor.
  addEventListener("pointerdown", () => window.focus(), { capture: true });

  const extension = acquireVsCodeApi();
  let received = 0;
  const send = (message: FromPage): void => extension.postMessage({ message, received, hasFocus: document.hasFocus() });
  const telaEditor = {
    workerAddress: await prepareWorker(),
    post: (json: string): void => send(JSON.parse(json)),
    listen(listener: (json: string) => void): void {
      addEventListener("message", ({ data, origin }) => {
        if (origin !== location.origin) return;
        received++;
        listener(JSON.stringify(data));
      });
      send({ ready: true });
    },
  };
  Object.assign(globalThis, { telaEditor });

  const page: { default(): Promise<unknown> } = await import(new URL("tela-app.js", document.baseURI).href);
  await page.default();
  document.querySelector(".loading")?.remove();
}

start().catch((cause: unknown) => {
  document.body.textContent = `Tela could not be loaded: ${cause}`;
});
