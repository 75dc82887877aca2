//! Deletes nodes, relationships, groups, policies, parameters, mappings and types.
//!
//! This file sorts out what is to be deleted. `definitions` removes named definitions with the references to them, and
//! `workflow_steps` removes the steps that acted on a deleted relationship.

mod definitions;
mod workflow_steps;

use std::collections::HashSet;

use tela_tosca::topology::{FunctionUse, NodeId, Relationship, RelationshipId, SemanticModel};
use tela_yaml::{Node, Removal, ScalarKind};

use self::definitions::{Definition, delete_definitions};
use self::workflow_steps::remove_steps_on;
use super::types::delete_type;
use super::workflows::delete_in_workflow;
use crate::edit::editor::Editor;
use crate::edit::error::EditResult;
use crate::edit::request::{NameKind, Subject};

/// Deletes subjects, and the workflow steps that act only on relationships which go with them.
pub(crate) fn delete(editor: &mut Editor, subjects: &[Subject]) -> EditResult {
    if let Some(workflow) = subjects.iter().find_map(Subject::workflow) {
        return delete_in_workflow(editor, workflow, subjects);
    }
    delete_keeping_steps(editor, subjects)?;
    if editor.model.topology.service.workflows.is_empty() {
        return Ok(());
    }
    let relationships = deleted_relationships(editor.model, subjects);
    remove_steps_on(editor, &relationships)
}

/// Deletes one requirement assignment.
pub(super) fn delete_relationship(editor: &mut Editor, source: &str, position: usize) -> EditResult {
    let source = source.to_owned();
    delete(editor, &[Subject::Relationship { source, position }])
}

/// Deletes an input or an output.
pub(super) fn delete_parameter(editor: &mut Editor, kind: NameKind, name: &str) -> EditResult {
    let definition = Definition::find(editor, kind, name)?;
    delete_definitions(editor, &[definition], Vec::new())
}

/// Deletes subjects, and leaves the workflows as they are. A cut needs this, since its nodes may be pasted back.
pub(super) fn delete_keeping_steps(editor: &mut Editor, subjects: &[Subject]) -> EditResult {
    let mut definitions = Vec::new();
    let mut removals = Vec::new();
    for subject in subjects {
        match subject {
            Subject::Node(name) => definitions.push(Definition {
                kind: NameKind::Node,
                name: editor.model.topology.name(editor.editable_node(name)?),
            }),
            Subject::Group(name) => definitions.push(Definition::find(editor, NameKind::Group, name)?),
            Subject::Policy(name) => definitions.push(Definition::find(editor, NameKind::Policy, name)?),
            // The assignment is deleted with its node.
            Subject::Relationship { source, .. } if subjects.contains(&Subject::Node(source.clone())) => {}
            Subject::Relationship { source, position } => {
                let path = editor.prepare_assignment_item(source, *position)?;
                let keep_depth = editor.depth_to_keep_above(&path);
                removals.push(Removal { path, keep_depth });

                let relationship = editor.editable_relationship(source, *position)?;
                editor.change.notice = (subjects.len() == 1).then(|| relationship_notice(editor.model, relationship));
            }
            Subject::Mapping(position) => {
                let mapping_entry = editor.mapping_at(*position)?;
                removals.extend(editor.removal_of_reference(mapping_entry.removable_span));
            }
            Subject::Boundary => {
                removals.push(Removal {
                    path: editor.mappings_path(&[]),
                    keep_depth: 1,
                });
                editor.set_notice("Deleted the substitution mappings.");
            }
            Subject::Type(kind, name) => return delete_type(editor, *kind, name),
            Subject::Service | Subject::Workflow(_) | Subject::Step { .. } | Subject::Transition { .. } => {}
        }
    }
    delete_definitions(editor, &definitions, removals)
}

fn relationship_notice(model: SemanticModel, relationship: &Relationship) -> String {
    let source = model.topology.name(relationship.source);
    let requirement = &relationship.assignment.name;
    let mut notice = format!("Deleted the requirement `{requirement}` of `{source}`.");
    if is_read_by_index(model, relationship.source, requirement) {
        notice += " Check the functions that pick one by its index.";
    }
    notice
}

/// Whether a function of a node picks a relationship of a requirement by its index, as `[SELF, RELATIONSHIP, db, 1, …]`
/// does. After a deletion, that index may lead to another relationship.
fn is_read_by_index(model: SemanticModel, node: NodeId, requirement: &str) -> bool {
    let is_name_and_index = |pair: &[Node]| pair[0].text() == Some(requirement) && pair[1].is(ScalarKind::Integer);
    let picks_by_index = |function_use: &FunctionUse| {
        model.topology.owning_node(function_use.owner) == Some(node)
            && function_use.call.arguments.windows(2).any(is_name_and_index)
    };
    model.function_uses().iter().any(picks_by_index)
}

/// The relationships that are deleted while their source stays: those among the subjects, and those to a deleted node.
///
/// The steps on a deleted node itself are left as problems, for the user to direct at another node or to remove.
fn deleted_relationships(model: SemanticModel, subjects: &[Subject]) -> HashSet<RelationshipId> {
    let topology = model.topology;
    let subjects: HashSet<&Subject> = subjects.iter().collect();
    let is_node_deleted = |node: NodeId| subjects.contains(&Subject::Node(topology.name(node).to_string()));
    let is_deleted = |relationship: &&Relationship| {
        let is_subject = subjects.contains(&Subject::Relationship {
            source: topology.name(relationship.source).to_string(),
            position: relationship.position,
        });
        let loses_target = relationship.target.node().is_some_and(is_node_deleted);
        !is_node_deleted(relationship.source) && (is_subject || loses_target)
    };
    let deleted = topology.relationships.iter().filter(is_deleted);
    deleted.map(|relationship| relationship.id).collect()
}
