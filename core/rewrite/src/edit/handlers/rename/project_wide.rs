//! Gives every mention of one definition a new name, and checks that all the affected services keep their meaning.

use std::collections::HashSet;

use tela_text::Span;
use tela_tosca::project::{Choices, File};
use tela_tosca::topology::{Mention, ProjectMentions, SemanticModel};
use tela_yaml::{Node, Reach};

use super::captures::{Location, check_captures, require_unambiguous};
use super::expected::expected_renaming;
use super::implied::RenamedService;
use super::replacement::NameChange;
use crate::edit::change::PendingChange;
use crate::edit::changed_project::{ChangedProject, LoadedServices};
use crate::edit::editor::open_draft;
use crate::edit::equivalence::{require_no_new_problem, require_same_implementations, require_same_meaning};
use crate::edit::error::{EditError, EditResult, invalid};
use crate::edit::wording::join_phrases;

/// Renames all the occurrences of one definition.
pub(super) fn rename(
    model: SemanticModel,
    occurrences: &ProjectMentions,
    name_change: NameChange,
) -> EditResult<PendingChange> {
    let refusal = match try_rename(ChangedProject::new(model), model, occurrences, name_change) {
        Err(refusal @ EditError::ChangesMeaning { .. }) => refusal,
        result => return result,
    };

    // Text that is shared through an anchor may refer to the definition in one place and not in another. So try again
    // with the aliases written out.
    let Some(project) = write_out_aliases(model, occurrences)? else {
        return Err(refusal);
    };
    let services = project.load_services(&[])?;
    let new_model = services.entry_model();
    let definition = Location::of(model, occurrences.origins[0])?.mention_in(new_model)?;
    let mut change = try_rename(
        project,
        new_model,
        &new_model.project_mentions(&definition),
        name_change,
    )?;
    change.remarks.push(format!(
        "Wrote out the aliases that shared `{}` with places where it means something else.",
        name_change.old
    ));
    Ok(change)
}

/// `model` and `occurrences` must be those of `original`.
fn try_rename(
    original: ChangedProject,
    model: SemanticModel,
    occurrences: &ProjectMentions,
    name_change: NameChange,
) -> EditResult<PendingChange> {
    require_unambiguous(model, occurrences)?;
    let mentions: Vec<Mention> = occurrences
        .mentions
        .iter()
        .map(|(_, mention)| mention.clone())
        .collect();
    let mut project = original.clone();
    match name_change.replace_in(&mut project, model, &mentions) {
        // A draft refuses to give two keys of one map the same text.
        Err(EditError::Distorted) => return invalid(format!("the name `{}` is taken", name_change.new)),
        result => result?,
    }
    let affected = project.affected_paths();
    let mut after = project.load_services(&affected)?;

    // A use of the new name may have had no definition, and now refers to the renamed one. That is allowed, so the
    // result is compared with a project in which such uses have the old name.
    let newly_resolved = check_captures(model, after.entry_model(), occurrences)?;
    let mut baseline = original;
    name_change
        .reversed()
        .replace_in(&mut baseline, model, &newly_resolved)?;
    let before = baseline.load_services(&affected)?;
    let definition = Location::of(model, occurrences.origins[0])?.mention_in(before.entry_model())?;
    let in_baseline = (!newly_resolved.is_empty()).then(|| before.entry_model().project_mentions(&definition));
    let occurrences = in_baseline.as_ref().unwrap_or(occurrences);

    let mut remarks = write_out_implied(&mut project, &before, &after, occurrences, name_change.new)?;
    if !remarks.is_empty() {
        after = project.load_services(&affected)?;
    }
    check_equivalence(&before, &after, occurrences, name_change)?;

    if !newly_resolved.is_empty() {
        remarks.push(format!(
            "What named `{}` and led nowhere now leads to it.",
            name_change.new
        ));
    }
    Ok(PendingChange {
        remarks,
        choices: renamed_choices(&before, occurrences, name_change),
        ..project.into_change()
    })
}

/// Each file that has any of the occurrences, with its mentions.
fn mentions_by_file<'a>(occurrences: &ProjectMentions<'a>) -> Vec<(&'a File, Vec<Mention>)> {
    let mut by_file = Vec::new();
    for in_file in occurrences
        .mentions
        .chunk_by(|(first, _), (second, _)| first.id == second.id)
    {
        let file: &File = in_file[0].0;
        by_file.push((file, in_file.iter().map(|(_, mention)| mention.clone()).collect()));
    }
    by_file
}

/// Writes out the aliases of the maps and lists that contain a use but no definition. Returns `None` if there are none.
fn write_out_aliases(model: SemanticModel, occurrences: &ProjectMentions) -> EditResult<Option<ChangedProject>> {
    let contains_definition = |alias: &Node| {
        occurrences
            .origins
            .iter()
            .any(|&origin| alias.resolve_alias().span().contains(origin))
    };
    let mut project = ChangedProject::new(model);
    let mut has_aliases = false;

    for (file, mentions) in mentions_by_file(occurrences) {
        let spans: Vec<Span> = mentions.iter().map(|mention| mention.name.span()).collect();
        let mut aliases = open_draft(file, Reach::Here)?.aliases_that_repeat(&spans);
        aliases.retain(|alias| alias.scalar().is_none() && !contains_definition(alias));
        has_aliases |= !aliases.is_empty();
        project.edit_file(file, |draft| {
            draft.expand_aliases(&aliases)?;
            Ok(())
        })?;
    }
    Ok(has_aliases.then_some(project))
}

/// Adds to each service what the old name implied there. Returns a sentence for each file that gets something.
fn write_out_implied(
    project: &mut ChangedProject,
    before: &LoadedServices,
    after: &LoadedServices,
    occurrences: &ProjectMentions,
    new_name: &str,
) -> EditResult<Vec<String>> {
    let renamed_spans: HashSet<Span> = occurrences
        .mentions
        .iter()
        .map(|(_, mention)| mention.name.span())
        .collect();
    let mut remarks = Vec::new();
    for (before, after) in before.models().zip(after.models()) {
        let service = RenamedService {
            before,
            after,
            renamed_spans: &renamed_spans,
            new_name,
        };
        let additions = service.additions()?;
        if additions.is_empty() {
            continue;
        }
        project.edit_file(after.entry(), |draft| {
            draft.revise(|file| {
                for addition in &additions {
                    file.set(&addition.path.0, addition.value.clone());
                }
            })
        })?;
        let written = join_phrases(additions.into_iter().map(|addition| addition.description));
        remarks.push(format!(
            "Wrote out {written} in `{}`, which the old name implied.",
            after.entry().path
        ));
    }
    Ok(remarks)
}

fn check_equivalence(
    before: &LoadedServices,
    after: &LoadedServices,
    occurrences: &ProjectMentions,
    name_change: NameChange,
) -> EditResult {
    let new_texts = new_texts_of_unshared_scalars(occurrences, name_change);
    for (before, after) in before.models().zip(after.models()) {
        require_no_new_problem(before, after)?;
        let renaming = expected_renaming(before, occurrences, name_change.new, &new_texts);
        require_same_meaning(before, after, renaming, |_| false)?;
        require_same_implementations(before, after)?;
    }
    Ok(())
}

/// The new text of each renamed scalar that is used in one place only. A scalar in a map or a list with aliases is left
/// out, since an alias may carry it to a place where it is plain data and must not change.
fn new_texts_of_unshared_scalars(occurrences: &ProjectMentions, name_change: NameChange) -> Vec<(Span, String)> {
    let mut new_texts = Vec::new();
    for (file, mentions) in mentions_by_file(occurrences) {
        let shared: HashSet<Span> = file
            .document()
            .root
            .iter()
            .flat_map(Node::aliased_collections)
            .collect();
        for (scalar, new_text) in name_change.new_scalar_texts(&mentions) {
            if !shared.iter().any(|collection| collection.contains(scalar.span())) {
                new_texts.push((scalar.span(), new_text));
            }
        }
    }
    new_texts
}

/// The project's choices after the rename, if a requirement is renamed for which the user has chosen a target.
fn renamed_choices(before: &LoadedServices, occurrences: &ProjectMentions, name_change: NameChange) -> Option<Choices> {
    let NameChange { old, new } = name_change;
    let old_choices = before.entry_model().catalog.project.choices();
    let mut choices = old_choices.clone();

    for model in before.models().filter(|model| old_choices.has_any(&model.entry().path)) {
        for node in model.topology.node_ids() {
            if let Some(node_type) = model.type_of(node)
                && let Some((requirement, _)) = node_type.requirements.get_key_value(old)
                && occurrences.origins.contains(&requirement.span())
            {
                choices.rename_requirement(&model.entry().path, model.topology.name(node), old, new);
            }
        }
    }
    (choices != *old_choices).then_some(choices)
}
