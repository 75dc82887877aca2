//! Offers what may be typed at the cursor. For an editor that has snippets, a node's type brings its required properties.

use std::fmt::Write;

use anyhow::Result;
use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionParams, CompletionResponse, Documentation, InsertTextFormat,
    InsertTextMode, TextEdit,
};
use tela_core::view::{Completion, CompletionKind, assist};
use tela_core::{leading_spaces, line_break, line_end, line_start};

use crate::lsp::session::Session;

pub fn complete(session: &mut Session, parameters: CompletionParams) -> Result<Option<CompletionResponse>> {
    let place = parameters.text_document_position;
    let Some(service) = session.service(&place.text_document.uri)? else {
        return Ok(None);
    };
    let lines = session.lines(service.analysis.project(), &service.entry);
    let Some(word) = assist::word_at(lines.text(), lines.offset(place.position)) else {
        return Ok(None);
    };
    let client = session.client;
    let layout = LineLayout::around(lines.text(), word.end, client.can_insert_as_is);

    let mut items = Vec::new();
    let completions = service
        .analysis
        .completions(&lines.cursor(&service.entry, place.position));
    for (rank, completion) in completions.into_iter().enumerate() {
        let text = if client.has_snippets {
            layout.snippet(&completion)
        } else {
            completion.before + &completion.after
        };
        items.push(CompletionItem {
            kind: Some(kind_of(completion.role)),
            detail: Some(completion.detail).filter(|detail| !detail.is_empty()),
            documentation: Some(completion.description)
                .filter(|text| !text.is_empty())
                .map(Documentation::String),
            sort_text: Some(format!("{rank:05}")),
            insert_text_format: client.has_snippets.then_some(InsertTextFormat::SNIPPET),
            insert_text_mode: client.can_insert_as_is.then_some(InsertTextMode::AS_IS),
            text_edit: Some(TextEdit::new(lines.range(word.clone()), text).into()),
            label: completion.label,
            ..CompletionItem::default()
        });
    }
    Ok(Some(CompletionResponse::Array(items)))
}

/// How to go on below the line of the cursor, in the style of the file.
struct LineLayout {
    /// What starts a line that is as deep as that of the cursor. It is `None` if more follows the word on its line.
    new_line: Option<String>,
    /// One level of indentation.
    step: String,
}

impl LineLayout {
    /// Unless an editor inserts a snippet `as_is`, it indents the snippet's lines itself, as far as the line of the cursor.
    fn around(text: &str, word_end: usize, as_is: bool) -> Self {
        let start = line_start(text, word_end);
        let indentation = leading_spaces(&text[start..]);
        let outer_lines = text[..start]
            .lines()
            .rev()
            .filter(|line| !line.trim().is_empty() && !line.trim().starts_with('#'));
        let outer_depth = outer_lines
            .map(|line| leading_spaces(line).len())
            .find(|&depth| depth < indentation.len());

        let is_last_on_line = text[word_end..line_end(text, word_end)].trim().is_empty();
        let is_item = text[start + indentation.len()..].starts_with('-');
        let new_line = [line_break(text), if as_is { indentation } else { "" }].concat();
        Self {
            new_line: (is_last_on_line && !is_item).then_some(new_line),
            step: " ".repeat(outer_depth.map_or(2, |depth| indentation.len() - depth)),
        }
    }

    fn snippet(&self, completion: &Completion) -> String {
        let mut snippet = escape(&completion.before);
        let Some(new_line) = &self.new_line else {
            return with_cursor_before_rest(snippet, completion);
        };
        let step = &self.step;
        if completion.required_properties.is_empty() {
            if completion.before.ends_with(':') && !completion.before.starts_with('-') {
                snippet += &[new_line.as_str(), step].concat();
            }
            return with_cursor_before_rest(snippet, completion);
        }
        if completion.role == CompletionKind::Type {
            snippet += &[new_line.as_str(), "properties:"].concat();
        }
        for (number, (name, value)) in (1..).zip(&completion.required_properties) {
            _ = write!(
                snippet,
                "{new_line}{step}{}: ${{{number}:{}}}",
                escape(name),
                escape(value)
            );
        }
        snippet
    }
}

fn with_cursor_before_rest(snippet: String, completion: &Completion) -> String {
    if completion.after.is_empty() {
        snippet
    } else {
        format!("{snippet}$0{}", escape(&completion.after))
    }
}

/// These three characters are the syntax of a snippet, and `$` is also how a function of 2.0 starts.
fn escape(text: &str) -> String {
    text.replace('\\', r"\\").replace('$', r"\$").replace('}', r"\}")
}

/// These kinds are from the first version of the protocol, so every editor knows them.
fn kind_of(role: CompletionKind) -> CompletionItemKind {
    match role {
        CompletionKind::Keyword => CompletionItemKind::KEYWORD,
        CompletionKind::Type => CompletionItemKind::CLASS,
        CompletionKind::Member => CompletionItemKind::PROPERTY,
        CompletionKind::Name => CompletionItemKind::VARIABLE,
        CompletionKind::Function => CompletionItemKind::FUNCTION,
        CompletionKind::Value => CompletionItemKind::VALUE,
    }
}
