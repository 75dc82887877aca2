//! Tells the equivalence check which names a rename is meant to change.

use std::collections::HashSet;

use tela_text::Span;
use tela_tosca::resolved::{MemberNamespace, Renaming};
use tela_tosca::topology::{ProjectMentions, SemanticModel};
use tela_tosca::types::Type;
use tela_yaml::Name;

/// The renaming under which the service from before the rename must resolve to the same as the service after it.
///
/// `new_texts` has the new text of renamed scalars. The resolver uses it only where it finds no definition for a name.
pub(super) fn expected_renaming(
    model: SemanticModel,
    occurrences: &ProjectMentions,
    new_name: &str,
    new_texts: &[(Span, String)],
) -> Renaming {
    let definition_spans: HashSet<Span> = occurrences.origins.iter().copied().collect();
    let is_renamed = |definition: &Name| definition_spans.contains(&definition.span());
    let mut renaming = Renaming::default();

    for (_, mention) in &occurrences.mentions {
        if is_renamed(&mention.name) {
            renaming.rename(&mention.name, new_name);
        }
    }
    for (span, text) in new_texts {
        renaming.rename_if_unresolved(*span, text);
    }

    for id in model.types.scope.type_ids() {
        let type_name = model.types.name(id);
        // A resolved service qualifies the name of a type with the profile that defines it.
        if let Some(profile) = &model.file_of(type_name.span()).document().profile
            && is_renamed(type_name)
        {
            renaming.rename(type_name, &format!("{profile}:{new_name}"));
        }
        for (kind, member) in members_of(&model.types[id]) {
            if is_renamed(member) {
                renaming.rename_member(kind, type_name, member, new_name);
            }
        }
    }
    renaming
}

/// All the members of a type, each by its name at the place where it is first defined.
fn members_of(owner: &Type) -> impl Iterator<Item = (MemberNamespace, &Name)> {
    let members = &*owner.members;
    let values = members.properties.values().chain(members.attributes.values());
    // An interface type has operations of its own. Other types have them in their interfaces.
    let operation_owners = members
        .interfaces
        .values()
        .map(|interface| &**interface)
        .chain([members]);
    let operations = operation_owners.flat_map(|interface| interface.operations.keys());

    values
        .map(|value| (MemberNamespace::Value, value.original_name()))
        .chain(members.interfaces.keys().map(|name| (MemberNamespace::Interface, name)))
        .chain(operations.map(|name| (MemberNamespace::Operation, name)))
        .chain(
            owner
                .capabilities
                .keys()
                .map(|name| (MemberNamespace::Capability, name)),
        )
        .chain(
            owner
                .requirements
                .keys()
                .map(|name| (MemberNamespace::Requirement, name)),
        )
        .chain(owner.artifacts.iter().map(|name| (MemberNamespace::Artifact, name)))
}
