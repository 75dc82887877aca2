//! Moves some nodes into a service of their own, and leaves one abstract node that is connected as they were.
//!
//! The nodes that move are *inner*, and so is the new service. The nodes that stay are *outer*. The abstract node gets
//! a new node type, which the inner service implements.
//!
//! 1. `preconditions` refuses a selection that no single node could replace.
//! 2. `base_type` chooses what the new type derives from, and `step_sequences` finds the workflow steps that move.
//! 3. An [`Extraction`] then collects what both files are to say, one subject at a time: `properties` that the new type
//!    inherits, `reads` of values across the boundary, `capabilities` and `requirements` for the relationships that
//!    cross it, and `workflows`. `groupings` says which groups and policies move.
//! 4. `assembly` puts together the data of the two services.
//! 5. `verification` loads the new files, refuses new errors, and runs the equivalence check.

mod assembly;
mod base_type;
mod capabilities;
mod extraction;
mod groupings;
mod preconditions;
mod properties;
mod reads;
mod requirements;
mod step_sequences;
mod verification;
mod workflows;

use std::collections::HashSet;

use tela_text::{free_name, path};
use tela_tosca::ast::TypeKind;
use tela_tosca::diagnostic::Diagnostic;
use tela_tosca::grammar::CUSTOMARY_ORDER;
use tela_tosca::project::Lookup;
use tela_tosca::topology::{NodeId, SemanticModel};

use self::extraction::Extraction;
use super::split::{EntryDefinitions, FileSplit, ServiceText};
use crate::edit::editor::Editor;
use crate::edit::error::EditResult;
use crate::edit::naming::{camel_case, file_stem};
use crate::edit::request::{NameKind, Subject};

/// Replaces `nodes` by an abstract node called `name`. `old_diagnostics` are those of the service before the edit.
pub(crate) fn extract(editor: &mut Editor, nodes: &[String], name: &str, old_diagnostics: &[Diagnostic]) -> EditResult {
    let model = editor.model;
    let inner_nodes: HashSet<NodeId> = nodes
        .iter()
        .map(|node| editor.editable_node(node))
        .collect::<EditResult<_>>()?;
    // The abstract node may take the name of a node that moves.
    if !nodes.iter().any(|node| node == name) {
        editor.check_new_name(NameKind::Node, name)?;
    }
    preconditions::check_selection(model, &inner_nodes)?;

    let names = NewNames::choose(model, name);
    let mut extraction = Extraction::new(model, inner_nodes, name, &names.node_type)?;
    extraction.pass_inherited_properties()?;
    extraction.reroute_reads()?;
    extraction.reroute_incoming_relationships()?;
    extraction.reroute_outgoing_relationships()?;
    extraction.write_relationship_values()?;
    let moved_steps = extraction.move_steps(&names.interface_type)?;
    let services = extraction.assemble();

    let mut split = FileSplit::new(model, services.outer_file);
    let types_file = split.add_types_file(model, names.types_path.clone(), services.entry_definitions);
    let mut relocated_comments = Vec::new();
    if let Some(steps) = moved_steps {
        types_file.set_at_keys(&["interface_types", &names.interface_type], steps.interface_type);
        relocated_comments = steps.comments;
    }
    types_file.set_at_keys(
        &["node_types", &names.node_type],
        extraction.node_type.with_key_order(CUSTOMARY_ORDER),
    );
    let service_text = ServiceText::FromEntryFile { relocated_comments };
    split.write(
        editor,
        names.implementation_path.clone(),
        services.inner_service,
        service_text,
    )?;

    editor.change.meaning_changes = verification::verify(editor, name, &names.implementation_path, old_diagnostics)?;
    editor.change.created = vec![Subject::Node(name.to_owned())];
    editor.set_notice(notice(&names, services.entry_definitions));
    Ok(())
}

/// The names of the types and the paths of the files that an extraction creates.
struct NewNames {
    node_type: String,
    /// The interface type with an operation for each sequence of workflow steps. It is defined only if steps move.
    interface_type: String,
    implementation_path: String,
    types_path: String,
}

impl NewNames {
    /// For `web_shop`, these are `WebShop`, `WebShopSteps`, `web_shop.yaml` and `web_shop-types.yaml` if they are free.
    fn choose(model: SemanticModel, abstract_node: &str) -> Self {
        let entry = model.entry();
        let is_taken =
            |kind: TypeKind, name: &str| matches!(model.types.scope.lookup(entry.id, kind, name), Lookup::Found(_));
        let mut type_stem = camel_case(abstract_node);
        if type_stem.is_empty() {
            type_stem = "Service".to_owned();
        }
        let node_type = free_name([type_stem.clone(), type_stem + "Service"], |name| {
            is_taken(TypeKind::Node, name)
        });
        let interface_type = free_name([format!("{node_type}Steps")], |name| {
            is_taken(TypeKind::Interface, name)
        });

        let project = &model.catalog.project;
        let stem = file_stem(abstract_node);
        Self {
            node_type,
            interface_type,
            implementation_path: project.unused_path(&entry.path, &stem),
            types_path: project.unused_path(&entry.path, &format!("{stem}-types")),
        }
    }
}

fn notice(names: &NewNames, entry_definitions: EntryDefinitions) -> String {
    let with_moved_types = match entry_definitions {
        EntryDefinitions::Move => ", with the types that this file had",
        EntryDefinitions::Stay => "",
    };
    format!(
        "Extracted to `{}`. The new type `{}` is in `{}`{with_moved_types}.",
        path::file_name(&names.implementation_path),
        names.node_type,
        path::file_name(&names.types_path),
    )
}
