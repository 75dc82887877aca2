//! The dispatcher: picks the file that an [`Edit`] changes and the handler that changes it.

use tela_text::FileEdit;
use tela_tosca::diagnostic::Diagnostic;
use tela_tosca::project::File;
use tela_tosca::topology::SemanticModel;
use tela_yaml::Reach;

use super::change::{Change, PendingChange};
use super::editor::{Editor, editable_type};
use super::error::{EditError, EditResult};
use super::handlers::{
    allow, change_type, clipboard, complete, delete, expose, extract, fields, fixes, groupings, implement, imports,
    nodes, plan, relationships, rename, types, workflows,
};
use super::request::{Edit, FieldHolder, FieldPlace, with_relocated_slot};

/// Works out the text edits that carry out an edit. `model` and `diagnostics` describe the service before the edit.
/// `reach` says what to do if the edit changes a value that several places share.
pub fn apply(model: SemanticModel, diagnostics: &[Diagnostic], edit: &Edit, reach: Reach) -> EditResult<Change> {
    let edit = with_relocated_slot(model, edit)?;
    let change = match &edit {
        Edit::Fix(fix) => fixes::apply_fix(model, diagnostics, fix, reach)?,
        Edit::FixTogether(fixes) => fixes::fix_together(model, diagnostics, fixes)?,
        Edit::FixAll { rule, file } => fixes::fix_all(model, diagnostics, rule, file)?,
        Edit::Allow { rule, region } => allow::allow(model, rule, region)?,
        _ => apply_with_editor(model, diagnostics, &edit, reach)?,
    };

    let project = &model.types.scope.project;
    Ok(change.map_files(|path, new| {
        let original = project.source(path).cloned().unwrap_or_else(|| new.with_text(""));
        FileEdit::between(original, new.text())
    }))
}

fn apply_with_editor(
    model: SemanticModel,
    diagnostics: &[Diagnostic],
    edit: &Edit,
    reach: Reach,
) -> EditResult<PendingChange> {
    let mut editor = Editor::new(model, file_to_edit(model, edit)?, reach)?;
    // An edit in a form loses no comment, except the comments on the lines that it is asked to remove.
    editor.draft.keeps_comments = matches!(
        edit,
        Edit::Set(..) | Edit::Unset(_) | Edit::Fill(_) | Edit::AddEntry(..) | Edit::MoveUp(_)
    );
    editor.draft.drops_comments_of_removed = matches!(edit, Edit::Unset(_));

    run_handler(&mut editor, diagnostics, edit)?;
    editor.finish()
}

/// The file to open a draft of. It is the entry file, unless the edit is for a field whose value is in another file.
fn file_to_edit<'a>(model: SemanticModel<'a>, edit: &Edit) -> EditResult<&'a File> {
    let scope = &model.types.scope;
    let place = match edit {
        Edit::Set(slot, _) | Edit::Unset(slot) | Edit::AddEntry(slot, _) | Edit::RenameEntry(slot, _)
            if is_trial_value(&slot.0) =>
        {
            return scope.trial.as_deref().ok_or(EditError::Unreadable);
        }
        Edit::Set(slot, _)
        | Edit::Unset(slot)
        | Edit::AddEntry(slot, _)
        | Edit::RenameEntry(slot, _)
        | Edit::MoveUp(slot) => &slot.0,
        _ => return Ok(scope.entry()),
    };
    let Some((kind, name)) = place.enclosing_type() else {
        return Ok(scope.entry());
    };
    let type_id = editable_type(model, kind, name)?;
    Ok(scope.file(model.types.name(type_id).span().file))
}

fn is_trial_value(place: &FieldPlace) -> bool {
    matches!(place, FieldPlace::Value { holder, .. } if *holder == FieldHolder::TrialValues)
}

fn run_handler(editor: &mut Editor, diagnostics: &[Diagnostic], edit: &Edit) -> EditResult {
    match edit {
        Edit::AddNode { node_type, target_of } => nodes::add_node(editor, node_type, target_of.as_ref()),
        Edit::ChangeType { node, node_type } => change_type::change_type(editor, node, node_type, diagnostics),
        Edit::WritePositions(positions) => nodes::write_positions(editor, positions),
        Edit::Delete(subjects) => delete::delete(editor, subjects),

        Edit::Connect { origin, node, port } => relationships::connect(editor, origin, node, port.as_deref()),
        Edit::Disconnect { source, position } => relationships::disconnect(editor, source, *position),

        Edit::Duplicate(names) => clipboard::duplicate(editor, names),
        Edit::AnotherLike(node) => clipboard::another_like(editor, node),
        Edit::DuplicatePolicy(name) => clipboard::duplicate_policy(editor, name),
        Edit::Cut(names) => clipboard::cut(editor, names),
        Edit::Paste(text) => clipboard::paste(editor, text, None),
        Edit::PasteBack { text, incoming } => clipboard::paste(editor, text, Some(incoming)),

        Edit::Rename { kind, old, new } => rename::rename_in_service(editor, *kind, old, new),
        Edit::RenameType { kind, old, new } => rename::rename_type(editor, *kind, old, new),
        Edit::RenameMember {
            kind,
            type_name,
            old,
            new,
        } => rename::rename_member(editor, *kind, type_name, old, new),
        Edit::RenameAt(cursor, new) => rename::rename_at(editor, cursor, new),
        Edit::RenameEntry(slot, new) => match &slot.0 {
            FieldPlace::Value { holder, path, .. } => fields::rename_key(editor, holder, path, new),
            place => rename::rename_entry(editor, place, new),
        },

        Edit::Set(slot, form_value) => fields::set(editor, &slot.0, form_value),
        Edit::Unset(slot) => fields::unset(editor, &slot.0),
        Edit::Fill(entries) => fields::fill(editor, entries),
        Edit::AddEntry(slot, key) => fields::add_entry(editor, &slot.0, key),
        Edit::MoveUp(slot) => fields::move_up(editor, &slot.0),

        Edit::Workflow(name, edit) => workflows::edit_workflow(editor, name, edit),
        Edit::Complete(choices) => complete::complete(editor, choices),

        Edit::Group(members) => groupings::group(editor, members),
        Edit::Regroup { joins, leaves } => groupings::regroup(editor, joins, leaves),

        Edit::Expose { node, part } => expose::expose(editor, node, part),
        Edit::Extract { nodes, name } => extract::extract(editor, nodes, name, diagnostics),
        Edit::Implement(node) => implement::implement(editor, node),

        Edit::AddType { kind, name, parent } => types::add_type(editor, *kind, name, parent.as_deref()),
        Edit::Import(profile) => imports::import_profile(editor, profile),
        Edit::WritePlan {
            is_removal,
            unscheduled,
        } => plan::write_plan(editor, *is_removal, unscheduled),

        // `apply` handles these itself, since a fix may need several editors, and a comment needs none.
        Edit::Fix(_) | Edit::FixTogether(_) | Edit::FixAll { .. } | Edit::Allow { .. } => Ok(()),
    }
}
