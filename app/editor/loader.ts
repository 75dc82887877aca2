// What the page takes for its editor. CodeMirror is a download of its own; until that has come, or if it cannot, a plain
// text box stands in for it.

import { whenPageIsIdle } from "../site/idle.ts";
import type { Editor as FullEditor } from "./editor.ts";
import { element, type Region } from "./places.ts";

type EditorArguments = ConstructorParameters<typeof FullEditor>;
type Listeners = EditorArguments extends [unknown, unknown, ...infer Rest] ? Rest : never;
type Calls = Pick<FullEditor, keyof FullEditor>;

const PAUSES_IN_SECONDS = [1, 3, 10, 30];

let loaded: typeof FullEditor | undefined;
let attempts = 0;

async function load(): Promise<typeof FullEditor> {
  // A browser remembers that an address failed, so each attempt has another.
  const address = new URL(attempts === 0 ? "editor.js" : `editor.js?attempt=${attempts}`, import.meta.url);
  attempts++;
  const module: { Editor: typeof FullEditor } = await import(address.href);
  loaded = module.Editor;
  return loaded;
}

let firstAttempt: Promise<typeof FullEditor> | undefined;

function loadOnce(): Promise<typeof FullEditor> {
  firstAttempt ??= load();
  return firstAttempt;
}

// If this fails, the editor that is made later says so.
whenPageIsIdle(() => void loadOnce().catch(() => {}));

export class Editor implements Calls {
  readonly #arguments: EditorArguments;
  readonly #box = document.createElement("textarea");
  readonly #status = element("span", "The full editor is still loading.");
  readonly #standIn: HTMLElement;
  #full: FullEditor | undefined;
  #isYaml = true;

  /** `onTypeBytes` gets the text as UTF-8, since wasm-bindgen would copy a string one character at a time. */
  constructor(parent: HTMLElement, onTypeBytes: (text: Uint8Array) => void, ...listeners: Listeners) {
    const onType = (text: string) => onTypeBytes(new TextEncoder().encode(text));
    const editorArguments: EditorArguments = [parent, onType, ...listeners];
    this.#arguments = editorArguments;
    const retry = element("button", "Try again");
    retry.className = "link";
    retry.addEventListener("click", () => void this.#await(load()));
    this.#standIn = element("div", element("p", this.#status, " ", retry), this.#box);
    this.#standIn.className = "plain-editor";
    if (loaded) {
      this.#full = new loaded(...editorArguments);
      return;
    }
    this.#box.spellcheck = false;
    this.#box.wrap = "off";
    this.#box.addEventListener("input", () => {
      // The page treats a box that differs from its default value as holding text that has not been submitted yet.
      this.#box.defaultValue = this.#box.value;
      onType(this.#box.value);
    });
    parent.append(this.#standIn);
    void this.#keepLoading();
  }

  async #keepLoading(): Promise<void> {
    await this.#await(loadOnce());
    for (const pause of PAUSES_IN_SECONDS) {
      if (!this.#full) await new Promise((done) => setTimeout(done, pause * 1000));
      if (!this.#full) await this.#await(load());
    }
  }

  async #await(loading: Promise<typeof FullEditor>): Promise<void> {
    const Full = await loading.catch(() => undefined);
    if (this.#full) return;
    if (!Full) {
      this.#status.textContent = "The full editor could not be loaded, so this is plain text. What you type is kept.";
      return;
    }
    const { value, readOnly, selectionStart } = this.#box;
    const hadFocus = this.#standIn.contains(document.activeElement);
    this.#standIn.remove();
    this.#full = new Full(...this.#arguments);
    this.#full.open(value, readOnly, this.#isYaml);
    const lines = value.slice(0, selectionStart).split("\n");
    const cursor = { line: lines.length, utf16: lines.at(-1)?.length ?? 0 };
    if (hadFocus) this.#full.select(JSON.stringify({ start: cursor, end: cursor }));
  }

  open(text: string, isReadOnly: boolean, isYaml: boolean): void {
    this.#full?.open(text, isReadOnly, isYaml);
    if (this.#full) return;
    this.#isYaml = isYaml;
    this.#box.readOnly = isReadOnly;
    this.#box.ariaLabel = isYaml ? "YAML" : "Script";
    this.update(text);
  }

  update(text: string): void {
    this.#full?.update(text);
    if (this.#full) return;
    const { selectionStart } = this.#box;
    this.#box.value = text;
    this.#box.defaultValue = this.#box.value;
    this.#box.setSelectionRange(selectionStart, selectionStart);
  }

  underline(json: string): void {
    this.#full?.underline(json);
  }

  highlight(json: string): void {
    this.#full?.highlight(json);
  }

  select(json: string): void {
    this.#full?.select(json);
    if (this.#full) return;
    const { start } = JSON.parse(json) as Region;
    const above = this.#box.value.split("\n").slice(0, start.line - 1);
    const offset = above.reduce((sum, line) => sum + line.length + 1, start.utf16);
    this.#box.setSelectionRange(offset, offset);
    this.#box.focus();
  }
}
