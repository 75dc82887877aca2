//! Draws the headings and the cells of the table, and the box in which a cell is edited.

use leptos::prelude::*;
use tela_core::view::{Cell, CellPosition, CellRange, Column};
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, MouseEvent};

use super::{Grid, input};
use crate::platform::{focus, page};
use crate::widgets::{Glyph, TextBox, severity_name};

pub(super) const SELECTOR: &str = ".node-grid";

pub(super) fn grid(grid: Grid) -> impl IntoView {
    input::listen_to_clipboard(grid);
    let is_editing = Memo::new(move |_| grid.is_editing.get());
    let selected_nodes = Memo::new(move |_| grid.selection.nodes());
    let columns = Memo::new(move |_| grid.table.read().columns.clone());
    let size = Memo::new(move |_| (grid.table.read().rows.len(), columns.read().len()));
    let row = move |row: usize| {
        let is_selected = move || {
            grid.table
                .read()
                .rows
                .get(row)
                .is_some_and(|row| selected_nodes.read().contains(&row.node))
        };
        let cells = (0..size.get().1).map(|column| cell(grid, CellPosition { row, column }));
        view! { <tr class:selected=is_selected>{cells.collect_view()}</tr> }
    };
    view! {
        <div class="cells" hidden=move || size.get().0 == 0 on:keydown=move |event| input::on_key(grid, &event)>
            <table
                class="node-grid"
                role="grid"
                tabindex="0"
                aria-label="Nodes"
                aria-multiselectable="true"
                aria-activedescendant=move || cell_id(grid.range.get().1)
            >
                <thead>
                    <tr>{move || columns.get().into_iter().map(|column| heading(grid, column)).collect_view()}</tr>
                </thead>
                <tbody>{move || (0..size.get().0).map(row).collect_view()}</tbody>
            </table>
            {move || is_editing.get().then(|| untrack(|| cell_editor(grid)))}
        </div>
    }
}

pub(super) fn cell_id(position: CellPosition) -> String {
    format!("cell-{}-{}", position.row, position.column)
}

fn heading(grid: Grid, Column { heading, .. }: Column) -> impl IntoView {
    let heading = StoredValue::new(heading);
    let is_sorted = move || grid.query.read().sorted_by == Some(heading.get_value());
    let direction = move || {
        is_sorted().then(|| {
            if grid.query.read().is_descending {
                "descending"
            } else {
                "ascending"
            }
        })
    };
    let sort = move |_| {
        let is_descending = direction() == Some("ascending");
        grid.query
            .update(|query| (query.sorted_by, query.is_descending) = (Some(heading.get_value()), is_descending));
    };
    view! {
        <th scope="col" aria-sort=direction>
            <button title="Sort by this column" on:click=sort>
                {heading.get_value()}
                <Glyph icon=icondata_lu::LuChevronDown />
            </button>
        </th>
    }
}

fn cell(grid: Grid, position: CellPosition) -> impl IntoView {
    let cell = Memo::new(move |_| grid.table.read().cell(position).cloned().unwrap_or_default());
    let is_in_range = move || {
        let range = grid.range.get();
        range.rows().contains(&position.row) && range.columns().contains(&position.column)
    };
    let class = move || {
        let Cell {
            text, is_call, problem, ..
        } = &*cell.read();
        let classes = [
            (grid.range.get().1 == position, "active"),
            (text.is_empty(), "unset"),
            (*is_call, "call"),
            (
                problem.is_some(),
                problem.as_ref().map_or("", |problem| severity_name(problem.severity)),
            ),
        ];
        Vec::from_iter(
            classes
                .into_iter()
                .filter_map(|(applies, class)| applies.then_some(class)),
        )
        .join(" ")
    };
    let shown = move || {
        cell.with(|cell| {
            if cell.text.is_empty() {
                cell.placeholder.clone()
            } else {
                cell.text.clone()
            }
        })
    };
    let on_down = move |event: MouseEvent| input::go_to(grid, position, event.shift_key());
    let on_enter = move |event: MouseEvent| {
        if event.buttons() == 1 && page::find(".node-grid:focus").is_some() {
            input::go_to(grid, position, true);
        }
    };
    view! {
        <td
            role="gridcell"
            id=cell_id(position)
            class=class
            title=move || cell.get().problem.map_or_else(shown, |problem| problem.message.replace('`', ""))
            aria-selected=move || is_in_range().to_string()
            aria-readonly=move || (!cell.read().is_editable()).to_string()
            on:mousedown=on_down
            on:mouseenter=on_enter
            on:dblclick=move |_| _ = input::start_editing(grid)
        >
            {shown}
        </td>
    }
}

/// The box lies over the table and not in it, so that the result of the previous edit does not interrupt the typing.
fn cell_editor(grid: Grid) -> Option<impl IntoView> {
    // The rows may be in another order by the time that the text is entered.
    let (table, position) = (StoredValue::new(grid.table.get()), grid.range.get().1);
    let file = StoredValue::new(grid.editor.open_file());
    let Cell { text, placeholder, .. } = table.read_value().cell(position)?.clone();
    let label = table.with_value(|table| {
        format!(
            "{} of {}",
            table.columns[position.column].heading, table.rows[position.row].node
        )
    });
    let element: HtmlElement = page::find(&format!("#{}", cell_id(position)))?.unchecked_into();
    let style = format!(
        "left: {}px; top: {}px; width: {}px",
        element.offset_left(),
        element.offset_top(),
        element.offset_width()
    );

    let on_commit = move |text: String| {
        if let Some((table, file)) = table.try_get_value().zip(file.try_get_value()) {
            grid.editor
                .edit_in(file, table.fill(CellRange(position, position), &text).into());
        }
    };
    let on_done = move |()| _ = grid.is_editing.try_set(false);
    on_cleanup(|| request_animation_frame(|| focus::move_to("body:not(:has(:focus)) .node-grid")));
    Some(view! {
        <div class="cell-editor" style=style>
            <TextBox label value=text placeholder refusals=Trigger::new() autofocus=true on_commit on_done />
        </div>
    })
}
