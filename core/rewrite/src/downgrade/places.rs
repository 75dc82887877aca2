//! Finds the place in the user's files that corresponds to one in a rewritten file, by the keys that lead there.

use tela_text::{Cursor, Region, Span};
use tela_tosca::grammar::Version;
use tela_tosca::project::File;
use tela_tosca::topology::SemanticModel;
use tela_yaml::{Node, Path, Step};

/// The path to what starts where a region does.
pub(super) fn path_to(file: &File, region: &Region) -> Path {
    let offset = file.offset(&Cursor::new(&file.path, region.start.line, region.start.utf16));
    let (Some(offset), Some(root)) = (offset, &file.document().root) else {
        return Path::default();
    };
    let mut path = Path::default();
    let mut parent = root;
    for (key, child) in root.steps_around(Span::new(file.id, offset..offset + 1)) {
        let index = || parent.items().iter().position(|item| item.span() == child.span());
        path.0.push(
            key.and_then(Node::text)
                .map_or_else(|| index().unwrap_or_default().into(), Step::from),
        );
        parent = child;
    }
    path
}

/// The place that the longest start of a path leads to in any file of a service. The entry file wins a tie.
pub(super) fn find(original: SemanticModel, path: &Path) -> Region {
    let mut best = (0, Span::new(original.entry().id, 0..0));
    for file in original.types.scope.files() {
        if let Some((depth, span)) = follow(file, path).filter(|&(depth, _)| depth > best.0) {
            best = (depth, span);
        }
    }
    original.region(best.1)
}

/// How many steps of a path a file has, and the key or the item at the last of those.
fn follow(file: &File, path: &Path) -> Option<(usize, Span)> {
    let service_keynames = [Version::V1_3, Version::V2_0].map(Version::service_keyname);
    let mut node = file.document().root.as_ref()?;
    let mut reached = None;
    for (depth, step) in (1..).zip(&path.0) {
        let next = match step {
            Step::Key(key) => {
                let is_service = depth == 1 && service_keynames.contains(&key.as_str());
                let key = if is_service {
                    file.document().version.service_keyname()
                } else {
                    key
                };
                // Requirements and policies are lists of maps with one entry each.
                let entry = node
                    .entry(key)
                    .or_else(|| node.items().iter().find_map(|item| item.entry(key)));
                entry.map(|entry| (entry.key.span(), &entry.value))
            }
            Step::Index(index) => node.items().get(*index).map(|item| (item.span(), item)),
        };
        let Some((span, child)) = next else { break };
        reached = Some((depth, span));
        node = child;
    }
    reached
}
