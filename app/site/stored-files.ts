// Reads the projects in the browser's storage, for a page whose WebAssembly has not come. It writes nothing.
// `docs/formats.md` describes what it reads.

export interface StoredProject {
  name: string;
  files: Record<string, { text: string }>;
}

function result<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

function parsed(json: string): StoredProject {
  return (JSON.parse(json) as { design: StoredProject }).design;
}

/** The most recently changed first. */
async function savedProjects(): Promise<StoredProject[]> {
  const opening = indexedDB.open("tela");
  // Making the database is the page's job.
  opening.onupgradeneeded = () => opening.transaction?.abort();
  const database = await result(opening);
  try {
    const read = (store: string) => database.transaction(store).objectStore(store);
    const summaries = (await result<string[]>(read("summaries").getAll())).map(
      (json) => JSON.parse(json) as { id: string; modified: number; deleted?: number | null },
    );
    const living = summaries.filter(({ deleted }) => !deleted).sort((a, b) => b.modified - a.modified);
    const designs = await Promise.all(living.map(({ id }) => result<string | undefined>(read("designs").get(id))));
    return designs.flatMap((json) => (json ? [parsed(json)] : []));
  } finally {
    database.close();
  }
}

/** What tabs left as they closed, which may be newer than what is saved. */
async function unsavedProjects(): Promise<StoredProject[]> {
  return Object.keys(localStorage)
    .filter((key) => key.startsWith("tela.unsaved."))
    .map((key) => parsed((JSON.parse(localStorage.getItem(key) ?? "") as { design: string }).design))
    .map((project) => ({ ...project, name: `${project.name} (last changes)` }));
}

export async function storedProjects(): Promise<StoredProject[]> {
  const lists = await Promise.allSettled([unsavedProjects(), savedProjects()]);
  return lists.flatMap((list) => (list.status === "fulfilled" ? list.value : []));
}
