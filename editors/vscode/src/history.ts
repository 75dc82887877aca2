// Undoes and redoes from the canvas. Each document has a history of its own, and a gesture may edit any of them, so this
// remembers in which order the documents were edited.

import * as vscode from "vscode";

export class History {
  /** The document of each step, the latest last. A run of typing counts once. */
  readonly #steps = { undo: [] as vscode.Uri[], redo: [] as vscode.Uri[] };

  record(uri: vscode.Uri): void {
    this.#steps.undo.push(uri);
    this.#steps.redo = [];
  }

  /** Follows a change that did not come from the canvas. */
  follow({ document: { uri }, reason }: vscode.TextDocumentChangeEvent): void {
    const { undo, redo } = this.#steps;
    const isLast = (steps: vscode.Uri[]): boolean => steps.at(-1)?.toString() === uri.toString();
    if (reason === undefined) {
      if (!isLast(undo)) this.record(uri);
      return;
    }
    const [from, to] = reason === vscode.TextDocumentChangeReason.Undo ? [undo, redo] : [redo, undo];
    if (isLast(from)) from.pop();
    to.push(uri);
  }

  /** VS Code undoes only in the editor that has the focus, so the caller must take the focus back. */
  async step(direction: "undo" | "redo", service: vscode.Uri, viewColumn: vscode.ViewColumn): Promise<void> {
    const uri = this.#steps[direction].at(-1) ?? service;
    const covered = vscode.window.visibleTextEditors.find((editor) => editor.viewColumn === viewColumn)?.document;
    await vscode.window.showTextDocument(uri, { viewColumn, preview: false });
    await vscode.commands.executeCommand(direction);
    if (covered) await vscode.window.showTextDocument(covered, { viewColumn, preserveFocus: true });
  }
}
