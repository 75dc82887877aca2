//! The handshake: what the editor and the server can do, and which folders are open.

use lsp_types::{
    CodeActionKind, CodeActionOptions, CompletionOptions, DocumentLinkOptions, ExecuteCommandOptions, InitializeResult,
    OneOf, RenameOptions, ServerCapabilities, ServerInfo, TextDocumentSyncKind, TextDocumentSyncOptions, Uri,
    WorkspaceFoldersServerCapabilities, WorkspaceServerCapabilities,
};
use serde_json::{Value, json};

use crate::lsp::client::Client;
use crate::lsp::features::actions;
use crate::lsp::session::Session;
use crate::lsp::uris;

pub(super) fn initialise(session: &mut Session, parameters: &Value) -> Value {
    session.client = Client::from_capabilities(&parameters["capabilities"]);
    let folders = match parameters["workspaceFolders"]
        .as_array()
        .filter(|folders| !folders.is_empty())
    {
        Some(folders) => folders.iter().map(|folder| &folder["uri"]).collect(),
        None => vec![&parameters["rootUri"]],
    };
    let to_path = |uri: &Value| uris::to_path(&uri.as_str()?.parse::<Uri>().ok()?).ok();
    session.projects.folders = folders.into_iter().filter_map(to_path).collect();

    json!(InitializeResult {
        capabilities: capabilities(session.client),
        server_info: Some(ServerInfo {
            name: "tela".to_owned(),
            version: Some(env!("CARGO_PKG_VERSION").to_owned())
        }),
    })
}

fn capabilities(client: Client) -> ServerCapabilities {
    let synchronisation = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        save: Some(true.into()),
        ..TextDocumentSyncOptions::default()
    };
    let action_options = CodeActionOptions {
        code_action_kinds: Some(vec![CodeActionKind::QUICKFIX, actions::FIX_ALL]),
        resolve_provider: Some(true),
        ..CodeActionOptions::default()
    };
    let rename_options = RenameOptions {
        prepare_provider: Some(true),
        work_done_progress_options: Default::default(),
    };
    let folders = WorkspaceFoldersServerCapabilities {
        supported: Some(true),
        change_notifications: Some(OneOf::Left(true)),
    };

    ServerCapabilities {
        position_encoding: Some(client.encoding.kind()),
        text_document_sync: Some(synchronisation.into()),
        completion_provider: Some(CompletionOptions {
            trigger_characters: Some(vec!["$".to_owned()]),
            ..CompletionOptions::default()
        }),
        hover_provider: Some(true.into()),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        // The specification allows the options only for a client that has announced what they are about.
        rename_provider: Some(if client.has_prepare_rename {
            OneOf::Right(rename_options)
        } else {
            OneOf::Left(true)
        }),
        code_action_provider: Some(if client.has_action_literals {
            action_options.into()
        } else {
            true.into()
        }),
        execute_command_provider: Some(ExecuteCommandOptions {
            commands: vec![actions::COMMAND.to_owned()],
            ..ExecuteCommandOptions::default()
        }),
        document_symbol_provider: Some(OneOf::Left(true)),
        workspace_symbol_provider: Some(OneOf::Left(true)),
        document_link_provider: Some(DocumentLinkOptions {
            resolve_provider: Some(false),
            work_done_progress_options: Default::default(),
        }),
        inlay_hint_provider: Some(OneOf::Left(true)),
        workspace: Some(WorkspaceServerCapabilities {
            workspace_folders: Some(folders),
            file_operations: None,
        }),
        ..ServerCapabilities::default()
    }
}
