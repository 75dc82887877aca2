// Keeps a whole release for when there is no network. The page itself comes from the network whenever that answers,
// and names its own release's folder, so a new release is picked up at once and never mixed with an old one.

/** What scripts/assemble knows of this release. */
declare const RELEASE: { name: string; page: string; files: string[] };

const worker = self as unknown as ServiceWorkerGlobalScope;
const { scope } = worker.registration;
const PATIENCE_IN_MILLISECONDS = 4000;
/** A tab that is still open may need the files of the release before this one. */
const KEPT_RELEASES = 2;

async function keep(): Promise<void> {
  const cache = await caches.open(scope + RELEASE.name);
  await cache.addAll(RELEASE.files.map((file) => `${RELEASE.name}/${file}`));
  await worker.skipWaiting();
}

async function dropOldReleases(): Promise<void> {
  const others = (await caches.keys()).filter(
    (key) => key.startsWith(`${scope}release-`) && key !== scope + RELEASE.name,
  );
  await Promise.all(others.slice(0, 1 - KEPT_RELEASES).map((key) => caches.delete(key)));
  await worker.clients.claim();
}

async function page(url: string): Promise<Response> {
  const options: RequestInit = {
    cache: "no-cache",
    redirect: "manual",
    signal: AbortSignal.timeout(PATIENCE_IN_MILLISECONDS),
  };
  const fresh = await fetch(url, options).catch(() => undefined);
  return fresh && fresh.status < 500 ? fresh : new Response(RELEASE.page, { headers: { "Content-Type": "text/html" } });
}

worker.addEventListener("install", (event) => event.waitUntil(keep()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOldReleases()));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const path = request.url.startsWith(scope) ? request.url.slice(scope.length).split(/[?#]/)[0] : undefined;
  if (path === "" || path === "index.html") event.respondWith(page(request.url));
  else if (path?.startsWith("release-"))
    event.respondWith(caches.match(request, { ignoreVary: true }).then((kept) => kept ?? fetch(request)));
});
