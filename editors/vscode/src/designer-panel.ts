// The designer in a webview, bound to the editor's documents.

import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { applyChanges, isSameText } from "./document-edits.ts";
import { History } from "./history.ts";
import type { ChangedFile, Envelope, Region, ToPage } from "./messages.ts";

/** The `DesignReply` of `cli/src/lsp/features/designer.rs`. */
interface DesignReply {
  folder: string;
  paths: string[];
  design: string;
}

/** A checkout changes many files at once. */
const RELOAD_AFTER_MILLISECONDS = 200;

const LAYOUT_FILE = /\.layout\.yaml$/;

export class DesignerPanel {
  /** By the URI of the service. */
  static readonly #open = new Map<string, DesignerPanel>();

  readonly #client: LanguageClient;
  readonly #service: vscode.Uri;
  readonly #panel: vscode.WebviewPanel;
  /** Where the text is, which the designer stands beside. */
  readonly #textColumn: vscode.ViewColumn;
  readonly #history = new History();
  readonly #highlight = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("editor.rangeHighlightBackground"),
  });

  #folder: vscode.Uri;
  /** The path of each file of the design, by its URI. */
  #paths = new Map<string, string>();
  /** The texts that the page's edit is giving to documents, by URI. The page must not be sent them back. */
  #arriving = new Map<string, string>();
  /** Where the last selection on the canvas has put the cursor. */
  #placedCursor: vscode.Position | undefined;
  #sentCount = 0;
  #queue: Promise<void> = Promise.resolve();
  #reloadTimer: ReturnType<typeof setTimeout> | undefined;

  static async open(context: vscode.ExtensionContext, client: LanguageClient, service: vscode.Uri): Promise<void> {
    const existing = DesignerPanel.#open.get(service.toString());
    if (existing) return existing.#panel.reveal();
    if (service.scheme !== "file") throw new Error("Save the file first, since the designer works on its folder.");
    await client.start();
    DesignerPanel.#open.set(service.toString(), new DesignerPanel(context, client, service));
  }

  private constructor(context: vscode.ExtensionContext, client: LanguageClient, service: vscode.Uri) {
    this.#client = client;
    this.#service = service;
    this.#folder = vscode.Uri.joinPath(service, "..");
    this.#textColumn = vscode.window.activeTextEditor?.viewColumn ?? vscode.ViewColumn.One;

    const site = vscode.Uri.joinPath(context.extensionUri, "site");
    const title = `Design of ${service.path.split("/").at(-1)}`;
    const options = { enableScripts: true, retainContextWhenHidden: true, localResourceRoots: [site] };
    this.#panel = vscode.window.createWebviewPanel("tela.designer", title, vscode.ViewColumn.Beside, options);
    this.#panel.iconPath = vscode.Uri.joinPath(site, "icon.svg");
    this.#panel.webview.html = pageOf(this.#panel.webview, site);

    const watcher = vscode.workspace.createFileSystemWatcher("**/*");
    const subscriptions = vscode.Disposable.from(
      watcher,
      this.#highlight,
      this.#panel.webview.onDidReceiveMessage((envelope: Envelope) => this.#enqueue(() => this.#receive(envelope))),
      vscode.workspace.onDidChangeTextDocument((event) => this.#followDocument(event)),
      vscode.window.onDidChangeTextEditorSelection((event) => this.#followCursor(event)),
      // A document that is closed without saving goes back to its file.
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.#followFile(uri)),
      watcher.onDidChange((uri) => this.#followFile(uri)),
      watcher.onDidDelete((uri) => this.#followFile(uri)),
      watcher.onDidCreate((uri) => !uri.path.includes("/.git/") && this.#reloadSoon()),
    );
    this.#panel.onDidDispose(() => {
      subscriptions.dispose();
      clearTimeout(this.#reloadTimer);
      DesignerPanel.#open.delete(service.toString());
    });
  }

  /** Each task must see the documents as the one before has left them. */
  #enqueue(task: () => Promise<void>): void {
    this.#queue = this.#queue.then(task).catch((error: Error) => {
      void vscode.window.showErrorMessage(`Tela's designer: ${error.message}.`);
    });
  }

  #send(message: ToPage): void {
    this.#sentCount++;
    void this.#panel.webview.postMessage(message);
  }

  #uriOf(path: string): vscode.Uri {
    return vscode.Uri.joinPath(this.#folder, path);
  }

  #documents(): vscode.TextDocument[] {
    return vscode.workspace.textDocuments.filter(({ uri }) => this.#paths.has(uri.toString()));
  }

  // From the editor to the page.

  async #reload(): Promise<void> {
    const reply = await this.#client.sendRequest<DesignReply>("tela/design", { uri: this.#service.toString() });
    this.#folder = vscode.Uri.parse(reply.folder);
    this.#paths = new Map(reply.paths.map((path) => [this.#uriOf(path).toString(), path]));
    this.#send({ design: reply.design });
    // The server knows no unsaved script, nor what was typed while it answered.
    for (const document of this.#documents().filter(({ isDirty }) => isDirty)) this.#sendText(document);
  }

  #reloadSoon(): void {
    clearTimeout(this.#reloadTimer);
    this.#reloadTimer = setTimeout(() => this.#enqueue(() => this.#reload()), RELOAD_AFTER_MILLISECONDS);
  }

  #sendText(document: vscode.TextDocument): void {
    const path = this.#paths.get(document.uri.toString());
    if (path && !LAYOUT_FILE.test(path)) this.#send({ text: { path, text: document.getText() } });
  }

  #followDocument(event: vscode.TextDocumentChangeEvent): void {
    const { document, contentChanges } = event;
    const key = document.uri.toString();
    const arriving = this.#arriving.get(key);
    const isFromPage = arriving !== undefined && isSameText(arriving, document.getText());
    if (!this.#paths.has(key) || contentChanges.length === 0 || isFromPage) return;
    this.#history.follow(event);
    this.#sendText(document);
    if (LAYOUT_FILE.test(key)) this.#reloadSoon();
  }

  #followFile(uri: vscode.Uri): void {
    if (this.#paths.has(uri.toString())) this.#reloadSoon();
  }

  #followCursor({ textEditor: { document, selection }, kind }: vscode.TextEditorSelectionChangeEvent): void {
    const path = this.#paths.get(document.uri.toString());
    // An edit or a selection on the canvas moves the cursor too.
    const isPlaced =
      kind === vscode.TextEditorSelectionChangeKind.Command && this.#placedCursor?.isEqual(selection.active);
    if (path && kind !== undefined && !isPlaced) {
      this.#send({ cursor: { path, line: selection.active.line + 1 } });
    }
  }

  // From the page to the editor.

  async #receive({ message, received, hasFocus }: Envelope): Promise<void> {
    if ("ready" in message) {
      this.#sentCount = 0;
      await this.#reload();
    } else if ("edit" in message) {
      // A message that has crossed this one may have replaced the edit in the page.
      if (received < this.#sentCount) this.#reloadSoon();
      await this.#edit(message.edit.files, message.edit.isStep);
    } else if ("selection" in message) {
      this.#showSelection(this.#uriOf(message.selection.path), message.selection.regions, hasFocus);
    } else if (message.command === "save") {
      for (const document of this.#documents().filter(({ isDirty }) => isDirty)) await document.save();
    } else {
      await this.#history.step(message.command, this.#service, this.#textColumn);
      this.#panel.reveal();
    }
  }

  async #edit(files: ChangedFile[], isStep: boolean): Promise<void> {
    const changes = files.map((file) => ({ ...file, uri: this.#uriOf(file.path) }));
    this.#arriving = new Map(changes.map(({ uri, after }) => [uri.toString(), after]));
    try {
      await applyChanges(changes);
    } catch (error) {
      this.#reloadSoon();
      throw new Error(`that edit was not made, since ${(error as Error).message}`);
    } finally {
      this.#arriving.clear();
    }
    for (const { uri, path } of changes) this.#paths.set(uri.toString(), path);
    const edited = changes.find(({ before }) => before !== null);
    if (isStep && edited) this.#history.record(edited.uri);
  }

  #showSelection(file: vscode.Uri, regions: Region[], movesCursor: boolean): void {
    const ranges = regions.map(
      ({ start, end }) => new vscode.Range(start.line - 1, start.utf16, end.line - 1, end.utf16),
    );
    for (const editor of vscode.window.visibleTextEditors) {
      const shown = editor.document.uri.toString() === file.toString() ? ranges : [];
      editor.setDecorations(this.#highlight, shown);
      if (shown[0] && movesCursor) {
        this.#placedCursor = shown[0].start;
        editor.selection = new vscode.Selection(shown[0].start, shown[0].start);
        editor.revealRange(shown[0], vscode.TextEditorRevealType.InCenterIfOutsideViewport);
      }
    }
  }
}

/** The page may load the extension's files and the blobs that it makes of them, and reach no network. */
function pageOf(webview: vscode.Webview, site: vscode.Uri): string {
  const files = webview.cspSource;
  const policy = [
    "default-src 'none'",
    `script-src ${files} blob: 'wasm-unsafe-eval'`,
    "worker-src blob:",
    `connect-src ${files} blob:`,
    `style-src ${files} 'unsafe-inline'`,
    `img-src ${files} blob: data:`,
  ];
  return `<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <base href="${webview.asWebviewUri(site)}/" />
        <link rel="stylesheet" href="tela.css" />
        <script type="module" src="webview.js"></script>
      </head>
      <body><p class="loading">Loading Tela…</p></body>
    </html>`;
}
