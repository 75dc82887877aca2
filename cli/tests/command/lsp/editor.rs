//! A small client of the protocol. It keeps the open texts itself, and applies the server's edits to them.

use std::collections::BTreeMap;
use std::io::{BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use lsp_server::{Message, Notification, Request, ResponseError};
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use crate::scratch_folder::{ScratchFolder, tela_path};

/// This only ends a test that would hang.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Editor {
    pub folder: ScratchFolder,
    /// The result of `initialize`.
    pub server: Value,
    /// The requests that the server has made, as pairs of a method and its parameters.
    pub requests: Vec<(String, Value)>,
    /// The last parameters of `publishDiagnostics` for each file.
    pub published: BTreeMap<String, Value>,
    process: Child,
    messages: Receiver<Message>,
    /// The version and the text of each open document.
    documents: BTreeMap<String, (i32, String)>,
    request_count: i32,
}

/// What a current editor announces.
pub fn full_capabilities() -> Value {
    json!({
        "workspace": {
            "workspaceEdit": { "documentChanges": true },
            "didChangeWatchedFiles": { "dynamicRegistration": true },
        },
        "textDocument": {
            "publishDiagnostics": { "relatedInformation": true },
            "hover": { "contentFormat": ["markdown"] },
            "completion": { "completionItem": { "snippetSupport": true, "insertTextModeSupport": { "valueSet": [1, 2] } } },
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
            "codeAction": { "codeActionLiteralSupport": { "codeActionKind": { "valueSet": [] } } },
            "rename": { "prepareSupport": true },
        },
    })
}

/// Starting and messages.
impl Editor {
    /// Starts the server, and sends it nothing.
    pub fn uninitialised(files: &[(&str, &str)]) -> Self {
        let folder = ScratchFolder::new(files);
        let mut command = folder.command(tela_path());
        let mut process = command
            .arg("lsp")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut output = BufReader::new(process.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || {
            // The answer to a malformed message has no id, which `lsp-server` cannot read.
            while let Some(result) = Message::read(&mut output).transpose() {
                let unreadable =
                    |error: std::io::Error| Notification::new("unreadable".to_owned(), error.to_string()).into();
                _ = sender.send(result.unwrap_or_else(unreadable));
            }
        });
        Self {
            folder,
            server: Value::Null,
            requests: Vec::new(),
            published: BTreeMap::new(),
            process,
            messages,
            documents: BTreeMap::new(),
            request_count: 0,
        }
    }

    pub fn new(files: &[(&str, &str)]) -> Self {
        Self::with(files, full_capabilities(), &[""])
    }

    /// `folders` are the workspace folders, as paths in the scratch folder.
    pub fn with(files: &[(&str, &str)], capabilities: Value, folders: &[&str]) -> Self {
        let mut editor = Self::uninitialised(files);
        let folders = Vec::from_iter(
            folders
                .iter()
                .map(|folder| json!({ "uri": editor.uri(folder), "name": folder })),
        );
        editor.server = editor.request(
            "initialize",
            json!({ "capabilities": capabilities, "workspaceFolders": folders }),
        );
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.process.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    fn send(&mut self, message: impl Into<Message>) {
        message.into().write(self.process.stdin.as_mut().unwrap()).unwrap();
    }

    pub fn notify(&mut self, method: &str, parameters: Value) {
        self.send(Notification::new(method.to_owned(), parameters));
    }

    pub fn receive(&mut self) -> Message {
        let message = self
            .messages
            .recv_timeout(PATIENCE)
            .unwrap_or_else(|_| panic!("no message after {:#?}", self.published));
        match message.clone() {
            Message::Notification(Notification { method, params }) if method == "textDocument/publishDiagnostics" => {
                self.published.insert(self.path_of(&params["uri"]), params);
            }
            Message::Request(Request { method, params, .. }) => self.requests.push((method, params)),
            _ => {}
        }
        message
    }

    pub fn try_request(&mut self, method: &str, parameters: Value) -> Result<Value, ResponseError> {
        self.request_count += 1;
        self.send(Request::new(self.request_count.into(), method.to_owned(), parameters));
        loop {
            if let Message::Response(response) = self.receive() {
                assert_eq!(response.id, self.request_count.into());
                return response.response_result;
            }
        }
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, parameters: Value) -> Value {
        self.try_request(method, parameters).unwrap()
    }

    /// Sends `exit`, and returns the exit status.
    pub fn exit(&mut self) -> Option<i32> {
        self.notify("exit", Value::Null);
        self.process.wait().unwrap().code()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        // The server ends when its input does.
        _ = self.process.wait();
    }
}

/// Documents.
impl Editor {
    /// Like an editor, this encodes more than it must, and in lower case.
    pub fn uri(&self, path: &str) -> String {
        let encode = |byte: u8| match byte {
            b'/' | b'.' | b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' => char::from(byte).to_string(),
            _ => format!("%{byte:02x}"),
        };
        format!(
            "file://{}",
            self.folder
                .path(path)
                .to_str()
                .unwrap()
                .bytes()
                .map(encode)
                .collect::<String>()
        )
    }

    /// The path in the scratch folder or, for a file outside it, the whole path.
    pub fn path_of(&self, uri: &Value) -> String {
        let path = percent_decode_str(uri.as_str().unwrap().trim_start_matches("file://"))
            .decode_utf8()
            .unwrap();
        path.trim_start_matches(self.folder.path("").to_str().unwrap())
            .to_owned()
    }

    pub fn text(&self, path: &str) -> String {
        self.documents
            .get(path)
            .map_or_else(|| self.folder.read(path), |(_, text)| text.clone())
    }

    pub fn open(&mut self, path: &str) {
        self.open_with(path, &self.folder.read(path));
    }

    pub fn open_with(&mut self, path: &str, text: &str) {
        self.documents.insert(path.to_owned(), (1, text.to_owned()));
        let document = json!({ "uri": self.uri(path), "languageId": "yaml", "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub fn close(&mut self, path: &str) {
        self.documents.remove(path);
        self.notify("textDocument/didClose", self.document(path));
    }

    pub fn document(&self, path: &str) -> Value {
        json!({ "textDocument": { "uri": self.uri(path) } })
    }

    /// The parameters for the place in a document where a text starts, or where a `|` in that text is.
    #[track_caller]
    pub fn at(&self, path: &str, place: &str) -> Value {
        let text = self.text(path);
        let offset = text.find(&place.replace('|', "")).unwrap() + place.find('|').unwrap_or(0);
        json!({ "textDocument": { "uri": self.uri(path) }, "position": position(&text, offset) })
    }

    /// Replaces the first occurrence of a text, as an incremental change.
    pub fn replace(&mut self, path: &str, old: &str, new: &str) {
        let text = self.text(path);
        let start = text.find(old).unwrap();
        let range = json!({ "start": position(&text, start), "end": position(&text, start + old.len()) });
        self.change(
            path,
            text.replacen(old, new, 1),
            json!([{ "range": range, "text": new }]),
        );
    }

    pub fn change(&mut self, path: &str, result: String, changes: Value) {
        let version = self.documents[path].0 + 1;
        self.documents.insert(path.to_owned(), (version, result));
        let document = json!({ "uri": self.uri(path), "version": version });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": changes }),
        );
    }

    /// Waits until the problems of a file, each as its rule and the text that it underlines, are the expected ones.
    pub fn expect_problems(&mut self, path: &str, expected: &[(&str, &str)]) {
        while self.problems(path).is_none_or(|found| json!(found) != json!(expected)) {
            self.receive();
        }
    }

    /// The first problems that are published for the present version of a document.
    pub fn first_problems(&mut self, path: &str) -> Value {
        loop {
            match self.problems(path) {
                Some(problems) => return json!(problems),
                None => _ = self.receive(),
            }
        }
    }

    fn problems(&self, path: &str) -> Option<Vec<(Value, String)>> {
        let version = json!(self.documents.get(path).map(|(version, _)| version));
        let published = self
            .published
            .get(path)
            .filter(|published| published["version"] == version)?;
        let problem = |diagnostic: &Value| (diagnostic["code"].clone(), self.text_in(path, &diagnostic["range"]));
        Some(published["diagnostics"].as_array()?.iter().map(problem).collect())
    }

    pub fn text_in(&self, path: &str, range: &Value) -> String {
        let text = self.text(path);
        text[offset(&text, &range["start"])..offset(&text, &range["end"])].to_owned()
    }

    /// The text edits of a workspace edit, by file.
    pub fn edits_of(&self, edit: &Value) -> BTreeMap<String, Vec<Value>> {
        let versioned = edit["documentChanges"].as_array().into_iter().flatten();
        let versioned = versioned.map(|change| (change["textDocument"]["uri"].clone(), &change["edits"]));
        let plain = edit["changes"]
            .as_object()
            .into_iter()
            .flatten()
            .map(|(uri, edits)| (json!(uri), edits));
        let all = versioned.chain(plain);
        all.map(|(uri, edits)| (self.path_of(&uri), edits.as_array().unwrap().clone()))
            .collect()
    }

    /// The text of a file after some text edits.
    pub fn edited(&self, path: &str, edits: &[Value]) -> String {
        let original = self.text(path);
        let mut text = original.clone();
        for edit in edits.iter().rev() {
            let range = offset(&original, &edit["range"]["start"])..offset(&original, &edit["range"]["end"]);
            text.replace_range(range, edit["newText"].as_str().unwrap());
        }
        text
    }
}

fn position(text: &str, offset: usize) -> Value {
    let lines = Vec::from_iter(text[..offset].split('\n'));
    json!({ "line": lines.len() - 1, "character": lines.last().unwrap().encode_utf16().count() })
}

fn offset(text: &str, wanted: &Value) -> usize {
    (0..=text.len())
        .find(|&offset| text.is_char_boundary(offset) && position(text, offset) == *wanted)
        .unwrap()
}
