// Starts the page, and has the browser keep it for when there is no network.

import init from "./tela-app.js";

await init().catch((cause: unknown) => {
  document.body.textContent = `Tela could not be loaded. Reload the page to try again. The cause: ${cause}`;
  throw cause;
});

// A frame from another site, or a page that is not served securely, may not have one. Tela works without.
try {
  await navigator.serviceWorker.register(new URL("../service-worker.js", import.meta.url));
} catch {}
