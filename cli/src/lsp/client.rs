//! What the editor has announced that it can do. Whatever it has not announced, the server does without.

use serde_json::Value;

use super::positions::Encoding;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Client {
    pub encoding: Encoding,
    pub watches_files: bool,
    pub has_related_information: bool,
    pub has_markdown_hover: bool,
    pub has_snippets: bool,
    /// Whether it can insert a snippet without adjusting the indentation of its lines.
    pub can_insert_as_is: bool,
    pub has_nested_symbols: bool,
    /// Whether a code action may carry its edit. Otherwise it has to be a command.
    pub has_action_literals: bool,
    /// Whether it asks for the edit of a code action only once the user has picked that.
    pub resolves_actions: bool,
    pub has_versioned_edits: bool,
    pub has_prepare_rename: bool,
}

impl Client {
    /// This reads the JSON and not `lsp-types`' structs, so that a value from a later protocol cannot fail the handshake.
    pub fn from_capabilities(capabilities: &Value) -> Self {
        let has = |pointer: &str| {
            capabilities
                .pointer(pointer)
                .is_some_and(|value| value == true || value.is_object())
        };
        let list = |pointer: &str| {
            capabilities
                .pointer(pointer)
                .and_then(Value::as_array)
                .into_iter()
                .flatten()
        };
        let mut encodings = list("/general/positionEncodings").filter_map(|name| Encoding::named(name.as_str()?));
        Self {
            encoding: encodings.next().unwrap_or_default(),
            watches_files: has("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            has_related_information: has("/textDocument/publishDiagnostics/relatedInformation"),
            has_markdown_hover: list("/textDocument/hover/contentFormat").any(|format| format == "markdown"),
            has_snippets: has("/textDocument/completion/completionItem/snippetSupport"),
            can_insert_as_is: list("/textDocument/completion/completionItem/insertTextModeSupport/valueSet")
                .any(|mode| mode == 1),
            has_nested_symbols: has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            has_action_literals: has("/textDocument/codeAction/codeActionLiteralSupport"),
            resolves_actions: has("/textDocument/codeAction/dataSupport")
                && list("/textDocument/codeAction/resolveSupport/properties").any(|property| property == "edit"),
            has_versioned_edits: has("/workspace/workspaceEdit/documentChanges"),
            has_prepare_rename: has("/textDocument/rename/prepareSupport"),
        }
    }
}
