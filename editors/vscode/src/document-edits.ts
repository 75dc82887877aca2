// Makes the page's changes to files as edits of the editor's documents.

import * as vscode from "vscode";

export interface FileChange {
  uri: vscode.Uri;
  /** It is null for a new file. */
  before: string | null;
  after: string;
}

const LINE_BREAK = /\r\n|\r|\n/g;

/** A document has one kind of line break, whatever its file has. */
export function isSameText(first: string, second: string): boolean {
  return first === second || first.replace(LINE_BREAK, "\n") === second.replace(LINE_BREAK, "\n");
}

/** Changes all the files as one step, or throws and changes none. */
export async function applyChanges(changes: FileChange[]): Promise<void> {
  const edit = new vscode.WorkspaceEdit();
  for (const { uri, before, after } of changes) {
    if (before === null) {
      edit.createFile(uri, { contents: new TextEncoder().encode(after) });
      continue;
    }
    const document = await vscode.workspace.openTextDocument(uri);
    if (!isSameText(document.getText(), before)) {
      throw new Error(`${vscode.workspace.asRelativePath(uri)} has changed in the meantime`);
    }
    edit.set(uri, editsBetween(document, after));
  }
  if (!(await vscode.workspace.applyEdit(edit))) throw new Error("a file is read-only, or a new one exists already");
}

/** Leaves the lines that stay the same alone, so that the cursor, folds and marks stay where they are. */
function editsBetween(document: vscode.TextDocument, text: string): vscode.TextEdit[] {
  const oldLines = document.getText().split(LINE_BREAK);
  const newLines = text.split(LINE_BREAK);
  if (oldLines.length === newLines.length) {
    return newLines.flatMap((line, index) =>
      line === oldLines[index] ? [] : [vscode.TextEdit.replace(document.lineAt(index).range, line)],
    );
  }

  // One line of each text is kept out of the common parts, so that the edit has a line to start and to end on.
  const most = Math.min(oldLines.length, newLines.length) - 1;
  let first = 0;
  while (first < most && oldLines[first] === newLines[first]) first++;
  let sameAtEnd = 0;
  while (first + sameAtEnd < most && oldLines.at(-1 - sameAtEnd) === newLines.at(-1 - sameAtEnd)) sameAtEnd++;
  const range = new vscode.Range(
    new vscode.Position(first, 0),
    document.lineAt(oldLines.length - 1 - sameAtEnd).range.end,
  );
  return [vscode.TextEdit.replace(range, newLines.slice(first, newLines.length - sameAtEnd).join("\n"))];
}
