//! Reports a key that its section does not have, and works out which keyname was intended.

use tela_yaml::{Entry, Node};

use super::Reader;
use crate::diagnostic::{Diagnostic, Rule, SuggestedFix, closest};
use crate::grammar::{Keyname, Section};

/// The keynames whose values differ between the major versions too, so that renaming the key is not enough.
const DIFFERENT_VALUES: [&str; 5] = ["constraints", "validation", "count", "precondition", "preconditions"];

impl Reader {
    /// Reports the key of an `entry` of `map`. Returns the keyname that was probably intended.
    pub(super) fn report_unknown_keyname(
        &mut self,
        section: &Section,
        map: &Node,
        entry: &Entry,
    ) -> Option<&'static Keyname> {
        let key = entry.key.text().unwrap_or_default();
        let intended = if let Some(keyname) = section.all_keynames().find(|keyname| keyname.name == key) {
            self.report_keyname_of_other_version(section, map, entry, keyname);
            keyname.counterpart
        } else {
            let names = section.keynames(self.version).map(|keyname| keyname.name);
            let unused = names.filter(|name| map.get(name).is_none());
            let message = format!("`{key}` is not a keyname of {}", section.noun);
            let diagnostic = Diagnostic::error(Rule::UnknownKeyname, entry.key.span(), message);
            self.report(diagnostic.suggest_among(key, unused.clone()));
            closest(key, unused)
        };
        section.find(intended?, self.version)
    }

    /// Reports a keyname of 1.x in a 2.0 file, or the reverse.
    fn report_keyname_of_other_version(&mut self, section: &Section, map: &Node, entry: &Entry, keyname: &Keyname) {
        let key = keyname.name;
        let version = self.version.number();
        let message = format!("{} has no `{key}` in TOSCA {version}", section.noun);
        let diagnostic = Diagnostic::error(Rule::UnknownKeyname, entry.key.span(), message);

        let Some(counterpart) = keyname.counterpart else {
            self.report(diagnostic.warning_if(matches!(key, "description" | "metadata")));
            return;
        };
        let can_rename = !DIFFERENT_VALUES.contains(&counterpart) && key != "count" && map.get(counterpart).is_none();
        let fix = can_rename.then(|| SuggestedFix::replace_scalar(counterpart, true));
        let help = format!("TOSCA {version} calls it `{counterpart}`");
        self.report(diagnostic.help(help).with_fix(fix));
    }
}
