//! Deletes nodes that have been copied to the clipboard.

use std::collections::HashSet;

use tela_yaml::Path;

use crate::edit::editor::Editor;
use crate::edit::error::EditResult;
use crate::edit::excerpts::entry_excerpt;
use crate::edit::handlers::delete::delete_keeping_steps;
use crate::edit::request::{Excerpt, IncomingReferences, NameKind, Subject};

/// Deletes nodes and the references to them, with the comments above them. Pasting brings those comments back, so they
/// must not also stay behind.
pub(crate) fn cut(editor: &mut Editor, names: &[String]) -> EditResult {
    let mut excerpts = excerpts_of_references(editor, names);
    excerpts.extend(excerpts_of_nodes(editor, names));
    let commented: Vec<(Path, usize)> = excerpts
        .into_iter()
        .filter(|(_, excerpt)| excerpt.yaml.trim_start().starts_with('#'))
        .map(|(collection, excerpt)| (collection, excerpt.index))
        .collect();
    // The draft refuses to remove lines that only look like comments, as at the end of a block scalar. They may stay.
    let _ = editor.draft.remove_comments_above(&commented);

    let subjects: Vec<Subject> = names.iter().cloned().map(Subject::Node).collect();
    delete_keeping_steps(editor, &subjects)
}

/// The excerpt of each reference that is removed as a whole, with the path of the list or the map that has it.
fn excerpts_of_references(editor: &Editor, names: &[String]) -> Vec<(Path, Excerpt)> {
    let incoming = IncomingReferences::of(editor.model, names);
    let mut excerpts = Vec::new();
    for requirement in incoming.requirements {
        let list = editor
            .definition_path(NameKind::Node, &requirement.source)
            .join("requirements");
        excerpts.push((list, requirement.excerpt));
    }
    for membership in incoming.memberships {
        excerpts.push((
            editor.members_path(membership.kind, &membership.grouping),
            membership.excerpt,
        ));
    }
    for mapping in incoming.mappings {
        if mapping.remainder.is_none() {
            excerpts.push((editor.mappings_path(&[&mapping.keyname]), mapping.excerpt));
        }
    }
    excerpts
}

/// The excerpt of each node, with the path of `node_templates`.
fn excerpts_of_nodes(editor: &Editor, names: &[String]) -> Vec<(Path, Excerpt)> {
    let names: HashSet<&str> = names.iter().map(String::as_str).collect();
    let section = editor.section_path("node_templates");
    let mut excerpts = Vec::new();
    for (index, entry) in editor.entries_at(&section).iter().enumerate() {
        if entry.key.text().is_some_and(|name| names.contains(name)) {
            let yaml = entry_excerpt(editor.draft.text(), entry);
            excerpts.push((section.clone(), Excerpt { index, yaml }));
        }
    }
    excerpts
}
