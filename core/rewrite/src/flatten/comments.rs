//! Finds the place in the result for each comment of an implementation, of a copied type and of an abstract node.
//!
//! A comment stays with the entry that it describes. If the result has no such entry, the comment moves above the first
//! part of the abstract node, under a heading that says where it came from:
//!
//! ```yaml
//! # From postgres.yaml, on `db_port` in `inputs`:
//! # Must be open in the firewall.
//! db_store:
//!   type: Postgres
//! ```

use std::collections::HashMap;

use tela_text::{FileId, path};
use tela_tosca::project::File;
use tela_tosca::substitution::{InstanceId, NodeInstance, ROOT_INSTANCE, SubstitutionTree};
use tela_yaml::{AttachedComment, Node, Path, Step, attached_comments};

use super::definitions::DefinitionTable;

/// The comments that the result still lacks, with their paths in it. `result_root` is the YAML tree of the result.
pub(super) fn comments_to_add(
    tree: &SubstitutionTree,
    definitions: &DefinitionTable,
    result_root: &Node,
) -> Vec<AttachedComment> {
    let mut comments_by_file: HashMap<FileId, Vec<AttachedComment>> = HashMap::new();
    // The displaced comments come first, so that they end up above a part's own comments.
    let mut displaced = Vec::new();
    let mut kept = Vec::new();

    for instance in tree.instances() {
        let file = tree.model(instance).entry();
        let is_first_use_of_file = !comments_by_file.contains_key(&file.id);
        let mut last_heading = None;
        for comment in comments_by_file
            .entry(file.id)
            .or_insert_with(|| comments_of(file))
            .iter()
        {
            match destination(tree, instance, &comment.path, result_root) {
                // The result is spliced into the entry file, so it has these comments already.
                Destination::SameEntry(_) | Destination::Nowhere if instance == ROOT_INSTANCE => {}
                Destination::SameEntry(path) => kept.push(AttachedComment {
                    path,
                    ..comment.clone()
                }),
                Destination::FirstPart(path) => displaced.push(comment_above(path, comment.text.clone())),
                Destination::Nowhere => {
                    if !is_first_use_of_file || definitions.path_in_copy(file, &comment.path).is_some() {
                        continue;
                    }
                    let Some(abstract_node) = tree.parent(instance) else {
                        continue;
                    };
                    let path = path_of_first_part(tree, abstract_node);
                    let heading = heading(file, &comment.path);
                    if last_heading.as_ref() != Some(&heading) {
                        displaced.push(comment_above(path.clone(), heading.clone()));
                        last_heading = Some(heading);
                    }
                    displaced.push(comment_above(path, comment.text.clone()));
                }
            }
        }
    }

    displaced.extend(kept);
    displaced.extend(comments_of_copied_definitions(tree, definitions));
    displaced
}

fn comments_of_copied_definitions(tree: &SubstitutionTree, definitions: &DefinitionTable) -> Vec<AttachedComment> {
    let entry_file = tree.model(ROOT_INSTANCE).entry().id;
    let mut comments = Vec::new();
    for file in definitions.copied_files().filter(|file| file.id != entry_file) {
        for comment in comments_of(file) {
            if let Some(path) = definitions.path_in_copy(file, &comment.path) {
                comments.push(AttachedComment { path, ..comment });
            }
        }
    }
    comments
}

fn comments_of(file: &File) -> Vec<AttachedComment> {
    match &file.document().root {
        Some(root) => attached_comments(file.source.text(), root),
        None => Vec::new(),
    }
}

/// A comment on a line of its own, above the entry at `path`.
fn comment_above(path: Path, text: String) -> AttachedComment {
    AttachedComment {
        path,
        text,
        is_trailing: false,
    }
}

/// Where a comment belongs in the result.
enum Destination {
    /// The entry that the comment describes is in the result, at this path.
    SameEntry(Path),
    /// The comment is inside an abstract node, whose first part has this path.
    FirstPart(Path),
    /// The comment is on something that the result's service lacks, such as an input of an implementation.
    Nowhere,
}

/// Where the comment that is at `old_path` in the file of an instance belongs.
fn destination(tree: &SubstitutionTree, instance: InstanceId, old_path: &Path, result_root: &Node) -> Destination {
    let model = tree.model(instance);
    let Some(entry) = enclosing_entry(model.entry(), model.entry_version().service_keyname(), old_path) else {
        return Destination::Nowhere;
    };

    if entry.section == "node_templates"
        && let Some(node) = entry.key.text().and_then(|name| model.topology.node_id(name))
        && tree.child(NodeInstance { instance, node }).is_some()
    {
        return Destination::FirstPart(path_of_first_part(tree, NodeInstance { instance, node }));
    }

    let section_path = Path::of(&[
        tree.model(ROOT_INSTANCE).entry_version().service_keyname(),
        entry.section,
    ]);
    let new_name = tree.flat_name_at(instance, entry.key.span());
    match new_name.and_then(|name| path_of_entry(result_root, &section_path, name)) {
        Some(path) => Destination::SameEntry(path.concat(&Path(entry.inner_steps.to_vec()))),
        None => Destination::Nowhere,
    }
}

/// The named entry of a service, such as a node template or a policy, that a path leads into.
struct EnclosingEntry<'a> {
    /// The keyname of its section, such as `node_templates`.
    section: &'a str,
    key: &'a Node,
    /// The rest of the path, from the value of the entry.
    inner_steps: &'a [Step],
}

fn enclosing_entry<'a>(file: &'a File, service_keyname: &str, path: &'a Path) -> Option<EnclosingEntry<'a>> {
    let [Step::Key(top_keyname), Step::Key(section), step, rest @ ..] = &path.0[..] else {
        return None;
    };
    if top_keyname != service_keyname {
        return None;
    }

    let section_node = file.document().root.as_ref()?.at(&path.prefix(2))?;
    let (entry, inner_steps) = match step {
        Step::Key(name) => (section_node.entry(name)?, rest),
        // A policy is the only entry of a list item, unless a 1.x file has a map of policies.
        Step::Index(_) => (
            section_node.child(step)?.entries().first()?,
            rest.get(1..).unwrap_or_default(),
        ),
    };
    Some(EnclosingEntry {
        section,
        key: &entry.key,
        inner_steps,
    })
}

/// The path of the entry `name` in a section, which is either a map or a list of maps.
fn path_of_entry(root: &Node, section_path: &Path, name: &str) -> Option<Path> {
    let section = root.at(section_path)?;
    if section.get(name).is_some() {
        return Some(section_path.join(name));
    }
    let position = section.items().iter().position(|item| item.get(name).is_some())?;
    Some(section_path.join(position).join(name))
}

/// The path in the result of the first part of an abstract node, or that of `node_templates` if it has no parts.
fn path_of_first_part(tree: &SubstitutionTree, abstract_node: NodeInstance) -> Path {
    let node_templates = Path::of(&[
        tree.model(ROOT_INSTANCE).entry_version().service_keyname(),
        "node_templates",
    ]);
    match tree.leaf_nodes(abstract_node).first() {
        Some(&part) => node_templates.join(tree.flat_node_name(part)),
        None => node_templates,
    }
}

/// A comment line that says what a displaced comment used to describe.
fn heading(file: &File, old_path: &Path) -> String {
    let name = path::file_name(&file.path);
    match &old_path.0[..] {
        [_, Step::Key(section), Step::Key(key), ..] => format!("# From {name}, on `{key}` in `{section}`:"),
        _ => format!("# From {name}:"),
    }
}
