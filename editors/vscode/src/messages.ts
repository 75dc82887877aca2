// The messages between the extension and the page. `app/src/services/editor_binding.rs` is the page's end.
// Paths start at the folder of the design, and lines at 1.

export type ToPage =
  { design: string } | { text: { path: string; text: string } } | { cursor: { path: string; line: number } };

export type FromPage =
  | { ready: true }
  | { edit: { files: ChangedFile[]; isStep: boolean } }
  | { selection: { path: string; regions: Region[] } }
  | { command: "undo" | "redo" | "save" };

/** A message of the page, with its state at that time. */
export interface Envelope {
  message: FromPage;
  /** How many messages the page had received. */
  received: number;
  /** VS Code itself notices only after a while that a webview has got the focus. */
  hasFocus: boolean;
}

export interface ChangedFile {
  path: string;
  /** It is null for a new file. */
  before: string | null;
  after: string;
}

export interface Region {
  start: Position;
  end: Position;
}

interface Position {
  line: number;
  utf16: number;
}
