//! What each action does, and when it is enabled. `actions/list.rs` has the labels and the keys.

use leptos::prelude::{Get, Set, Update, Write, request_animation_frame};
use tela_core::rehearsal::{Mark, ScenarioKind};
use tela_core::{Edit, Subject};
use tela_worker::{SyncDecisions, UploadPurpose};

use super::app::App;
use super::conditions::{
    can_align, can_change_view, can_choose_workflow, can_duplicate, can_edit_nodes, can_edit_one_node,
    can_edit_one_step, can_flatten, can_mark, can_mark_for_update, can_rename, can_step, has_focus, has_nodes,
    has_open_requirements, has_open_workflow, has_selection, is_editable, is_in_editor, is_rehearsing,
    is_topology_editable, is_workflow_editable, lacks_imports, shows_canvas, shows_topology,
};
use crate::actions::{Action, ActionHandler, Actions};
use crate::edit_request::{EditRequest, Placement};
use crate::pickers::StepMove;
use crate::platform::file_picker::{PickerKind, pick};
use crate::platform::focus;
use crate::platform::folder::Folder;
use crate::services::picture_exporter::PictureFormat;
use crate::stores::canvas::CameraTarget;
use crate::stores::document::Direction;
use crate::stores::mode::{Focus, Mode};
use crate::stores::panes::{LeftTab, RightTab};
use crate::stores::popups::Popup;
use crate::stores::rehearsal::ScenarioChoice;
use crate::stores::selection::SelectionStore;

const ZOOM_STEP: f64 = 1.25;

/// The behaviour of one action.
struct Command {
    is_enabled: fn(&App) -> bool,
    run: fn(&'static App),
}

fn when(is_enabled: fn(&App) -> bool, run: fn(&'static App)) -> Command {
    Command { is_enabled, run }
}

fn always(run: fn(&'static App)) -> Command {
    when(|_| true, run)
}

impl ActionHandler for App {
    fn is_enabled(&self, action: Action) -> bool {
        let is_allowed = !self.document.is_embedded() || Action::IN_READ_ONLY_VIEW.contains(&action);
        let is_left_to_editor = is_in_editor(self) && Action::NOT_IN_EDITOR.contains(&action);
        is_allowed && !is_left_to_editor && (command(action).is_enabled)(self)
    }

    fn is_on(&self, action: Action) -> Option<bool> {
        let has_mark = |mark| {
            self.selection
                .single_card()
                .is_some_and(|node| self.rehearsal.scenario().has_mark(&node, mark))
        };
        Some(match action {
            Action::DesignMode => self.mode.is(Mode::Design) && shows_canvas(self),
            Action::TypesMode => self.mode.is(Mode::Design) && !shows_canvas(self),
            Action::RehearseMode => self.mode.is(Mode::Rehearse) && shows_canvas(self),
            Action::CompareMode => self.mode.is(Mode::Compare) && shows_canvas(self),
            Action::MarkChanged => has_mark(Mark::Changed),
            Action::MarkFailing => has_mark(Mark::Failing),
            Action::MarkFailingRefresh => has_mark(Mark::FailingRefresh),
            Action::MarkUnscheduled => has_mark(Mark::Unscheduled),
            Action::Table => self.panes.shows_table.get(),
            Action::Nest => self.document.is_nested(),
            Action::DataFlow => self.findings.data_flow().is_some(),
            _ => return None,
        })
    }

    fn run(&'static self, action: Action) {
        (command(action).run)(self);
    }
}

fn command(action: Action) -> Command {
    match action {
        // Editing.
        Action::AddNode => when(is_topology_editable, |app| app.pickers.pick_new_card(None, None)),
        Action::Rename => when(can_rename, rename),
        Action::Group => when(
            |app| is_editable(app) && !app.selection.nodes_and_groups().is_empty(),
            |app| {
                app.editor
                    .edit_selection(|selection| Edit::Group(selection.nodes_and_groups()).into())
            },
        ),
        Action::Duplicate => when(can_duplicate, |app| app.editor.edit_selection(duplication)),
        Action::AnotherLike => when(can_edit_one_node, |app| app.editor.edit_selection(another_like)),
        Action::Connect => when(
            |app| is_editable(app) && app.selection.cards().len() == 1,
            |app| app.pickers.pick_requirement(),
        ),
        Action::Copy => when(
            |app| !app.diagram.shows_workflow() && !app.selection.cards_with_group_members().is_empty(),
            |app| app.clipboard.copy_selection(),
        ),
        Action::Cut => when(can_edit_nodes, |app| app.clipboard.cut_selection()),
        Action::Paste => when(is_topology_editable, |app| app.clipboard.read_and_paste(None)),
        Action::Delete => when(
            |app| is_editable(app) && has_selection(app),
            |app| app.editor.edit_selection(deletion),
        ),
        Action::CompleteTopology => when(has_open_requirements, |app| app.completer.propose()),
        Action::NewType => when(is_editable, |app| app.pickers.pick_type_kind()),
        Action::DeriveType => when(
            |app| is_editable(app) && app.selection.single_type().is_some(),
            derive_type,
        ),
        Action::ChangeType => when(can_edit_one_node, |app| app.pickers.pick_other_type()),
        Action::Upgrade => when(
            |app| is_editable(app) && app.findings.can_upgrade(),
            |app| app.upgrader.propose(),
        ),
        Action::Undo => when(|app| can_step(app, Direction::Undo), |app| step(app, Direction::Undo)),
        Action::Redo => when(|app| can_step(app, Direction::Redo), |app| step(app, Direction::Redo)),

        // Abstract nodes.
        Action::EnterImplementation => when(|app| app.selection.abstract_node().is_some(), enter_implementation),
        Action::LeaveImplementation => when(
            |app| !app.document.substitution_path().is_empty(),
            |app| {
                app.navigator
                    .leave_to(app.document.substitution_path().len().saturating_sub(1))
            },
        ),
        Action::NewImplementation => when(can_edit_one_node, |app| {
            app.editor
                .edit_selection(|selection| Edit::Implement(selection.nodes().pop().unwrap_or_default()).into());
        }),
        Action::Extract => when(can_edit_nodes, |app| app.prompts.ask_to_extract(app.selection.nodes())),
        Action::Flatten => when(can_flatten, |app| app.flattener.start_preview()),
        Action::DownloadFlattened => when(can_flatten, |app| app.flattener.download()),
        Action::KeepPreview => when(|app| app.document.is_previewing(), |app| app.flattener.keep_preview()),
        Action::EndPreview => when(|app| app.document.is_previewing(), |app| app.document.end_preview()),

        // Workflows.
        Action::Workflows => when(can_choose_workflow, |app| app.workflow_editor.pick_workflow()),
        Action::AddStep => when(is_workflow_editable, |app| app.pickers.pick_new_card(None, None)),
        Action::MoveStepEarlier => when(can_edit_one_step, |app| {
            app.workflow_editor.move_step(StepMove::Earlier)
        }),
        Action::MoveStepLater => when(can_edit_one_step, |app| app.workflow_editor.move_step(StepMove::Later)),
        Action::DeleteWorkflow => when(is_workflow_editable, |app| {
            app.editor.edit(Edit::Delete(vec![app.diagram.whole_subject()]))
        }),
        Action::CloseWorkflow => when(
            |app| app.diagram.shows_workflow(),
            |app| app.mode_switcher.edit_workflow(None),
        ),

        // Modes.
        Action::DesignMode => always(show_design),
        Action::TypesMode => always(|app| {
            app.mode_switcher.show_type_tree();
            app.mode_switcher.switch_to(Mode::Design);
        }),
        Action::RehearseMode => always(|app| app.mode_switcher.start_rehearsing()),
        Action::CompareMode => always(|app| app.mode_switcher.switch_to(Mode::Compare)),

        // Rehearsing.
        Action::RehearseEdits => always(|app| app.mode_switcher.rehearse(ScenarioChoice::MyEdits)),
        Action::MarkChanged => when(can_mark_for_update, |app| app.mode_switcher.toggle_mark(Mark::Changed)),
        Action::MarkFailing => when(can_mark, |app| app.mode_switcher.toggle_mark(Mark::Failing)),
        Action::MarkFailingRefresh => when(can_mark_for_update, |app| {
            app.mode_switcher.toggle_mark(Mark::FailingRefresh)
        }),
        Action::MarkUnscheduled => when(
            |app| can_mark(app) && !app.rehearsal.shows_workflow(),
            |app| app.mode_switcher.toggle_mark(Mark::Unscheduled),
        ),
        Action::ClearMarks => when(
            |app| is_rehearsing(app) && !app.rehearsal.scenario().marks.is_empty(),
            |app| app.mode_switcher.clear_marks(),
        ),
        Action::PlayOrPause => when(is_rehearsing, |app| app.rehearsal.toggle_playing()),
        Action::StepBack => when(is_rehearsing, |app| app.rehearsal.step(-1)),
        Action::StepOn => when(is_rehearsing, |app| app.rehearsal.step(1)),
        Action::WritePlan => when(
            |app| {
                is_rehearsing(app)
                    && matches!(
                        app.rehearsal.scenario_kind(),
                        ScenarioKind::Deployment | ScenarioKind::Removal
                    )
            },
            write_plan,
        ),

        // Comparing and merging.
        Action::CompareWithOpened => always(|app| app.mode_switcher.compare_with_opened_version()),
        Action::CompareWithFiles => always(|app| app.comparer.compare_with_files(pick(PickerKind::Files))),
        Action::CompareWithFolder => always(|app| app.comparer.compare_with_files(pick(PickerKind::Folder))),
        Action::CompareWithLink => always(|app| app.prompts.ask_link_to_compare()),
        Action::SwapCompared => when(
            |app| app.mode.is(Mode::Compare),
            |app| app.mode_switcher.swap_compared_sides(),
        ),
        Action::MergeLink => always(|app| app.prompts.ask_link_to_merge()),
        Action::ResolveConflicts => when(|app| app.conflicts.count() > 0, |app| app.conflicts.show_list()),

        // Selecting and arranging.
        Action::SelectAll => when(
            |app| has_nodes(app) && shows_canvas(app) && app.mode.is(Mode::Design) && !app.panes.shows_table.get(),
            |app| app.selection.select_all_shown(),
        ),
        Action::Deselect => when(
            |app| has_selection(app) || has_focus(app) || has_open_workflow(app),
            deselect,
        ),
        Action::Arrange => when(
            |app| app.diagram.can_move() && has_nodes(app),
            |app| app.mover.arrange(),
        ),
        Action::ArrangeSelection => when(
            |app| can_align(app) && !app.diagram.shows_workflow(),
            |app| app.mover.arrange(),
        ),
        Action::Align => when(can_align, |app| app.pickers.pick_alignment()),
        Action::AddNote => when(
            |app| app.diagram.can_edit_notes(),
            |app| app.note_editor.start_note(None),
        ),
        Action::AddFrame => when(
            |app| app.diagram.can_edit_notes(),
            |app| app.note_editor.start_frame(None),
        ),

        // The view.
        Action::ChooseCardValues => when(can_edit_one_node, |app| {
            app.card_value_picker
                .open(app.selection.nodes().pop().unwrap_or_default())
        }),
        Action::Nest => when(can_change_view, |app| app.nesting.toggle()),
        Action::Table => when(
            |app| shows_topology(app) && app.mode.is(Mode::Design),
            |app| app.mode_switcher.toggle_table(),
        ),
        Action::DataFlow => when(can_change_view, |app| app.analyser.toggle_data_flow()),
        Action::Fold => when(
            |app| shows_topology(app) && app.document.is_nested() && !app.nesting.foldable_hosts().is_empty(),
            |app| app.nesting.toggle_folding(app.nesting.foldable_hosts()),
        ),
        Action::Focus => when(
            |app| app.mode.is(Mode::Design) && app.selection.single_node().is_some() && !app.panes.shows_table.get(),
            focus_on_selection,
        ),
        Action::EndFocus => when(has_focus, |app| app.mode_switcher.set_focus(None)),
        Action::Fit => always(|app| app.canvas.fit_all()),
        Action::FitSelection => when(has_selection, |app| app.canvas.aim_at(CameraTarget::FitSelection)),
        Action::ZoomIn => always(|app| app.canvas.camera.write().zoom_by(ZOOM_STEP)),
        Action::ZoomOut => always(|app| app.canvas.camera.write().zoom_by(ZOOM_STEP.recip())),
        Action::ActualSize => always(|app| app.canvas.camera.update(|camera| camera.zoom_by(camera.zoom.recip()))),
        Action::ShowYaml => always(|app| app.panes.show_right(RightTab::Yaml)),
        Action::ToggleLeftPane => always(|app| app.panes.left.update(|tab| *tab = tab.xor(Some(LeftTab::Palette)))),
        Action::ToggleRightPane => {
            always(|app| app.panes.right.update(|tab| *tab = tab.xor(Some(RightTab::Inspector))))
        }

        // Projects and their files.
        Action::NewProject => always(|app| app.popups.open(Popup::NewProject)),
        Action::Projects => always(|app| app.popups.open(Popup::Projects)),
        Action::Versions => always(|app| app.popups.open(Popup::Versions)),
        Action::Profiles => always(|app| app.popups.open(Popup::Profiles)),
        Action::Services => always(|app| app.service_list.show()),
        Action::HouseRules => when(|app| !app.document.is_read_only(), |app| app.house_rule_editor.show()),
        Action::EditSettings => when(
            |app| !app.document.is_read_only(),
            |app| app.project_files.show_settings(),
        ),
        Action::ToggleStrict => always(|app| app.analyser.toggle_strict()),
        Action::OpenFiles => always(|app| app.uploads.import(pick(PickerKind::Files), UploadPurpose::NewProject)),
        Action::OpenFolder => always(|app| app.folder_sync.pick_and_open()),
        Action::OpenFolderCopy => when(
            |_| Folder::is_supported(),
            |app| app.uploads.import(pick(PickerKind::Folder), UploadPurpose::NewProject),
        ),
        Action::NewFile => always(|app| app.prompts.ask_to_add_file(String::new())),
        Action::AddFiles => always(|app| app.uploads.import(pick(PickerKind::Files), UploadPurpose::Add)),
        Action::AddFolder => always(|app| app.uploads.import(pick(PickerKind::Folder), UploadPurpose::Add)),
        Action::FindInFiles => when(lacks_imports, |app| {
            app.uploads
                .import(pick(PickerKind::Files), UploadPurpose::SupplyMissing)
        }),
        Action::FindInFolder => when(lacks_imports, |app| {
            app.uploads
                .import(pick(PickerKind::Folder), UploadPurpose::SupplyMissing)
        }),
        Action::FindInProfiles => when(
            |app| lacks_imports(app) && !app.profiles.is_empty(),
            |app| app.profile_supplier.supply_missing_files(),
        ),
        Action::LoadTrialValues => when(is_editable, |app| {
            app.uploads.load_trial_values(pick(PickerKind::Files))
        }),

        // Exporting.
        Action::Save => always(save),
        Action::Download => always(|app| app.exporter.download_shown_file()),
        Action::ExportCompose => when(has_nodes, |app| app.deployment_exporter.preview_compose()),
        Action::ExportForDeployment => when(has_nodes, |app| app.deployment_exporter.preview()),
        Action::DownloadCsar => always(|app| app.exporter.download_csar()),
        Action::DownloadCsarWithProfiles => always(|app| app.exporter.download_csar_with_profiles()),
        Action::DownloadAll => always(|app| app.exporter.download_all()),
        Action::DownloadForWinery => when(has_nodes, |app| app.exporter.download_with_positions()),
        Action::DownloadResolved => when(has_nodes, |app| app.exporter.download_resolved()),
        Action::DownloadSvg => when(has_nodes, |app| app.picture_exporter.download(PictureFormat::Svg)),
        Action::DownloadPng => when(has_nodes, |app| app.picture_exporter.download(PictureFormat::Png)),
        Action::DownloadDot => when(has_nodes, |app| app.picture_exporter.download(PictureFormat::Dot)),
        Action::DownloadMermaid => when(has_nodes, |app| app.picture_exporter.download(PictureFormat::Mermaid)),
        Action::DownloadHtml => when(has_nodes, |app| app.picture_exporter.download(PictureFormat::Html)),
        Action::DownloadMarkdown => when(has_nodes, |app| app.picture_exporter.download(PictureFormat::Markdown)),
        Action::CopyYaml => always(|app| app.exporter.copy_yaml()),
        Action::Share => always(|app| app.sharer.share()),

        // The worker, and help.
        Action::TryAgain => when(|app| app.findings.failure().is_some(), |app| app.analyser.try_again()),
        Action::StopWaiting => when(|app| app.findings.is_worker_slow(), |app| app.worker.stop_waiting()),
        Action::Find => always(|app| app.finder.open(Actions::new(app))),
        Action::Keys => always(|app| app.popups.open(Popup::Keys)),
    }
}

fn step(app: &'static App, direction: Direction) {
    if is_in_editor(app) {
        app.editor_binding.step_history(direction)
    } else {
        app.undo_redo.step(direction)
    }
}

fn save(app: &'static App) {
    if is_in_editor(app) {
        focus::commit_text_box();
        app.editor_binding.save();
    } else {
        app.folder_sync.save(SyncDecisions::default());
    }
}

fn another_like(selection: &SelectionStore) -> EditRequest {
    let node = selection.nodes().pop().unwrap_or_default();
    EditRequest::from(Edit::AnotherLike(node.clone())).with_placement(Placement::Beside(vec![node]))
}

fn duplication(selection: &SelectionStore) -> EditRequest {
    if let Some(Subject::Policy(name)) = selection.inspected() {
        return Edit::DuplicatePolicy(name).into();
    }
    let nodes = selection.nodes();
    EditRequest::from(Edit::Duplicate(nodes.clone())).with_placement(Placement::Beside(nodes))
}

fn deletion(selection: &SelectionStore) -> EditRequest {
    Edit::Delete(selection.subjects()).into()
}

/// A card or a group is renamed on the canvas, and anything else in the inspector.
fn rename(app: &'static App) {
    let is_on_canvas = !app.selection.cards_with_group_members().is_empty() && !app.selection.has_hidden();
    if is_on_canvas && !app.panes.shows_table.get() {
        app.canvas.renaming.set(app.selection.inspected());
    } else {
        app.panes.show_right(RightTab::Inspector);
        app.analyser
            .when_settled(async { request_animation_frame(|| focus::select_text_in(".inspector .name")) });
    }
}

fn derive_type(app: &'static App) {
    if let Some(parent) = app.selection.single_type() {
        app.prompts.ask_type_name(parent.kind, Some(parent.name));
    }
}

fn enter_implementation(app: &'static App) {
    if let Some(node) = app.selection.abstract_node() {
        app.pickers.enter_implementation(node, None, Actions::new(app));
    }
}

fn write_plan(app: &'static App) {
    let scenario = app.rehearsal.scenario();
    let unscheduled = scenario
        .marks
        .into_iter()
        .filter(|(_, mark)| *mark == Mark::Unscheduled);
    app.editor.edit(Edit::WritePlan {
        is_removal: scenario.kind == ScenarioKind::Removal,
        unscheduled: unscheduled.map(|(node, _)| node).collect(),
    });
}

/// From another mode this leads to the workflow that is open. From that workflow, it leads on to the topology.
fn show_design(app: &'static App) {
    if has_open_workflow(app) && shows_canvas(app) {
        return app.mode_switcher.edit_workflow(None);
    }
    app.mode_switcher.show_canvas();
    app.mode_switcher.switch_to(Mode::Design);
}

/// Escape first clears the selection, and then ends the focus or closes the workflow.
fn deselect(app: &'static App) {
    if has_selection(app) {
        app.selection.clear();
    } else if has_open_workflow(app) {
        app.mode_switcher.edit_workflow(None);
    } else {
        app.mode_switcher.set_focus(None);
    }
}

fn focus_on_selection(app: &'static App) {
    if let Some(node) = app.selection.single_node() {
        app.mode_switcher.set_focus(Some(Focus::on(node)));
    }
}
