//! A menu at a point of the window.

use leptos::prelude::*;
use tela_core::diagram::Point;
use web_sys::KeyboardEvent;

use super::dialog::Dialog;
use super::glyph::Glyph;
use crate::menu_item::MenuItem;
use crate::platform::focus;

/// Choosing an item closes the menu first, and then runs the item.
#[component]
pub fn Menu(at: Point, groups: Vec<Vec<MenuItem>>, on_close: Callback<()>) -> impl IntoView {
    let count = groups.iter().flatten().count().max(1);
    let focused_index = StoredValue::new(0);
    let on_key = move |event: KeyboardEvent| {
        let step = match event.key().as_str() {
            "ArrowDown" => 1,
            "ArrowUp" => count - 1,
            _ => return,
        };
        event.prevent_default();
        let next = (focused_index.get_value() + step) % count;
        focus::move_to(&format!("[role=menuitem][data-index='{next}']"));
    };

    let row = |(index, (index_in_group, item)): (usize, (usize, MenuItem))| {
        let choose = move |_| {
            on_close.run(());
            (item.run)();
        };
        view! {
            {(index_in_group == 0 && index > 0).then(|| view! { <hr /> })}
            <button
                class="item"
                role="menuitem"
                data-index=index
                on:focus=move |_| focused_index.set_value(index)
                on:click=choose
            >
                {item.icon.map(|icon| view! { <Glyph icon /> })}
                <span class="label">{item.label}</span>
                <kbd>{item.detail}</kbd>
            </button>
        }
    };
    let rows = groups
        .into_iter()
        .flat_map(|group| group.into_iter().enumerate())
        .enumerate()
        .map(row)
        .collect_view();
    view! {
        <Dialog label="Menu" class="menu" at=Some(at) on_close>
            <div role="menu" on:keydown=on_key>
                {rows}
            </div>
        </Dialog>
    }
}
