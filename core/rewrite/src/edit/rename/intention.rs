//! Tells the proof what a rename is meant to change.

use std::collections::HashSet;

use tela_text::Span;
use tela_tosca::resolved::{MemberKind, Renaming};
use tela_tosca::topology::{Namesakes, SemanticModel};
use tela_tosca::types::Members;
use tela_yaml::Name;

/// `texts` are the new texts of the scalars that no alias carries to another place.
pub(super) fn renaming(model: SemanticModel, namesakes: &Namesakes, new: &str, texts: &[(Span, String)]) -> Renaming {
    let (types, mut renaming) = (model.types, Renaming::default());
    let origins: HashSet<Span> = namesakes.origins.iter().copied().collect();
    for (_, mention) in namesakes
        .mentions
        .iter()
        .filter(|(_, mention)| origins.contains(&mention.name.span()))
    {
        renaming.rename(&mention.name, new);
    }
    for (span, text) in texts {
        renaming.respell_if_undecided(*span, text);
    }
    for id in types.scope.type_ids() {
        let (owner, resolved) = (types.name(id), &types[id]);
        if let Some(profile) = &model.file_of(owner.span()).document().profile
            && origins.contains(&owner.span())
        {
            renaming.rename(owner, &format!("{profile}:{new}"));
        }
        let mut add = |kind: MemberKind, owner: &Name, first: &Name| {
            if origins.contains(&first.span()) {
                renaming.rename_member(kind, owner, first, new);
            }
        };
        for (kind, first) in members(&resolved.members) {
            add(kind, owner, first);
        }
        for name in resolved.capabilities.keys() {
            add(MemberKind::Capability, owner, name);
        }
        for name in resolved.requirements.keys() {
            add(MemberKind::Requirement, owner, name);
        }
        for name in &resolved.artifacts {
            add(MemberKind::Artifact, owner, name);
        }
    }
    renaming
}

/// The members of a type, each by its name where it is first defined.
fn members(members: &Members) -> impl Iterator<Item = (MemberKind, &Name)> {
    let values = members.properties.values().chain(members.attributes.values());
    let interfaces = members
        .interfaces
        .values()
        .map(|interface| &**interface)
        .chain([members]);
    let operations = interfaces.flat_map(|interface| interface.operations.keys());
    (values.map(|value| (MemberKind::Value, value.origin())))
        .chain(members.interfaces.keys().map(|name| (MemberKind::Interface, name)))
        .chain(operations.map(|name| (MemberKind::Operation, name)))
}
