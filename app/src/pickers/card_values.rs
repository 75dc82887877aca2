//! Lets the user choose which values the cards of a node type show.

use icondata_lu as lucide;
use tela_core::view::CardValue;

use crate::menu_item::MenuItem;
use crate::services::analyser::Analyser;
use crate::services::assistance::Assistance;
use crate::services::service;
use crate::stores::document::DocumentStore;
use crate::stores::findings::FindingStore;
use crate::stores::notices::NoticeStore;
use crate::stores::popups::PopupStore;

service! {
    pub struct CardValuePicker {
        document: DocumentStore,
        findings: FindingStore,
        notices: NoticeStore,
        popups: PopupStore,
        analyser: Analyser,
        assistance: Assistance,
    }
}

impl CardValuePicker {
    /// Lists the values for the type of a node. Choosing one shows it, or hides it if it is shown.
    pub fn open(&'static self, node: String) {
        self.analyser.when_settled(async move {
            let graph = self.findings.graph();
            let Some(card) = graph.nodes.iter().find(|card| card.name == node) else {
                return;
            };
            let Some(values) = self.assistance.card_values(node).await else {
                return;
            };
            if values.is_empty() {
                return self.notices.info(format!(
                    "No `{}` has a value that its card could show.",
                    card.type_label
                ));
            }
            let placeholder = format!("Show or hide a value on each {} card", card.type_label);
            self.popups
                .open_picker(None, placeholder, self.items(&card.type_name, &values));
        });
    }

    fn items(&'static self, type_name: &str, values: &[CardValue]) -> Vec<MenuItem> {
        let item = |label: &str, shown: Option<Vec<Vec<String>>>| {
            let type_name = type_name.to_owned();
            MenuItem::new(label, move || self.choose(&type_name, shown.clone()))
        };
        let mut items = Vec::new();
        for toggled in values {
            let shown = values
                .iter()
                .filter(|value| value.is_shown != (value.keys == toggled.keys));
            let icon = if toggled.is_shown {
                lucide::LuSquareCheck
            } else {
                lucide::LuSquare
            };
            let item = item(&toggled.label, Some(shown.map(|value| value.keys.clone()).collect()));
            items.push(item.icon(icon).detail(&toggled.example));
        }
        if self.document.design().card_values().contains_key(type_name) {
            items.push(item("Let Tela choose", None).icon(lucide::LuSparkles));
        }
        items
    }

    fn choose(&self, type_name: &str, shown: Option<Vec<Vec<String>>>) {
        self.document.update(|design| {
            let chosen = &mut design.drawing_mut().card_values;
            match shown {
                Some(shown) => chosen.insert(type_name.to_owned(), shown),
                None => chosen.remove(type_name),
            };
        });
    }
}
