//! Short ways to write the usual edits and their subjects.

use tela_core::{ConnectionStart, Edit, MemberKind, NameKind, Subject, TypeKind};

pub fn node(name: &str) -> Subject {
    Subject::Node(name.into())
}

/// The relationship that the requirement at `position`, counted from 0, of the node `source` makes.
pub fn relationship(source: &str, position: usize) -> Subject {
    Subject::Relationship {
        source: source.into(),
        position,
    }
}

pub fn step(workflow: &str, name: &str) -> Subject {
    Subject::Step {
        workflow: workflow.into(),
        name: name.into(),
    }
}

pub fn node_type(name: &str) -> Subject {
    Subject::Type(TypeKind::Node, name.into())
}

/// Makes `target` the target of a requirement of `source`.
pub fn connect(source: &str, requirement: &str, target: &str) -> Edit {
    let origin = ConnectionStart::Requirement {
        node: source.into(),
        name: requirement.into(),
    };
    Edit::Connect {
        origin,
        node: target.into(),
        port: None,
    }
}

/// Adds a node of a type, connected to nothing.
pub fn add_node(type_name: &str) -> Edit {
    Edit::AddNode {
        node_type: type_name.into(),
        target_of: None,
    }
}

/// Renames a node, an input, an output, a group or a policy.
pub fn rename(kind: NameKind, old: &str, new: &str) -> Edit {
    Edit::Rename {
        kind,
        old: old.to_owned(),
        new: new.to_owned(),
    }
}

pub fn rename_type(old: &str, new: &str) -> Edit {
    Edit::RenameType {
        kind: None,
        old: old.to_owned(),
        new: new.to_owned(),
    }
}

/// Renames a member of a type. `old` names both, as in `App/port`.
pub fn rename_member(kind: MemberKind, old: &str, new: &str) -> Edit {
    let (type_name, old) = old.rsplit_once('/').unwrap();
    Edit::RenameMember {
        kind,
        type_name: type_name.into(),
        old: old.into(),
        new: new.into(),
    }
}

/// Moves some nodes into a new implementation, and leaves an abstract node called `name` in their place.
pub fn extract(nodes: &[&str], name: &str) -> Edit {
    Edit::Extract {
        nodes: strings(nodes),
        name: name.into(),
    }
}

pub fn strings(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|&text| text.to_owned()).collect()
}
