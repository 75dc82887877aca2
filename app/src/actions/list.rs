//! The commands.

use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::Edit;
use tela_core::rehearsal::{Course, Mark};
use tela_worker::Purpose;

use super::Action;
use super::keys::key;
use super::pickers::{
    enter, pick_alignment, pick_node_or_command, pick_node_type, pick_other_type, pick_requirement, pick_type_kind,
};
use super::prompts::{ask_link, ask_link_to_merge, ask_path, ask_service_name, ask_type_name};
use crate::platform::files::{self, Picking};
use crate::platform::folder::Folder;
use crate::platform::page;
use crate::platform::worker::Status;
use crate::state::{BLANKS, Format, Framing, LeftTab, Mode, Popup, RightTab, State};

macro_rules! actions {
    ($($name:ident: $label:literal, $icon:ident, [$($key:expr),*], $is_enabled:expr, $run:expr;)+) => {
        $(pub static $name: Action = Action { label: $label, icon: lucide::$icon, keys: &[$($key),*], is_enabled: $is_enabled, run: $run };)+

        pub static ALL: &[&Action] = &[$(&$name),+];
    };
}

const ZOOM_STEP: f64 = 1.25;

actions! {
    ADD_NODE: "Add a node", LuPlus, [key("A")], is_editable, |state| pick_node_type(state, None, None);
    RENAME: "Rename", LuPencil, [key("F2").everywhere()],
        |state| is_editable(state) && state.inspected().is_some_and(|subject| subject.named().is_some() || is_own_type(state)), rename;
    GROUP: "Group", LuGroup, [key("G").command()],
        |state| is_editable(state) && !state.selected_members().is_empty(),
        |state| state.edit_selection(|state| Edit::Group(state.selected_members()));
    DUPLICATE: "Duplicate", LuCopy, [key("D").command()],
        |state| is_editable(state) && !state.selected_nodes().is_empty(),
        |state| state.edit_selection(|state| Edit::Duplicate(state.selected_nodes()));
    CONNECT: "Connect…", LuSpline, [key("L")], |state| is_editable(state) && state.selected_nodes().len() == 1,
        pick_requirement;
    COPY: "Copy", LuClipboardCopy, [key("C").command().native()], |state| !state.moving_nodes().is_empty(),
        State::copy_selection;
    CUT: "Cut", LuScissors, [key("X").command().native()],
        |state| is_editable(state) && !state.selected_nodes().is_empty(), State::cut_selection;
    PASTE: "Paste", LuClipboardPaste, [key("V").command().native()], is_editable,
        |state| state.paste_from_clipboard(None);
    DELETE: "Delete", LuTrash2, [key("Delete"), key("Backspace")],
        |state| is_editable(state) && has_selection(state),
        |state| state.edit_selection(|state| Edit::Delete(state.selected()));
    ENTER: "Enter the implementation", LuLogIn, [key("ArrowDown").command()],
        |state| state.selected_abstract().is_some(),
        |state| untrack(|| state.selected_abstract()).into_iter().for_each(|node| enter(state, node, None));
    LEAVE: "Back to the outer service", LuLogOut, [key("ArrowUp").command()],
        |state| !state.trail().is_empty() && !state.is_previewing(),
        |state| state.climb(untrack(|| state.trail()).len().saturating_sub(1));
    IMPLEMENT: "New implementation", LuFilePlus, [],
        |state| is_editable(state) && state.selected_nodes().len() == 1,
        |state| state.edit_selection(|state| Edit::Implement(state.selected_nodes().pop().unwrap_or_default()));
    EXTRACT: "Extract as service…", LuPackagePlus, [key("E").command()],
        |state| is_editable(state) && !state.selected_nodes().is_empty(),
        ask_service_name;
    NEW_TYPE: "New type…", LuPlus, [], is_editable, pick_type_kind;
    DERIVE: "Derive a type…", LuGitBranchPlus, [], |state| is_editable(state) && state.selected_type().is_some(),
        |state| untrack(|| state.selected_type()).into_iter().for_each(|selected| ask_type_name(state, selected.kind, Some(selected.name)));
    CHANGE_TYPE: "Change type…", LuReplace, [], |state| is_editable(state) && state.selected_nodes().len() == 1, pick_other_type;
    UPGRADE: "Upgrade to TOSCA 2.0…", LuCircleArrowUp, [], |state| is_editable(state) && state.findings.can_upgrade.get(),
        State::propose_upgrade;
    FLATTEN: "Flatten", LuUngroup, [], can_flatten, State::start_preview;
    DOWNLOAD_FLAT: "Download the flattened service", LuDownload, [], can_flatten, State::download_flat;
    KEEP_PREVIEW: "Keep as a file", LuFilePlus, [], State::is_previewing, State::keep_preview;
    END_PREVIEW: "Back to the design", LuX, [], State::is_previewing, State::end_preview;
    DESIGN: "Design", LuPencil, [key("1")], always, |state| design(state, false);
    TYPES: "Types", LuListTree, [key("T")], always, |state| design(state, true);
    REHEARSE: "Rehearse", LuPlay, [key("2")], always, |state| state.set_mode(Mode::Rehearse);
    COMPARE: "Compare", LuGitCompare, [key("3")], always, |state| state.set_mode(Mode::Compare);
    REHEARSE_EDITS: "Rehearse my edits", LuPlay, [], always, |state| state.rehearse(Course::Update, true);
    MARK_CHANGED: "Changed", LuPencil, [key("C")], can_mark_update, |state| state.toggle_mark(Mark::Changed);
    MARK_FAILING: "Failing", LuZap, [key("X")], can_mark, |state| state.toggle_mark(Mark::Failing);
    MARK_FAILING_REFRESH: "Failing on refresh", LuRefreshCwOff, [key("R")], can_mark_update,
        |state| state.toggle_mark(Mark::FailingRefresh);
    MARK_UNSCHEDULED: "Unscheduled", LuCalendarOff, [key("U")], |state| can_mark(state) && !state.stage.is_workflow(),
        |state| state.toggle_mark(Mark::Unscheduled);
    CLEAR_MARKS: "Clear all marks", LuEraser, [],
        |state| is_rehearsing(state) && !state.stage.scenario.read().marks.is_empty(), State::clear_marks;
    PLAY: "Play or pause", LuPlay, [key("P")], is_rehearsing, |state| state.stage.toggle_playing();
    STEP_BACK: "Step back", LuStepBack, [key(",")], is_rehearsing, |state| step(state, -1);
    STEP_ON: "Step on", LuStepForward, [key(".")], is_rehearsing, |state| step(state, 1);
    WRITE_PLAN: "Write as a workflow", LuFilePlus, [], can_write_plan, write_plan;

    SELECT_ALL: "Select all", LuSquareDashed, [key("A").command()],
        |state| has_nodes(state) && shows_canvas(state) && state.stage.mode.get() == Mode::Design, State::select_shown;
    DESELECT: "Deselect", LuX, [key("Escape")], |state| has_selection(state) || END_FOCUS.applies(state),
        |state| if untrack(|| has_selection(state)) { state.select(Vec::new()) } else { state.focus(None) };
    UNDO: "Undo", LuUndo2, [key("Z").command().everywhere()], State::can_undo, State::undo;
    REDO: "Redo", LuRedo2, [key("Z").command().shift().everywhere(), key("Y").command().everywhere()],
        State::can_redo, State::redo;

    ARRANGE: "Arrange", LuWorkflow, [], |state| state.can_move() && has_nodes(state), State::arrange;
    ARRANGE_SELECTION: "Arrange these", LuWorkflow, [], can_align, State::arrange;
    ALIGN: "Align or distribute…", LuAlignStartVertical, [], can_align, pick_alignment;
    NEST: "Nest", LuPanelsTopLeft, [key("N")], can_change_view, State::toggle_nesting;
    FOLD: "Fold or unfold", LuChevronsDownUp, [key("H")], |state| shows_canvas(state) && state.is_nested() && !state.foldable().is_empty(),
        |state| state.toggle_folding(untrack(|| state.foldable()));
    FOCUS: "Focus", LuFocus, [key("O")], |state| state.stage.mode.get() == Mode::Design && state.focused().is_some(),
        |state| untrack(|| state.focused()).into_iter().for_each(|node| state.focus_on(node));
    END_FOCUS: "Show all", LuX, [key("O").shift()], |state| state.stage.focus.read().is_some(),
        |state| state.focus(None);
    FIT: "Fit", LuMaximize, [key("1").shift()], always, |state| state.screen.fit();
    FIT_SELECTION: "Fit the selection", LuScan, [key("2").shift()], has_selection, |state| state.screen.framing.set(Some(Framing::Selection));
    ZOOM_IN: "Zoom in", LuPlus, [key("+"), key("=")], always, |state| state.screen.camera.write().zoom_by(ZOOM_STEP);
    ZOOM_OUT: "Zoom out", LuMinus, [key("-")], always, |state| state.screen.camera.write().zoom_by(ZOOM_STEP.recip());
    ACTUAL_SIZE: "Zoom to 100%", LuSearch, [key("0").shift()], always, |state| state.screen.camera.update(|camera| camera.zoom_by(camera.zoom.recip()));

    SHOW_YAML: "Show in YAML", LuCode, [], always, |state| state.screen.show(RightTab::Yaml);
    DATA_FLOW: "Data flow", LuWaypoints, [key("F")], can_change_view, State::toggle_flow;
    STRICT: "Switch the style rules on or off", LuSpellCheck, [], always, State::toggle_strict;
    TOGGLE_LEFT: "Show or hide types and files", LuPanelLeft, [key("[")], always,
        |state| state.screen.left.update(|tab| *tab = tab.xor(Some(LeftTab::Types)));
    TOGGLE_RIGHT: "Show or hide inspector and YAML", LuPanelRight, [key("]")], always,
        |state| state.screen.right.update(|tab| *tab = tab.xor(Some(RightTab::Inspector)));

    NEW_PROJECT: "New project", LuFilePlus, [], always, |state| state.open_starter(&BLANKS[0]);
    PROJECTS: "Projects", LuLayers, [], always, |state| state.screen.popup.set(Some(Popup::Projects));
    SERVICES: "Services of this project", LuLayoutList, [], always, State::show_services;
    SETTINGS: "Edit the settings in tela.yaml", LuSettings, [], |state| !state.is_read_only(), State::edit_settings;
    OPEN_FILES: "Open files or an archive…", LuFileText, [key("O").command().everywhere()], always, |state| state.import(files::pick(Picking::Files), Purpose::NewProject);
    OPEN_FOLDER: "Open a folder…", LuFolderOpen, [], always, State::pick_folder;
    OPEN_COPY: "Open a copy of a folder…", LuFolders, [], |_| Folder::is_supported(),
        |state| state.import(files::pick(Picking::Folder), Purpose::NewProject);
    NEW_FILE: "New file…", LuFilePlus, [], always, |state| ask_path(state, String::new());
    ADD_FILES: "Add files…", LuFilePlus, [], always, |state| state.import(files::pick(Picking::Files), Purpose::Add);
    ADD_FOLDER: "Add a folder…", LuFolderPlus, [], always, |state| state.import(files::pick(Picking::Folder), Purpose::Add);
    SUPPLY_FILES: "Find in files…", LuFilePlus, [], lacks_files, |state| state.import(files::pick(Picking::Files), Purpose::Supply);
    SUPPLY_FOLDER: "Find in a folder…", LuFolderPlus, [], lacks_files, |state| state.import(files::pick(Picking::Folder), Purpose::Supply);
    LOAD_TRIAL: "Load trial values for the inputs…", LuSlidersHorizontal, [], is_editable,
        |state| state.load_trial(files::pick(Picking::Files));
    PROFILES: "My profiles", LuLibrary, [], always, |state| state.screen.popup.set(Some(Popup::Profiles));
    SUPPLY_PROFILES: "Find in my profiles", LuLibrary, [],
        |state| lacks_files(state) && !state.profiles.read().is_empty(), State::supply_from_profiles;
    VERSIONS: "Earlier versions", LuHistory, [], always, |state| state.screen.popup.set(Some(Popup::Versions));
    COMPARE_OPENED: "Compare with the version that was opened", LuGitCompare, [], always, State::compare_with_opened;
    COMPARE_FILES: "Compare with files or an archive…", LuFileText, [], always,
        |state| state.compare_with_files(files::pick(Picking::Files));
    COMPARE_FOLDER: "Compare with a folder…", LuFolderOpen, [], always,
        |state| state.compare_with_files(files::pick(Picking::Folder));
    COMPARE_LINK: "Compare with a link…", LuLink, [], always, ask_link;
    MERGE_LINK: "Merge a link…", LuGitMerge, [], |state| !state.is_embedded, ask_link_to_merge;
    RESOLVE: "Resolve conflicts", LuGitMerge, [], |state| state.conflicts.count() > 0, |state| state.show_conflicts(true);
    SWAP_COMPARED: "Swap older and newer", LuArrowUpDown, [], |state| state.stage.mode.get() == Mode::Compare,
        State::swap_compared;
    DOWNLOAD: "Download this file", LuDownload, [key("S").command().everywhere()], always, State::download_text;
    DOWNLOAD_CSAR: "Download as a CSAR", LuPackage, [], always, State::download_csar;
    DOWNLOAD_ALL: "Download all files as they are", LuFolderDown, [], always, State::download_all;
    DOWNLOAD_WINERY: "Download this file with positions for Winery", LuLocateFixed, [], has_nodes,
        State::download_with_positions;
    SAVE: "Save", LuSave, [key("S").command().shift().everywhere()], always, State::save_files;
    DOWNLOAD_SVG: "Picture as SVG", LuImage, [], has_nodes, |state| state.download_picture(Format::Svg);
    DOWNLOAD_PNG: "Picture as PNG", LuImage, [], has_nodes, |state| state.download_picture(Format::Png);
    DOWNLOAD_DOT: "Graph as DOT", LuNetwork, [], has_nodes, |state| state.download_picture(Format::Dot);
    DOWNLOAD_MERMAID: "Graph as Mermaid", LuNetwork, [], has_nodes, |state| state.download_picture(Format::Mermaid);
    DOWNLOAD_RESOLVED: "Resolved service as JSON", LuBraces, [], has_nodes, State::download_resolved;
    COPY_YAML: "Copy this file's YAML", LuClipboardCopy, [], always, State::copy_yaml;
    SHARE: "Share", LuShare2, [], always, State::share;

    TRY_AGAIN: "Try again", LuRefreshCw, [], |state| state.failure().is_some(), State::try_again;
    STOP_WAITING: "Stop waiting", LuCircleStop, [], |state| matches!(*state.worker_status.read(), Status::Slow { .. }),
        State::stop_waiting;

    FIND: "Find a node or a command", LuSearch, [key("K").command().everywhere(), key("/")], always, pick_node_or_command;
    KEYS: "Keys and gestures", LuKeyboard, [key("?")], always, |state| state.screen.popup.set(Some(Popup::Keys));
}

/// All that a read-only view can do.
pub(super) static VIEWING: &[&Action] = &[
    &ENTER,
    &LEAVE,
    &DESELECT,
    &FIT,
    &FIT_SELECTION,
    &ZOOM_IN,
    &ZOOM_OUT,
    &ACTUAL_SIZE,
    &SHOW_YAML,
    &DATA_FLOW,
    &TOGGLE_RIGHT,
    &PLAY,
    &STEP_BACK,
    &STEP_ON,
    &DOWNLOAD,
    &NEST,
    &FOLD,
    &FOCUS,
    &END_FOCUS,
    &COPY,
    &TRY_AGAIN,
    &STOP_WAITING,
];

fn always(_: State) -> bool {
    true
}

fn is_editable(state: State) -> bool {
    state.is_editable()
}

fn shows_canvas(state: State) -> bool {
    !state.screen.shows_types.get()
}

fn can_change_view(state: State) -> bool {
    shows_canvas(state) && state.findings.is_readable.get() && state.failure().is_none()
}

fn design(state: State, shows_types: bool) {
    state.show_types(shows_types);
    state.set_mode(Mode::Design);
}

fn is_own_type(state: State) -> bool {
    state.selected_type().is_some_and(|selected| selected.is_editable)
}

fn can_align(state: State) -> bool {
    state.can_move() && state.selected_nodes().len() > 1
}

fn is_rehearsing(state: State) -> bool {
    state.stage.mode.get() == Mode::Rehearse
}

fn can_mark(state: State) -> bool {
    is_rehearsing(state) && state.focused().is_some()
}

fn can_mark_update(state: State) -> bool {
    can_mark(state) && matches!(state.stage.scenario.read().course, Course::Deployment | Course::Update)
}

fn can_write_plan(state: State) -> bool {
    is_rehearsing(state) && matches!(state.stage.scenario.read().course, Course::Deployment | Course::Removal)
}

fn write_plan(state: State) {
    let scenario = state.stage.scenario.get_untracked();
    let unscheduled = scenario
        .marks
        .into_iter()
        .filter(|(_, mark)| *mark == Mark::Unscheduled)
        .map(|(name, _)| name);
    state.edit(Edit::WritePlan {
        is_removal: scenario.course == Course::Removal,
        unscheduled: unscheduled.collect(),
    });
}

/// A step on from the end starts again.
fn step(state: State, by: isize) {
    let stage = state.stage;
    stage.is_playing.set(false);
    let is_restart = by > 0 && stage.round.get_untracked().is_none();
    stage.seek(if is_restart {
        1
    } else {
        untrack(|| stage.position()).saturating_add_signed(by)
    });
}

fn can_flatten(state: State) -> bool {
    state.is_editable()
        && state
            .findings
            .graph
            .read()
            .nodes
            .iter()
            .any(|node| node.implementations.is_some())
}

fn has_nodes(state: State) -> bool {
    !state.findings.graph.read().nodes.is_empty()
}

fn has_selection(state: State) -> bool {
    !state.selected().is_empty() || state.focused().is_some()
}

fn lacks_files(state: State) -> bool {
    !state.findings.missing.read().is_empty()
}

/// What is not on the canvas is renamed in the inspector.
fn rename(state: State) {
    let subject = untrack(|| state.inspected());
    if untrack(|| state.moving_nodes()).is_empty() || state.has_hidden_selection() {
        state.screen.show(RightTab::Inspector);
        state.when_settled(async { request_animation_frame(|| page::select_text(".inspector .name")) });
    } else {
        state.screen.renaming.set(subject);
    }
}
