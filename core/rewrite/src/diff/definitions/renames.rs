//! The renames in all the files of a project, under which its older version is resolved.

use std::collections::HashMap;

use tela_text::Span;
use tela_tosca::ast::TypeKind;
use tela_tosca::project::File;
use tela_tosca::resolved::{MemberKind, Renaming};
use tela_yaml::Name;

use crate::diff::Detail;
use crate::renames::{LostNames, Rename};

#[derive(Default)]
pub(super) struct Renames {
    pub renaming: Renaming,
    /// A detail for each member that was renamed, by the place of its type's name in the older version.
    members: HashMap<Span, Vec<Detail>>,
}

impl Renames {
    /// `edited` has the older and the newer version of each file.
    pub fn of(edited: &[(&File, &File)]) -> Self {
        let readable = edited
            .iter()
            .filter_map(|&(old, new)| Some((old, [old.document().root.as_ref()?, new.document().root.as_ref()?])));
        let (readable, mut renames) = (Vec::from_iter(readable), Self::default());
        for &(file, [old, new]) in &readable {
            let others = readable
                .iter()
                .filter(|(other, _)| other.id != file.id)
                .map(|&(_, roots)| roots);
            for rename in LostNames::between(old, new, &Vec::from_iter(others)).renamed {
                renames.add(file, &rename);
            }
        }
        renames
    }

    fn add(&mut self, file: &File, Rename { parent, old, new }: &Rename) -> Option<()> {
        let (document, keys) = (file.document(), Vec::from_iter(parent.iter().map(String::as_str)));
        let Some(&kind) = TypeKind::ALL.iter().find(|kind| keys.first() == Some(&kind.keyname())) else {
            // Only what the service has by name is renamed here. A step or an artifact shows among the details of its owner.
            if keys.len() == 2 {
                self.renaming.rename(old, new);
            }
            return None;
        };
        let (member, noun) = match keys[1..] {
            [] => {
                let name = document
                    .profile
                    .as_ref()
                    .map_or(new.to_string(), |profile| format!("{profile}:{new}"));
                self.renaming.rename(old, &name);
                return None;
            }
            [_, "properties"] => (MemberKind::Value, "property"),
            [_, "attributes"] => (MemberKind::Value, "attribute"),
            [_, "capabilities"] => (MemberKind::Capability, "capability"),
            [_, "requirements"] => (MemberKind::Requirement, "requirement"),
            [_, "interfaces"] => (MemberKind::Interface, "interface"),
            [_, "artifacts"] => (MemberKind::Artifact, "artifact"),
            [_] | [_, "operations" | "notifications"] if kind == TypeKind::Interface => {
                (MemberKind::Operation, "operation")
            }
            _ => return None,
        };
        let owner = &document.types[document.type_position(kind, keys[1])?].name;
        self.renaming.rename_member(member, owner, old, new);
        let detail = Detail {
            label: format!("renamed {noun}"),
            old: Some(old.to_string()),
            new: Some(new.to_string()),
        };
        self.members.entry(owner.span()).or_default().push(detail);
        Some(())
    }

    pub fn of_members(&self, type_name: &Name) -> &[Detail] {
        self.members.get(&type_name.span()).map_or(&[], Vec::as_slice)
    }
}
