//! Connects a requirement to a node, disconnects it, and sets the type of the relationship.

use tela_diagram::ConnectionStart;
use tela_text::free_name;
use tela_tosca::dialect::Quirk;
use tela_tosca::project::TypeId;
use tela_tosca::topology::{MemberPath, Relationship, Target};
use tela_tosca::types::CapabilitySelector;
use tela_yaml::{Name, Removal, Value};

use super::delete::delete_relationship;
use super::mappings::set_mapping;
use crate::edit::editor::Editor;
use crate::edit::error::{EditError, EditResult, invalid};
use crate::edit::request::Subject;
use crate::edit::targets::{TargetMatcher, feature_of_side};

/// The node at which a requirement or a mapping is to end.
struct NewTarget<'t> {
    node: &'t str,
    /// The port that the user has chosen, if any. It is among `fitting_ports`.
    chosen_port: Option<&'t str>,
    /// The capabilities or requirements of the node that would do, the likeliest first.
    fitting_ports: Vec<&'t str>,
}

impl<'t> NewTarget<'t> {
    /// The capability to name in an assignment. It is named only where there is a choice.
    fn capability_to_write(&self) -> Option<&'t str> {
        self.chosen_port.filter(|_| self.fitting_ports.len() > 1)
    }
}

/// Makes an existing node the target of a requirement or of a substitution mapping.
pub(crate) fn connect(editor: &mut Editor, origin: &ConnectionStart, node: &str, port: Option<&str>) -> EditResult {
    let type_id = editor.model.topology[editor.node(node)?].type_id;
    connect_to_node_of_type(editor, origin, node, type_id, port)
}

/// Like [`connect`], but the node may be one that this edit has just added, and that the model does not know.
pub(super) fn connect_to_node_of_type(
    editor: &mut Editor,
    origin: &ConnectionStart,
    node: &str,
    type_id: Option<TypeId>,
    port: Option<&str>,
) -> EditResult {
    let target = NewTarget {
        node,
        chosen_port: port,
        fitting_ports: fitting_ports(editor, origin, node, type_id)?,
    };
    if let Some(port) = port
        && !target.fitting_ports.contains(&port)
    {
        return invalid(format!("`{port}` of `{node}` does not fit"));
    }

    let (source, position) = match origin {
        ConnectionStart::Boundary(side, outer_name) => {
            let inner = match port.or(target.fitting_ports.first().copied()) {
                Some(port) => Value::list_of_names([node, port]),
                None => Value::text(node),
            };
            return set_mapping(
                editor,
                feature_of_side(*side),
                &MemberPath::new(None, outer_name),
                None,
                inner,
            );
        }
        ConnectionStart::Relationship { source, position } => {
            change_target(editor, source, *position, &target)?;
            (source, *position)
        }
        ConnectionStart::Requirement { node: source, name } => {
            (source, assign_requirement(editor, source, name, &target)?)
        }
    };
    let source = source.clone();
    editor.change.created = vec![Subject::Relationship { source, position }];
    Ok(())
}

/// The ports of a node at which a connection from `origin` may end. Refuses a node that cannot be the target.
fn fitting_ports<'a>(
    editor: &Editor<'a>,
    origin: &ConnectionStart,
    node: &str,
    type_id: Option<TypeId>,
) -> EditResult<Vec<&'a str>> {
    let Some(matcher) = TargetMatcher::new(editor.model, origin) else {
        return invalid("the start of this line no longer exists");
    };
    let ports = match editor.model.topology.node_id(node) {
        Some(id) => matcher.ports_of_node(id),
        None => matcher
            .ports_of_type(type_id)
            .map_err(|reason| format!("`{node}` {reason}")),
    };
    Ok(ports
        .map_err(EditError::Invalid)?
        .into_iter()
        .map(Name::as_str)
        .collect())
}

/// Gives a requirement a target, in a new assignment or in an existing one. Returns the position of that assignment.
fn assign_requirement(editor: &mut Editor, source: &str, requirement: &str, target: &NewTarget) -> EditResult<usize> {
    let Some(position) = assignment_to_reuse(editor, source, requirement)? else {
        return add_assignment(editor, source, requirement, target);
    };
    if let Some(old_target) = editor.editable_relationship(source, position)?.target.node() {
        let old_target = editor.model.topology.name(old_target);
        if old_target.as_str() != target.node {
            editor.set_notice(format!(
                "`{requirement}` of `{source}` takes no more targets, so it no longer leads to `{old_target}`."
            ));
        }
    }
    change_target(editor, source, position, target)?;
    Ok(position)
}

/// Makes a node the target of the assignment at a position, or with `None` of a new assignment. The caller knows that it fits.
pub(super) fn assign_target(
    editor: &mut Editor,
    source: &str,
    requirement: &str,
    position: Option<usize>,
    node: &str,
) -> EditResult {
    let named_capability = match position
        .map(|position| editor.editable_relationship(source, position))
        .transpose()?
    {
        Some(Relationship {
            capability: CapabilitySelector::Named(name),
            ..
        }) => Some(name.as_str()),
        _ => None,
    };
    let target = NewTarget {
        node,
        chosen_port: None,
        fitting_ports: named_capability.into_iter().collect(),
    };
    match position {
        Some(position) => change_target(editor, source, position, &target),
        None => add_assignment(editor, source, requirement, &target).map(drop),
    }
}

/// The position of an assignment that has no target yet, or of the last one if the requirement can take no more.
fn assignment_to_reuse(editor: &Editor, source: &str, requirement: &str) -> EditResult<Option<usize>> {
    let assigned: Vec<&Relationship> = editor
        .model
        .topology
        .relationships_for(editor.node(source)?, requirement)
        .collect();
    let lacks_target =
        |relationship: &&&Relationship| matches!(relationship.target, Target::Unspecified | Target::Unknown);
    if let Some(relationship) = assigned.iter().find(lacks_target) {
        return Ok(Some(relationship.position));
    }

    let Some(last) = assigned.last() else {
        return Ok(None);
    };
    let max_count = last.requirement.as_ref().and_then(|definition| definition.count.max);
    let is_full = max_count.is_some_and(|max_count| assigned.len() as u64 >= max_count);
    Ok(is_full.then_some(last.position))
}

/// Appends an assignment to the requirements of a node, and returns its position.
fn add_assignment(editor: &mut Editor, source: &str, requirement: &str, target: &NewTarget) -> EditResult<usize> {
    let list = editor.prepare_requirements(source)?;
    let is_key_taken = |key: &str| editor.items_at(&list).iter().any(|item| item.get(key).is_some());
    let node = ("node", Value::text(target.node));
    let capability = target
        .capability_to_write()
        .map(|name| ("capability", Value::text(name)));

    let assignment = if editor.file.document().dialect.has(Quirk::NamedAssignments) && is_key_taken(requirement) {
        // The tools of this dialect refuse two assignments with the same key, so the requirement is named in the body.
        let key = free_name([format!("{requirement}_{}", target.node)], is_key_taken);
        let entries = [("type_requirement", Value::text(requirement)), node];
        Value::map([(key.as_str(), Value::map(entries.into_iter().chain(capability)))])
    } else if let Some(capability) = capability {
        Value::map([(requirement, Value::map([node, capability]))])
    } else {
        Value::map([(requirement, Value::text(target.node))])
    };
    editor.draft.append(&list, assignment)?;

    // The model does not have the new assignment, so the count of the old ones is its position.
    Ok(editor.model.topology.relationships_of(editor.node(source)?).count())
}

/// Gives an existing assignment another target, and keeps all else that it says.
fn change_target(editor: &mut Editor, source: &str, position: usize, target: &NewTarget) -> EditResult {
    let old_capability = &editor.editable_relationship(source, position)?.capability;
    let names_unfit_capability =
        matches!(old_capability, CapabilitySelector::Named(name) if !target.fitting_ports.contains(&name.as_str()));
    let capability = target.capability_to_write();

    let mut path = editor.prepare_assignment(source, position)?;
    if capability.is_some() || editor.is_map_at(&path) {
        let assignment = editor.prepare_long_assignment(source, position)?;
        if let Some(capability) = capability {
            editor
                .draft
                .set(&assignment.join("capability"), Value::text(capability))?;
        } else if names_unfit_capability {
            editor.remove(assignment.join("capability"), assignment.len())?;
        }
        path = assignment.join("node");
    }
    // In 2.0 the target may be `[name, index]`, of which only the name changes.
    if editor.is_list_at(&path) {
        path = path.join(0);
    }
    Ok(editor.draft.set(&path, Value::text(target.node))?)
}

/// Removes the target from an assignment. What else the assignment says stays, and applies to its next target.
pub(crate) fn disconnect(editor: &mut Editor, source: &str, position: usize) -> EditResult {
    let relationship = editor.editable_relationship(source, position)?;
    let path = editor.prepare_assignment(source, position)?;
    // The name of a capability means nothing without the node that has it.
    let target_keynames: &[&str] = match relationship.capability {
        CapabilitySelector::Named(_) => &["node", "capability"],
        _ => &["node"],
    };

    let mut keys = editor.entries_at(&path).iter().map(|entry| entry.key.text());
    let says_only_target = keys.all(|key| key.is_some_and(|key| target_keynames.contains(&key)));
    if says_only_target {
        return delete_relationship(editor, source, position);
    }

    let removals = target_keynames.iter().map(|&keyname| Removal {
        path: path.join(keyname),
        keep_depth: path.len(),
    });
    editor.draft.remove(removals.collect())?;
    let name = &relationship.assignment.name;
    editor.set_notice(format!(
        "`{name}` of `{source}` has no target now. Its settings stay for the next one."
    ));
    Ok(())
}

/// Sets the type of a relationship. With `None`, the relationship gets the type that its requirement defines again.
pub(super) fn set_relationship_type(
    editor: &mut Editor,
    source: &str,
    position: usize,
    type_name: Option<Value>,
) -> EditResult {
    let assignment = editor.prepare_long_assignment(source, position)?;
    let mut path = assignment.join("relationship");
    if editor.is_map_at(&path) {
        path = path.join("type");
    }
    match type_name {
        Some(type_name) => Ok(editor.draft.set(&path, type_name)?),
        None => editor.remove(path, assignment.len()),
    }
}
