//! Collects the renames in all the files of a project. The older version is resolved under them.

use std::collections::HashMap;

use tela_text::Span;
use tela_tosca::ast::TypeKind;
use tela_tosca::project::File;
use tela_tosca::resolved::{MemberNamespace, Renaming};
use tela_yaml::{Name, Node};

use crate::diff::difference::Detail;
use crate::renames::{InferredRename, RenamesAndRemovals};

/// The definitions and members that were renamed between two versions of a project.
#[derive(Default)]
pub(super) struct ProjectRenames {
    /// Gives the definitions of the older version their new names.
    pub renaming: Renaming,
    /// A detail for each member that was renamed, by the span of its type's name in the older version.
    renamed_members: HashMap<Span, Vec<Detail>>,
}

impl ProjectRenames {
    /// `changed_files` has the older and the newer version of each file that has changed.
    pub fn infer(changed_files: &[(&File, &File)]) -> Self {
        let mut readable: Vec<(&File, [&Node; 2])> = Vec::new();
        for &(old, new) in changed_files {
            if let (Some(old_root), Some(new_root)) = (&old.document().root, &new.document().root) {
                readable.push((old, [old_root, new_root]));
            }
        }

        let mut renames = Self::default();
        for &(old_file, [old_root, new_root]) in &readable {
            let other_files = readable.iter().filter(|(file, _)| file.id != old_file.id);
            let other_roots: Vec<[&Node; 2]> = other_files.map(|&(_, roots)| roots).collect();
            for rename in RenamesAndRemovals::between(old_root, new_root, &other_roots).renamed {
                renames.add(old_file, &rename);
            }
        }
        renames
    }

    /// The details about the renamed members of a type. `type_name` is its name at its definition in the older version.
    pub fn renamed_members_of(&self, type_name: &Name) -> &[Detail] {
        self.renamed_members.get(&type_name.span()).map_or(&[], Vec::as_slice)
    }

    fn add(&mut self, old_file: &File, rename: &InferredRename) {
        let keys: Vec<&str> = rename.parent.iter().map(String::as_str).collect();
        let type_kind = TypeKind::ALL
            .into_iter()
            .find(|kind| keys.first() == Some(&kind.keyname()));
        match (type_kind, keys.as_slice()) {
            (Some(_), [_section]) => self.add_type(old_file, rename),
            (Some(kind), [_section, type_name, member_keys @ ..]) => {
                self.add_member(old_file, kind, type_name, member_keys, rename)
            }
            (None, [_service, _section]) => self.renaming.rename(&rename.old, &rename.new),
            // Anything deeper in the service, such as a step or an artifact, shows among the details of its owner.
            _ => {}
        }
    }

    /// A resolved service qualifies the name of a type with the profile that defines it.
    fn add_type(&mut self, old_file: &File, rename: &InferredRename) {
        let new_name = match &old_file.document().profile {
            Some(profile) => format!("{profile}:{}", rename.new),
            None => rename.new.to_string(),
        };
        self.renaming.rename(&rename.old, &new_name);
    }

    /// `member_keys` lead from the type to the section that has the member.
    fn add_member(
        &mut self,
        old_file: &File,
        type_kind: TypeKind,
        type_name: &str,
        member_keys: &[&str],
        rename: &InferredRename,
    ) {
        let (member_kind, noun) = match member_keys {
            ["properties"] => (MemberNamespace::Value, "property"),
            ["attributes"] => (MemberNamespace::Value, "attribute"),
            ["capabilities"] => (MemberNamespace::Capability, "capability"),
            ["requirements"] => (MemberNamespace::Requirement, "requirement"),
            ["interfaces"] => (MemberNamespace::Interface, "interface"),
            ["artifacts"] => (MemberNamespace::Artifact, "artifact"),
            [] | ["operations" | "notifications"] if type_kind == TypeKind::Interface => {
                (MemberNamespace::Operation, "operation")
            }
            _ => return,
        };
        let document = old_file.document();
        let Some(position) = document.type_position(type_kind, type_name) else {
            return;
        };
        let owner = &document.types[position].name;

        self.renaming
            .rename_member(member_kind, owner, &rename.old, &rename.new);
        self.renamed_members.entry(owner.span()).or_default().push(Detail {
            label: format!("renamed {noun}"),
            old: Some(rename.old.to_string()),
            new: Some(rename.new.to_string()),
        });
    }
}
