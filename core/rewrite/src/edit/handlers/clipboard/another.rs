//! Adds another node like an existing one, together with the nodes that exist only for it.

use tela_tosca::topology::{NodeId, Relationship, SemanticModel};

use super::duplicate::duplicate_as;
use crate::edit::editor::Editor;
use crate::edit::error::EditResult;
use crate::edit::naming::successors;
use crate::edit::request::NameKind;

/// The relationships whose source is a port of the target.
const BINDINGS: [&str; 2] = ["BindsTo", "VirtualBindsTo"];
/// The relationships whose target is a volume of the source.
const ATTACHMENTS: [&str; 1] = ["AttachesTo"];

/// Copies a node with its ports and its own volumes. The numbers in their names count on.
pub(crate) fn another_like(editor: &mut Editor, name: &str) -> EditResult {
    let model = editor.model;
    let node = editor.editable_node(name)?;
    let mut originals = vec![name.to_owned()];
    originals.extend(parts_of(model, node).map(|part| model.topology.name(part).to_string()));

    duplicate_as(editor, &originals, |editor, original, copies| {
        // A part such as `VDU_2_port` or `VDU2_CP0` is named after its node, and so is its copy.
        let after_node = copies.get(name).and_then(|copy| {
            let joined = |name: &str| name.replace(['_', '-'], "");
            renamed_word(original, name, copy).or_else(|| renamed_word(original, &joined(name), &joined(copy)))
        });
        let is_free = |name: &String| editor.free_name(NameKind::Node, name) == *name;
        after_node
            .into_iter()
            .chain(successors(original))
            .find(is_free)
            .unwrap_or_default()
    })
}

/// The ports that are bound to a node, and the volumes that no other node attaches, in the order of the file.
fn parts_of(model: SemanticModel<'_>, node: NodeId) -> impl Iterator<Item = NodeId> {
    let ends_of = move |type_names: &'static [&str]| {
        let is_of_type = move |relationship: &&Relationship| {
            let type_id = relationship.members.type_id;
            type_id.is_some_and(|id| model.types.has_ancestor_named(id, type_names))
        };
        let relationships = model
            .topology
            .node_ids()
            .flat_map(move |source| model.topology.relationships_of(source));
        relationships
            .filter(is_of_type)
            .filter_map(|relationship| Some((relationship.source, relationship.target.node()?)))
    };
    let ports = ends_of(&BINDINGS).filter_map(|(port, bound)| (bound == node).then_some(port));
    let (own, others): (Vec<_>, Vec<_>) = ends_of(&ATTACHMENTS).partition(|&(source, _)| source == node);
    let volumes = own.into_iter().map(|(_, volume)| volume);
    let parts = Vec::from_iter(ports.chain(volumes.filter(|volume| others.iter().all(|(_, shared)| shared != volume))));
    model
        .topology
        .node_ids()
        .filter(move |id| *id != node && parts.contains(id))
}

/// Replaces `old` where it stands in a name as a whole word. Returns `None` if it does not.
fn renamed_word(name: &str, old: &str, new: &str) -> Option<String> {
    let (start, _) = name.match_indices(old).find(|&(start, _)| {
        !name[..start].ends_with(char::is_alphanumeric) && !name[start + old.len()..].starts_with(char::is_alphanumeric)
    })?;
    Some(format!("{}{new}{}", &name[..start], &name[start + old.len()..]))
}

#[cfg(test)]
mod tests {
    use super::renamed_word;

    #[test]
    fn a_name_is_replaced_only_as_a_whole_word() {
        assert_eq!(renamed_word("cp_VDU1_0", "VDU1", "VDU2").as_deref(), Some("cp_VDU2_0"));
        assert_eq!(renamed_word("VDU10_cp", "VDU1", "VDU2"), None);
    }
}
