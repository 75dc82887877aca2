//! The keys and the clipboard in the table. They act as in a spreadsheet.

use leptos::ev;
use leptos::prelude::*;
use tela_core::Subject;
use tela_core::view::{Cell, CellPosition, CellRange};
use web_sys::{ClipboardEvent, DataTransfer, KeyboardEvent};

use super::Grid;
use super::grid::{SELECTOR, cell_id};
use crate::platform::{focus, page};

const PLAIN_TEXT: &str = "text/plain";

/// Makes a cell the active one, and selects the nodes of the range. With `extends`, the range reaches to it.
pub(super) fn go_to(grid: Grid, position: CellPosition, extends: bool) {
    let range = CellRange(if extends { grid.range.get().0 } else { position }, position);
    grid.range.set(range);
    let table = grid.table.get();
    let rows = range.rows().filter_map(|row| table.rows.get(row));
    grid.selection
        .select(rows.map(|row| Subject::Node(row.node.clone())).collect());
}

/// Returns whether the active cell can be edited.
pub(super) fn start_editing(grid: Grid) -> bool {
    let is_editable = grid
        .table
        .read()
        .cell(grid.range.get().1)
        .is_some_and(Cell::is_editable);
    grid.is_editing.set(is_editable && grid.diagram.is_editable());
    grid.is_editing.get()
}

pub(super) fn on_key(grid: Grid, event: &KeyboardEvent) {
    let (key, table, range) = (event.key(), grid.table.get(), grid.range.get());
    let last = CellPosition {
        row: table.rows.len().saturating_sub(1),
        column: table.columns.len().saturating_sub(1),
    };
    let move_by = |rows: isize, columns: isize, extends: bool| {
        let position = CellPosition {
            row: range.1.row.saturating_add_signed(rows).min(last.row),
            column: range.1.column.saturating_add_signed(columns).min(last.column),
        };
        go_to(grid, position, extends);
        page::scroll_to(&format!("#{}", cell_id(position)));
    };
    let (has_shift, has_command) = (event.shift_key(), event.ctrl_key() || event.meta_key());
    let is_in_editor = page::closest(event, ".cell-editor").is_some();
    match key.as_str() {
        "Enter" | "Tab" | "Escape" if is_in_editor && (event.default_prevented() || key == "Tab") => {
            focus::move_to(SELECTOR);
            let sideways = isize::from(key == "Tab") * if has_shift { -1 } else { 1 };
            move_by(isize::from(key == "Enter"), sideways, false);
        }
        _ if is_in_editor || page::closest(event, "th").is_some() => return,
        "ArrowUp" => move_by(-1, 0, has_shift),
        "ArrowDown" => move_by(1, 0, has_shift),
        "ArrowLeft" => move_by(0, -1, has_shift),
        "ArrowRight" => move_by(0, 1, has_shift),
        "Home" => move_by(0, isize::MIN, has_shift),
        "End" => move_by(0, isize::MAX, has_shift),
        "Enter" | "F2" => _ = start_editing(grid),
        "Delete" | "Backspace" if grid.diagram.is_editable() => grid.editor.edit(table.fill(range, "")),
        _ if has_command && event.code() == "KeyA" => {
            go_to(grid, last, false);
            go_to(grid, CellPosition::default(), true);
        }
        // The box has the focus by the time that the browser inserts the character, which then replaces the text.
        _ if key.chars().count() == 1 && !has_command && start_editing(grid) => return event.stop_propagation(),
        _ => return,
    }
    event.prevent_default();
}

/// Browsers differ in which element they give a clipboard event to, so this listens on the window.
pub(super) fn listen_to_clipboard(grid: Grid) {
    let copying = window_event_listener(ev::copy, move |event| {
        if let Some(clipboard) = take_over(&event) {
            _ = clipboard.set_data(PLAIN_TEXT, &grid.table.read().copy(grid.range.get()));
        }
    });
    let pasting = window_event_listener(ev::paste, move |event| {
        let text = take_over(&event).and_then(|clipboard| clipboard.get_data(PLAIN_TEXT).ok());
        let Some(text) = text.filter(|text| !text.is_empty() && grid.diagram.is_editable()) else {
            return;
        };
        match grid.table.get().paste(grid.range.get(), &text) {
            Ok(edit) => grid.editor.edit(edit),
            Err(error) => grid.notices.error(error.to_string()),
        }
    });
    on_cleanup(move || {
        copying.remove();
        pasting.remove();
    });
}

/// The clipboard of an event that is meant for the cells.
fn take_over(event: &ClipboardEvent) -> Option<DataTransfer> {
    page::find(&format!("{SELECTOR}:focus"))?;
    event.prevent_default();
    event.clipboard_data()
}
