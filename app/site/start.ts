// Starts the page, and has the browser keep it for when there is no network. If the page does not come, this says so and
// offers the stored files.

import { element } from "../editor/places.ts";
import { announceWhenIdle } from "./idle.ts";
import { type StoredProject, storedProjects } from "./stored-files.ts";

const PAUSES_IN_SECONDS = [1, 3, 10, 30];
const PATIENCE_IN_SECONDS = 10;

/** What wasm-bindgen writes. */
interface App {
  default(): Promise<unknown>;
}

function fileList({ name, files }: StoredProject, position: number): HTMLElement {
  const rows = Object.entries(files).map(([path, { text }]) => {
    const link = element("a", path);
    link.setAttribute("href", URL.createObjectURL(new Blob([text])));
    link.setAttribute("download", path.split("/").at(-1) ?? path);
    return element("li", link);
  });
  const list = element("details", element("summary", name), element("ul", ...rows));
  list.toggleAttribute("open", position === 0);
  return list;
}

class Notice {
  readonly #title = element("h2");
  readonly #cause = element("code");
  #dialog: HTMLElement | undefined;

  show(title: string, cause: string): void {
    this.#title.textContent = title;
    this.#cause.textContent = cause;
    if (this.#dialog) return;
    const retry = element("button", "Try again");
    retry.className = "button primary";
    retry.addEventListener("click", () => location.reload());
    const answers = element("div", retry);
    answers.className = "answers";
    this.#dialog = element("dialog", element("div", this.#title, this.#cause, answers));
    this.#dialog.className = "sheet crash";
    this.#dialog.setAttribute("role", "alert");
    this.#dialog.toggleAttribute("open");
    document.body.append(this.#dialog);
    void storedProjects().then((projects) => {
      if (projects.length === 0) return;
      const assurance = element("p", "Your projects are safe in this browser. You can download their text here.");
      answers.before(assurance, ...projects.map(fileList));
    });
  }

  remove(): void {
    this.#dialog?.remove();
  }
}

/** Whether the page runs. */
async function start(notice: Notice): Promise<boolean> {
  for (let attempt = 0; ; attempt++) {
    const slow = setTimeout(() => notice.show("Tela is taking long to load", ""), PATIENCE_IN_SECONDS * 1000);
    try {
      // A browser remembers that an address failed, so each attempt has another.
      const address = new URL(attempt === 0 ? "tela-app.js" : `tela-app.js?attempt=${attempt}`, import.meta.url);
      const app: App = await import(address.href);
      await app.default();
      return true;
    } catch (cause) {
      notice.show("Tela could not be loaded", String(cause));
      const pause = PAUSES_IN_SECONDS[attempt];
      // A panic would only happen again.
      if (pause === undefined || cause instanceof WebAssembly.RuntimeError) return false;
      clearTimeout(slow);
      await new Promise((done) => setTimeout(done, pause * 1000));
    } finally {
      clearTimeout(slow);
    }
  }
}

// Without a link, the page opens its first example. Without a service worker, nothing has been downloaded before.
const isFirstVisit = !location.hash && !navigator.serviceWorker?.controller;
document.documentElement.toggleAttribute("data-first-visit", isFirstVisit);

const notice = new Notice();
if (await start(notice)) {
  notice.remove();
  document.querySelector(".loading")?.remove();
  await announceWhenIdle();
  document.documentElement.removeAttribute("data-first-visit");
  // A frame from another site, or a page that is not served securely, may not have one. Tela works without.
  try {
    await navigator.serviceWorker.register(new URL("../service-worker.js", import.meta.url));
  } catch {}
}
