//! Turning a rule off and on again, in the project's `tela.yaml`.

use leptos::prelude::*;
use tela_worker::Filing;

use super::State;

impl State {
    pub fn turn_rule_off(self, rule: String) {
        self.file(Filing::TurnRuleOff(rule));
    }

    pub fn turn_rule_on(self, rule: String) {
        self.file(Filing::TurnRuleOn(rule));
    }

    pub fn choose_dialect(self, id: Option<String>) {
        self.file(Filing::ChooseDialect(id));
    }

    /// Shows the settings of the open file in the text pane, and makes them first if it has none.
    pub fn edit_settings(self) {
        let design = self.design.read_untracked();
        let path = design.settings_path();
        if design.files.contains_key(&path) {
            self.visit_file(path)
        } else {
            self.file(Filing::Add(path))
        }
    }
}
