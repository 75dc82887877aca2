// Starts the language server that comes with the extension, and opens the designer.

import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { DesignerPanel } from "./designer-panel.ts";

/** This only decides whether the editor's title has the button. The server decides what is TOSCA. */
const SIGN_OF_TOSCA = /tosca_definitions_version|topology_template|service_template/;

let client: LanguageClient | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const command = context.asAbsolutePath(process.platform === "win32" ? "tela.exe" : "tela");
  const server = { command, args: serverArguments() };
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "yaml" }));
  const started = new LanguageClient("tela", "Tela", server, { documentSelector });
  client = started;

  const openDesigner = async (uri = vscode.window.activeTextEditor?.document.uri): Promise<void> => {
    if (uri) await DesignerPanel.open(context, started, uri);
  };
  const followSettings = async (event: vscode.ConfigurationChangeEvent): Promise<void> => {
    if (!event.affectsConfiguration("tela.strict")) return;
    server.args = serverArguments();
    await started.restart();
  };
  context.subscriptions.push(
    vscode.commands.registerCommand("tela.openDesigner", openDesigner),
    vscode.workspace.onDidChangeConfiguration(followSettings),
    vscode.window.onDidChangeActiveTextEditor(offerDesigner),
    vscode.workspace.onDidSaveTextDocument(() => offerDesigner(vscode.window.activeTextEditor)),
  );
  offerDesigner(vscode.window.activeTextEditor);
  await started.start();
}

export async function deactivate(): Promise<void> {
  await client?.stop();
}

function serverArguments(): string[] {
  return vscode.workspace.getConfiguration("tela").get("strict") ? ["lsp", "--strict"] : ["lsp"];
}

function offerDesigner(editor: vscode.TextEditor | undefined): void {
  if (!editor) return;
  void vscode.commands.executeCommand("setContext", "tela.isTosca", SIGN_OF_TOSCA.test(editor.document.getText()));
}
