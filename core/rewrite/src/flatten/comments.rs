//! Finds the new place of each comment of an implementation, of a copied type and of an abstract node.

use std::collections::{HashMap, HashSet};

use tela_text::{FileId, path};
use tela_tosca::project::File;
use tela_tosca::substitution::{InstanceId, NodeInstance, ROOT, Tree};
use tela_yaml::{AnchoredComment, Node, Path, Step, anchored_comments};

use super::vocabulary::Vocabulary;

/// The comments that the new file lacks, with their paths in it. `root` is the tree of that file.
pub(super) fn comments(tree: &Tree, vocabulary: &Vocabulary, root: &Node) -> Vec<AnchoredComment> {
    let mut by_file: HashMap<FileId, Vec<AnchoredComment>> = HashMap::new();
    let mut seen = HashSet::new();
    let (mut on_wholes, mut on_parts) = (Vec::new(), Vec::new());
    for instance in tree.instances() {
        let file = tree.model(instance).entry();
        let (is_first_use, mut last_subject) = (seen.insert(file.id), None);
        for comment in by_file.entry(file.id).or_insert_with(|| comments_of(file)).iter() {
            let moved = |path: Path| AnchoredComment {
                path,
                ..comment.clone()
            };
            match place(tree, instance, file, &comment.path, root) {
                Place::Kept(_) | Place::Gone if instance == ROOT => {}
                Place::Kept(path) => on_parts.push(moved(path)),
                Place::AbstractNode(path) => on_wholes.push(AnchoredComment {
                    ends_line: false,
                    ..moved(path)
                }),
                Place::Gone if !is_first_use || vocabulary.place_of_copy(file, &comment.path).is_some() => {}
                // What it was about has no place of its own now, so a heading says what that was.
                Place::Gone => {
                    let Some(path) = tree.parent(instance).map(|whole| first_part(tree, whole)) else {
                        continue;
                    };
                    let subject = subject(file, &comment.path);
                    if last_subject.replace(subject.clone()).as_ref() != Some(&subject) {
                        on_wholes.push(AnchoredComment {
                            path: path.clone(),
                            text: subject,
                            ends_line: false,
                        });
                    }
                    on_wholes.push(AnchoredComment {
                        ends_line: false,
                        ..moved(path)
                    });
                }
            }
        }
    }
    for file in vocabulary
        .copied_files()
        .filter(|file| file.id != tree.model(ROOT).entry().id)
    {
        for comment in comments_of(file) {
            let path = vocabulary.place_of_copy(file, &comment.path);
            on_parts.extend(path.map(|path| AnchoredComment { path, ..comment }));
        }
    }
    on_wholes.extend(on_parts);
    on_wholes
}

fn comments_of(file: &File) -> Vec<AnchoredComment> {
    file.document()
        .root
        .as_ref()
        .map_or_else(Vec::new, |root| anchored_comments(file.source.text(), root))
}

enum Place {
    Kept(Path),
    /// It was within an abstract node, whose first part has this path.
    AbstractNode(Path),
    Gone,
}

fn place(tree: &Tree, instance: InstanceId, file: &File, old: &Path, root: &Node) -> Place {
    let model = tree.model(instance);
    let service = Path::of(&[tree.model(ROOT).entry_version().service_keyname()]);
    let [Step::Key(first), Step::Key(section), within @ ..] = &old.0[..] else {
        return Place::Gone;
    };
    if first != model.entry_version().service_keyname() || within.is_empty() {
        return Place::Gone;
    }
    // A policy is the only entry of an item, unless a 1.x file has a map of them.
    let holder = file.document().root.as_ref().and_then(|root| root.at(&old.prefix(2)));
    let (entry, rest) = match within {
        [Step::Key(name), rest @ ..] => (holder.and_then(|holder| holder.entry(name)), rest),
        _ => (
            holder.and_then(|holder| holder.step(&within[0])?.entries().first()),
            within.get(2..).unwrap_or_default(),
        ),
    };
    let Some(key) = entry.map(|entry| &entry.key) else {
        return Place::Gone;
    };
    let node = key
        .text()
        .and_then(|name| model.topology.node_id(name))
        .filter(|_| section == "node_templates");
    if let Some(node_instance) = node
        .map(|node| NodeInstance { instance, node })
        .filter(|&node_instance| tree.child(node_instance).is_some())
    {
        return Place::AbstractNode(first_part(tree, node_instance));
    }
    let new = tree.renamed_at(instance, key.span()).and_then(|name| {
        let holder = service.join(section.as_str());
        let written = root.at(&holder)?;
        let listed = || written.items().iter().position(|item| item.get(name).is_some());
        let path = written
            .get(name)
            .map(|_| holder.clone())
            .or_else(|| Some(holder.join(listed()?)))?;
        Some(path.join(name).then(&Path(rest.to_vec())))
    });
    new.map_or(Place::Gone, Place::Kept)
}

fn first_part(tree: &Tree, whole: NodeInstance) -> Path {
    let nodes = Path::of(&[tree.model(ROOT).entry_version().service_keyname(), "node_templates"]);
    tree.parts(whole)
        .first()
        .map_or(nodes.clone(), |&part| nodes.join(tree.name(part)))
}

fn subject(file: &File, old: &Path) -> String {
    let name = path::file_name(&file.path);
    match &old.0[..] {
        [_, Step::Key(section), Step::Key(key), ..] => format!("# From {name}, on `{key}` in `{section}`:"),
        _ => format!("# From {name}:"),
    }
}
