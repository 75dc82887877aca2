//! Reads the text of a `tela.yaml`, and reports each mistake in it.

use tela_text::{FileId, Severity, Span, path};
use tela_yaml::{Entry, Name, Node};

use super::{RuleLevel, Settings};
use crate::diagnostic::{Diagnostic, Rule};
use crate::orchestrator::Orchestrator;

/// The value of the key `tela` that this release reads.
const FORMAT: u64 = 1;

const KEYS: [&str; 7] = [
    "tela",
    "profiles",
    "exclude",
    "dialect",
    "target",
    "rules",
    "house_rules",
];

/// The alternatives in braces, as in `{a,b}`, multiply the time that a glob takes to match.
const MAX_GLOB_ALTERNATIVES: usize = 1000;

impl Settings {
    pub(in crate::project) fn read(file: FileId, path: &str, text: &str) -> Self {
        let mut settings = Self {
            path: Some(path.to_owned()),
            ..Self::default()
        };
        let tree = match tela_yaml::parse(file, text) {
            Ok(tree) => tree,
            Err(error) => {
                settings.report(Diagnostic::from(*error));
                return settings;
            }
        };
        for error in tree.errors {
            settings.report(Diagnostic::from(error));
        }

        if settings.check_format(file, &tree.root) {
            for entry in tree.root.entries() {
                settings.read_entry(entry, &tree.root, path::folder(path));
            }
        }
        settings
    }

    /// Checks the line `tela: 1`. Returns false for a later format, whose keys may mean something else.
    fn check_format(&mut self, file: FileId, root: &Node) -> bool {
        let Some(entry) = root.entry("tela") else {
            let first_key = root.entries().first().map(|entry| entry.key.span());
            let message = format!("the settings must start with the line `tela: {FORMAT}`");
            self.report(settings_error(first_key.unwrap_or(Span::new(file, 0..0)), message));
            return true;
        };
        match entry.value.text().and_then(|text| text.parse::<u64>().ok()) {
            Some(FORMAT) => true,
            Some(later) if later > FORMAT => {
                let message = format!("these settings have format {later}, so none of them is applied");
                let help = format!("this release of Tela reads format {FORMAT}; use a newer one");
                self.report(settings_error(entry.value.span(), message).help(help));
                false
            }
            _ => {
                self.report_wrong_value(entry, &format!("the number of the format, which is `{FORMAT}`"));
                true
            }
        }
    }

    fn read_entry(&mut self, entry: &Entry, root: &Node, folder: &str) {
        match entry.key.text().unwrap_or_default() {
            "tela" => {}
            "profiles" => {
                for written in self.read_strings(entry, "a list of paths") {
                    let start = if written.starts_with('/') { "/" } else { folder };
                    let path = path::join(start, &written);
                    self.profiles.push((written, path));
                }
            }
            "exclude" => {
                for written in self.read_strings(entry, "a list of globs") {
                    self.read_glob(&written);
                }
            }
            "dialect" => {
                self.dialect = entry.value.name();
                if entry.value.scalar().is_none() {
                    self.report_wrong_value(entry, "a name");
                }
            }
            "target" => self.read_target(entry),
            "rules" => self.read_rules(entry, root.get("house_rules")),
            "house_rules" => self.read_house_rules(entry),
            key => {
                let error = settings_error(entry.key.span(), format!("there is no setting `{key}`"));
                self.report(error.suggest_among(key, KEYS));
            }
        }
    }

    fn read_target(&mut self, entry: &Entry) {
        let Some(id) = entry.value.text() else {
            if !entry.value.is_null() {
                self.report_wrong_value(entry, "a name");
            }
            return;
        };
        self.target = Orchestrator::named(id);
        if self.target.is_none() {
            let error = settings_error(entry.value.span(), format!("there is no target `{id}`"));
            self.report(error.suggest_among(id, Orchestrator::all().map(|orchestrator| orchestrator.id)));
        }
    }

    /// Reads a list of strings. A single string may be written without the list.
    pub(super) fn read_strings(&mut self, entry: &Entry, expected: &str) -> Vec<Name> {
        if let Some(only) = entry.value.name() {
            return vec![only];
        }
        if entry.value.as_map().is_some() {
            self.report_wrong_value(entry, expected);
        }
        let mut strings = Vec::new();
        for item in entry.value.items() {
            match item.name() {
                Some(string) => strings.push(string),
                None => {
                    let message = format!("expected text, not {}", item.describe());
                    self.report(settings_error(item.span(), message));
                }
            }
        }
        strings
    }

    fn read_glob(&mut self, written: &Name) {
        let glob = written.trim_start_matches("./").trim_matches('/');
        match validate_glob(glob) {
            Ok(()) => self.exclude.push(glob.to_owned()),
            Err(reason) => {
                let message = format!("this glob is not applied: {reason}");
                self.report(settings_error(written.span(), message));
            }
        }
    }

    fn read_rules(&mut self, rules: &Entry, house_rules: Option<&Node>) {
        if rules.value.as_map().is_none() && !rules.value.is_null() {
            self.report_wrong_value(rules, "a map from the id of a rule to `off`, `warning` or `error`");
        }
        for entry in rules.value.entries() {
            let id = entry.key.text().unwrap_or_default();
            match Rule::from_id(id) {
                Some(rule) if rule.is_adjustable() => self.read_level(id, entry),
                Some(_) => {
                    let message = format!("the rule `{id}` cannot be changed, since it tells what Tela could not read");
                    self.report(settings_error(entry.key.span(), message));
                }
                None if house_rules.is_some_and(|defined| defined.get(id).is_some()) => self.read_level(id, entry),
                None => {
                    let error = settings_error(entry.key.span(), format!("there is no rule `{id}`"));
                    let house_rules = house_rules.map_or(&[][..], Node::entries);
                    let house_ids = house_rules.iter().filter_map(|rule| rule.key.text());
                    self.report(error.suggest_among(id, house_ids.chain(Rule::ALL.iter().map(|rule| rule.id()))));
                }
            }
        }
    }

    fn read_level(&mut self, id: &str, entry: &Entry) {
        let level = match entry.value.text() {
            Some("off") => RuleLevel::Off,
            Some("warning") => RuleLevel::On(Severity::Warning),
            Some("error") => RuleLevel::On(Severity::Error),
            _ => {
                self.report_wrong_value(entry, "`off`, `warning` or `error`");
                return;
            }
        };
        self.levels.insert(id.to_owned(), level);
    }

    pub(super) fn report_wrong_value(&mut self, Entry { key, value }: &Entry, expected: &str) {
        let culprit = if value.span().is_empty() { key } else { value };
        let key = key.text().unwrap_or_default();
        let message = format!("`{key}` takes {expected}, but this is {}", value.describe());
        self.report(settings_error(culprit.span(), message));
    }

    pub(super) fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }
}

/// Checks a glob under `exclude`. The error is the reason why it cannot be applied.
fn validate_glob(glob: &str) -> Result<(), String> {
    fast_glob::validate(glob).map_err(|error| error.to_string())?;
    let group_sizes = glob.split('{').skip(1).map(|group| group.matches(',').count() + 1);

    if glob.starts_with('!') {
        Err("`!` cannot bring back what is excluded".to_owned())
    } else if glob.starts_with("..") {
        Err("it leads out of the folder of these settings".to_owned())
    } else if group_sizes.fold(1, usize::saturating_mul) > MAX_GLOB_ALTERNATIVES {
        Err("its braces give too many choices".to_owned())
    } else {
        Ok(())
    }
}

pub(super) fn settings_error(span: Span, message: String) -> Diagnostic {
    Diagnostic::error(Rule::Settings, span, message)
}
