// The parts of Tela that the first picture does not need are loaded once that is drawn and checked. They are separate
// scripts, one of them in the worker, so a channel tells them when.

/** A browser that forbids storage may forbid channels too. Each part is then loaded when it is first needed. */
function openChannel(): BroadcastChannel | undefined {
  try {
    return new BroadcastChannel("tela.idle");
  } catch {
    return undefined;
  }
}

/** Waits until the page has nothing left to do for the first time, and then tells the other scripts. */
export async function announceWhenIdle(): Promise<void> {
  await new Promise<void>((done) => {
    const observer = new MutationObserver(check);
    function check(): void {
      if (!document.querySelector(".shell[aria-busy=false]")) return;
      observer.disconnect();
      done();
    }
    observer.observe(document.body, { subtree: true, attributeFilter: ["aria-busy"] });
    check();
  });
  const channel = openChannel();
  channel?.postMessage(null);
  channel?.close();
}

export function whenPageIsIdle(load: () => void): void {
  const channel = openChannel();
  channel?.addEventListener("message", () => {
    channel.close();
    load();
  });
}
