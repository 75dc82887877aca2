//! The conditions under which actions are enabled. Each tracks what it reads, so that buttons follow it.

use leptos::prelude::Get;
use tela_core::Subject;
use tela_core::diagram::Fulfilment;
use tela_core::rehearsal::ScenarioKind;

use super::app::App;
use crate::edit_request::rename_edit;
use crate::stores::document::Direction;
use crate::stores::mode::Mode;

pub(super) fn is_editable(app: &App) -> bool {
    app.diagram.is_editable()
}

pub(super) fn is_topology_editable(app: &App) -> bool {
    app.diagram.is_topology_editable()
}

pub(super) fn is_workflow_editable(app: &App) -> bool {
    is_editable(app) && app.diagram.shows_workflow() && shows_canvas(app)
}

pub(super) fn can_edit_one_step(app: &App) -> bool {
    is_editable(app) && matches!(app.selection.inspected(), Some(Subject::Step { .. }))
}

pub(super) fn can_choose_workflow(app: &App) -> bool {
    app.findings.is_usable()
        && has_nodes(app)
        && (!app.document.is_read_only() || !app.findings.graph().workflows.is_empty())
}

pub(super) fn has_open_workflow(app: &App) -> bool {
    app.mode.is(Mode::Design) && app.diagram.shows_workflow()
}

pub(super) fn has_open_requirements(app: &App) -> bool {
    let graph = app.findings.graph();
    let mut ports = graph.nodes.iter().flat_map(|node| &node.requirements);
    is_topology_editable(app) && ports.any(|port| port.fulfilment == Fulfilment::Dangling)
}

pub(super) fn is_in_editor(app: &App) -> bool {
    app.editor_binding.is_bound()
}

/// An editor does not tell how long its history is.
pub(super) fn can_step(app: &App, direction: Direction) -> bool {
    is_in_editor(app) || app.document.can_step(direction)
}

pub(super) fn can_edit_nodes(app: &App) -> bool {
    is_editable(app) && !app.selection.nodes().is_empty()
}

pub(super) fn can_edit_one_node(app: &App) -> bool {
    is_editable(app) && app.selection.nodes().len() == 1
}

pub(super) fn can_rename(app: &App) -> bool {
    let has_name = |subject| match subject {
        Subject::Type(..) => app.selection.single_type().is_some_and(|entry| entry.is_editable),
        _ => rename_edit(subject, String::new()).is_some(),
    };
    is_editable(app) && app.selection.inspected().is_some_and(has_name)
}

pub(super) fn can_flatten(app: &App) -> bool {
    is_topology_editable(app)
        && app
            .findings
            .graph()
            .nodes
            .iter()
            .any(|node| node.implementations.is_some())
}

pub(super) fn can_align(app: &App) -> bool {
    app.diagram.can_move() && app.selection.cards().len() > 1
}

pub(super) fn can_change_view(app: &App) -> bool {
    shows_topology(app) && app.findings.is_usable()
}

pub(super) fn is_rehearsing(app: &App) -> bool {
    app.mode.is(Mode::Rehearse)
}

pub(super) fn can_mark(app: &App) -> bool {
    is_rehearsing(app) && app.selection.single_card().is_some()
}

pub(super) fn can_mark_for_update(app: &App) -> bool {
    can_mark(app)
        && matches!(
            app.rehearsal.scenario_kind(),
            ScenarioKind::Deployment | ScenarioKind::Update
        )
}

pub(super) fn shows_canvas(app: &App) -> bool {
    !app.panes.shows_types.get()
}

pub(super) fn shows_topology(app: &App) -> bool {
    shows_canvas(app) && !app.diagram.shows_workflow()
}

pub(super) fn has_nodes(app: &App) -> bool {
    !app.findings.graph().nodes.is_empty()
}

pub(super) fn has_selection(app: &App) -> bool {
    !app.selection.is_empty()
}

pub(super) fn has_focus(app: &App) -> bool {
    app.mode.focus().is_some()
}

pub(super) fn lacks_imports(app: &App) -> bool {
    !app.findings.missing().is_empty()
}

pub(super) fn can_duplicate(app: &App) -> bool {
    can_edit_nodes(app) || (is_editable(app) && matches!(app.selection.inspected(), Some(Subject::Policy(_))))
}
