// The browser's storage as docs/formats.md describes it, read and disturbed from a page that is not Tela.

import type { BrowserContext, Page } from "@playwright/test";

export interface StoredDesign {
  /** The project's id, and for a version its number after a slash. */
  key: string;
  name: string;
  files: Record<string, { text: string }>;
  binaries?: Record<string, string>;
}

export interface Contents {
  designs: StoredDesign[];
  versions: StoredDesign[];
  /** What closed tabs have left to be saved. */
  rescued: StoredDesign[];
  blobKeys: string[];
  /** The ids of the projects in the bin. */
  binned: string[];
}

export class Store {
  readonly page: Page;

  constructor(page: Page) {
    this.page = page;
  }

  /** Tela must have been visited, so that the database exists. */
  static async of(context: BrowserContext): Promise<Store> {
    const page = await context.newPage();
    await page.route("**/store.html", (route) => route.fulfill({ contentType: "text/html", body: "" }));
    await page.goto("/store.html");
    return new Store(page);
  }

  async contents(): Promise<Contents> {
    return this.page.evaluate(async () => {
      const result = <T>(request: IDBRequest<T>) =>
        new Promise<T>((done) => request.addEventListener("success", () => done(request.result)));
      const stores = (await result(indexedDB.open("tela"))).transaction(["designs", "versions", "blobs", "summaries"]);
      const keys = async (name: string) => (await result(stores.objectStore(name).getAllKeys())).map(String);
      const values = async (name: string) =>
        (await result(stores.objectStore(name).getAll())).map((text) => JSON.parse(text));
      const designs = async (name: string) => {
        const stored = await result(stores.objectStore(name).getAll());
        // The links that are kept among the versions are no JSON texts.
        const design = (key: string, text: unknown) =>
          typeof text === "string" ? { key, ...JSON.parse(text).design } : [];
        return (await keys(name)).flatMap((key, index) => design(key, stored[index]));
      };
      const left = Object.keys(localStorage).filter((key) => key.startsWith("tela.unsaved."));
      const records = left.flatMap((key) => JSON.parse(localStorage.getItem(key) ?? "[]"));
      return {
        rescued: records.map(({ id, design }) => ({ key: id, ...JSON.parse(design).design })),
        designs: await designs("designs"),
        versions: await designs("versions"),
        blobKeys: await keys("blobs"),
        binned: (await values("summaries")).filter((summary) => summary.deleted).map((summary) => summary.id),
      };
    });
  }

  async put(store: string, key: string, value: unknown): Promise<void> {
    await this.page.evaluate(
      ([store, key, text]) =>
        new Promise((done) => {
          indexedDB.open("tela").onsuccess = ({ target }) => {
            const transaction = (target as IDBOpenDBRequest).result.transaction(store, "readwrite");
            transaction.objectStore(store).put(text, key);
            transaction.oncomplete = () => done(null);
          };
        }),
      [store, key, JSON.stringify(value)] as const,
    );
  }

  /** Keeps the database busy during an action, as a slow disk would. */
  async stalled(action: () => Promise<void>): Promise<void> {
    const lock = await this.page.evaluateHandle(
      () =>
        new Promise<{ isHeld: boolean }>((locked) => {
          indexedDB.open("tela").onsuccess = ({ target }) => {
            const store = (target as IDBOpenDBRequest).result
              .transaction("designs", "readwrite")
              .objectStore("designs");
            const lock = { isHeld: true };
            const spin = () => {
              locked(lock);
              if (lock.isHeld) store.count().onsuccess = spin;
            };
            store.count().onsuccess = spin;
          };
        }),
    );
    await action();
    await lock.evaluate((lock) => {
      lock.isHeld = false;
    });
  }
}

/** Under Playwright every tab counts as in sight. This makes one a background tab, or brings it back. */
export async function setHidden(page: Page, isHidden: boolean): Promise<void> {
  await page.evaluate((isHidden) => {
    Object.defineProperty(document, "hidden", { value: isHidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
  }, isHidden);
}
