//! Checks the files that an extraction has written: for new errors, and for their meaning.

use std::collections::HashSet;

use tela_checks::rules;
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::resolved::{MeaningChange, ResolveOptions, ResolvedTree, RewriteDecisions, SubstitutionRole};
use tela_tosca::topology::SemanticModel;

use crate::edit::editor::Editor;
use crate::edit::equivalence::is_error;
use crate::edit::error::{EditError, EditResult, invalid};

/// Refuses the result of an extraction if it has a new error. Otherwise returns where its meaning differs from that of
/// the old service, which is nowhere in most cases.
pub(super) fn verify(
    editor: &Editor,
    abstract_name: &str,
    implementation_path: &str,
    old_diagnostics: &[Diagnostic],
) -> EditResult<Vec<MeaningChange>> {
    let before = editor.model;
    let project = editor.applied_to(&before.catalog.project);
    let outer = project.load_service(&before.entry().path).ok_or(EditError::Distorted)?;
    let inner = project.load_service(implementation_path).ok_or(EditError::Distorted)?;

    require_no_overridden_node_returns(outer.model(), inner.model())?;
    require_no_new_error(outer.model(), old_diagnostics)?;
    require_no_new_error(inner.model(), old_diagnostics)?;
    Ok(meaning_changes(before, outer.model(), inner.model(), abstract_name))
}

/// An inner node may have overridden a node of a parent service. The outer service would now inherit that node again.
fn require_no_overridden_node_returns(outer: SemanticModel, inner: SemanticModel) -> EditResult {
    for inner_name in inner.topology.nodes.keys() {
        if let Some((name, _)) = outer.topology.nodes.get_key_value(inner_name)
            && let Some(parent) = outer.inherited_from(name)
        {
            return invalid(format!(
                "`{name}` replaces a node of `{}`, which would come back",
                parent.path
            ));
        }
    }
    Ok(())
}

/// The neighbours may ask for more than one node can be, as when two of them each need a different node type.
fn require_no_new_error(model: SemanticModel, old_diagnostics: &[Diagnostic]) -> EditResult {
    // An old error may have moved to another file, so only its message is still the same.
    let old_messages: HashSet<&str> = old_diagnostics.iter().map(|old| old.message.as_str()).collect();
    let is_new_error =
        |diagnostic: &Diagnostic| is_error(diagnostic) && !old_messages.contains(diagnostic.message.as_str());
    let Some(error) = rules::run(model).into_iter().find(is_new_error) else {
        return Ok(());
    };

    if error.rule == Rule::UnknownTemplate {
        let text = model.types.scope.file(error.span.file).source.text();
        let name = text.get(error.span.range()).unwrap_or_default();
        return invalid(format!(
            "`{name}` is named where a node in another service cannot be, as in the filter of a trigger"
        ));
    }
    invalid(format!("one node cannot stand for this selection: {}", error.message))
}

/// The equivalence check. It substitutes the inner service for the abstract node in the outer one, and compares the
/// result with the service from before the extraction.
fn meaning_changes(
    before: SemanticModel,
    outer: SemanticModel,
    inner: SemanticModel,
    abstract_name: &str,
) -> Vec<MeaningChange> {
    let options_for = |model: SemanticModel, role: SubstitutionRole| {
        let mut options = ResolveOptions {
            role,
            ..ResolveOptions::default()
        };
        options.renaming.rename_types(model.types, outer.types, |_| None);
        options
    };

    // The inner nodes keep their names, so the abstract node and the inner inputs get names that nothing else has.
    let unique_name = format!("{abstract_name} (abstract)");
    let mut outer_options = options_for(outer, SubstitutionRole::Outer);
    if let Some(node) = outer.topology.node_id(abstract_name) {
        outer_options.renaming.rename(outer.topology.name(node), &unique_name);
    }
    let mut inner_options = options_for(inner, SubstitutionRole::Inner);
    for input in inner.topology.inputs.keys() {
        inner_options
            .renaming
            .rename(input, &format!("{input} (of {abstract_name})"));
    }

    let mut after = ResolvedTree::new(outer, &outer_options);
    after
        .implementations
        .insert(unique_name, ResolvedTree::new(inner, &inner_options));
    let before = ResolvedTree::new(before, &options_for(before, SubstitutionRole::Outer));

    let old_meaning = before.substitute(&RewriteDecisions::default());
    let new_meaning = after.substitute(&RewriteDecisions::default());
    old_meaning.changes_in_extracted(new_meaning)
}
