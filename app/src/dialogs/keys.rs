//! Lists the gestures, and the keys of all actions.

use leptos::prelude::*;

use super::sheet::Sheet;
use crate::actions::Action;

/// What the canvas and the code editor do by themselves, and how. These are not actions.
const GESTURES: [(&str, &str); 19] = [
    ("Connect", "Drag from a requirement"),
    ("Choose another target", "Drag the line"),
    ("Add a node here", "Double-click"),
    ("Enter an abstract node", "Double-click it"),
    ("Select several", "Shift+click, or drag"),
    ("Select the next node", "Alt and arrow keys"),
    ("Move the selection", "Drag, or arrow keys"),
    ("Join or leave a group", "Drag into or out of it"),
    ("Only move, without snapping", "Alt and drag"),
    ("Change a note or a frame", "Double-click, or Enter"),
    ("Resize it", "Its corner, or Shift and arrow keys"),
    ("Pan", "Scroll, or Space and drag"),
    ("Quick fix in the YAML pane", "Ctrl+."),
    ("Go to a definition in the YAML pane", "F12, or Ctrl+click"),
    ("Complete a word in the YAML pane", "Ctrl+Space"),
    ("Explain a word in the YAML pane", "Hover, or Ctrl+I"),
    ("Find where a name is used", "Shift+F12"),
    ("Fold or unfold in the YAML pane", "Ctrl+Shift+[ and ]"),
    ("Leave the YAML pane", "Escape, then Tab"),
];

#[component]
pub fn KeysDialog(on_close: Callback<()>) -> impl IntoView {
    let gestures = GESTURES.map(|(label, how)| row(label, how.to_owned()));
    let with_keys = Action::ALL.iter().filter(|action| !action.chords().is_empty());
    let keys = with_keys
        .map(|action| row(action.label(), action.key_label()))
        .collect_view();
    view! {
        <Sheet title="Keys and gestures" on_close>
            <dl class="keys">{gestures} {keys}</dl>
        </Sheet>
    }
}

fn row(label: &'static str, how: String) -> impl IntoView {
    view! {
        <div>
            <dt>{label}</dt>
            <dd>
                <kbd>{how}</kbd>
            </dd>
        </div>
    }
}
