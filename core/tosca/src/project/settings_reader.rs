//! Reads the text of a `tela.yaml`, and reports each mistake in it at its place.

use tela_text::{Severity, Span, path};
use tela_yaml::{Entry, Name, Node};

use super::File;
use super::settings::{Level, Settings};
use crate::diagnostic::{Diagnostic, Rule};

const FORMAT: u64 = 1;
const KEYS: [&str; 5] = ["tela", "profiles", "exclude", "dialect", "rules"];
/// Keys that the format reserves.
const UNAPPLIED_KEYS: [&str; 2] = ["target", "house_rules"];
const LEVELS: [(&str, Level); 3] = [
    ("off", Level::Off),
    ("warning", Level::On(Severity::Warning)),
    ("error", Level::On(Severity::Error)),
];

/// Each choice in braces multiplies the time that a glob takes to match.
const MOST_GLOB_CHOICES: usize = 1000;

fn mistake(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Rule::Settings, span, message)
}

impl Settings {
    pub(super) fn read(file: &File) -> Self {
        let mut settings = Self {
            path: Some(file.path.clone()),
            ..Self::default()
        };
        let tree = match tela_yaml::parse(file.id, file.source.text()) {
            Ok(tree) => tree,
            Err(diagnostic) => {
                settings.diagnostics.push(Diagnostic::from(*diagnostic));
                return settings;
            }
        };
        settings
            .diagnostics
            .extend(tree.errors.into_iter().map(Diagnostic::from));
        if settings.read_format(&tree.root, Span::new(file.id, 0..0)) {
            for entry in tree.root.entries() {
                settings.read_entry(entry, &tree.root, path::folder(&file.path));
            }
        }
        settings
    }

    /// Whether the rest can be read. The keys of a later format may mean something else.
    fn read_format(&mut self, root: &Node, start: Span) -> bool {
        let Some(entry) = root.entry("tela") else {
            let span = root.entries().first().map_or(start, |first| first.key.span());
            self.diagnostics.push(mistake(
                span,
                format!("the settings must start with the line `tela: {FORMAT}`"),
            ));
            return true;
        };
        let format = entry.value.text().and_then(|text| text.parse::<u64>().ok());
        match format {
            Some(FORMAT) => true,
            Some(later) if later > FORMAT => {
                let message = format!("these settings have format {later}, so none of them is applied");
                let help = format!("this release of Tela reads format {FORMAT}; use a newer one");
                self.diagnostics.push(mistake(entry.value.span(), message).help(help));
                false
            }
            _ => {
                self.wrong_value(entry, &format!("the number of the format, which is `{FORMAT}`"));
                true
            }
        }
    }

    fn read_entry(&mut self, entry: &Entry, root: &Node, folder: &str) {
        match entry.key.text().unwrap_or_default() {
            "tela" => {}
            "profiles" => {
                for name in self.names(entry, "a list of paths") {
                    let start = if name.starts_with('/') { "/" } else { folder };
                    let path = path::join(start, &name);
                    self.profiles.push((name, path));
                }
            }
            "exclude" => {
                for name in self.names(entry, "a list of globs") {
                    self.read_glob(&name);
                }
            }
            "dialect" => {
                self.dialect = entry.value.name();
                if entry.value.scalar().is_none() {
                    self.wrong_value(entry, "a name");
                }
            }
            "rules" => self.read_rules(entry, root.get("house_rules")),
            key if UNAPPLIED_KEYS.contains(&key) => {
                let message = format!("this release of Tela does not apply `{key}`");
                self.diagnostics
                    .push(Diagnostic::warning(Rule::Settings, entry.key.span(), message));
            }
            key => {
                let unknown = mistake(entry.key.span(), format!("there is no setting `{key}`"));
                self.diagnostics.push(unknown.choices(key, KEYS));
            }
        }
    }

    /// The items of a list. One item may be written without the list.
    fn names(&mut self, entry: &Entry, expected: &str) -> Vec<Name> {
        if entry.value.as_map().is_some() {
            self.wrong_value(entry, expected);
        }
        let mut names = Vec::from_iter(entry.value.name());
        for item in entry.value.items() {
            match item.name() {
                Some(name) => names.push(name),
                None => self
                    .diagnostics
                    .push(mistake(item.span(), format!("expected text, not {}", item.describe()))),
            }
        }
        names
    }

    fn read_glob(&mut self, name: &Name) {
        let glob = name.trim_start_matches("./").trim_matches('/');
        let groups = glob.split('{').skip(1);
        let choices = groups.fold(1_usize, |choices, group| {
            choices.saturating_mul(group.matches(',').count() + 1)
        });
        let fault = match fast_glob::validate(glob) {
            Err(error) => error.to_string(),
            Ok(()) if glob.starts_with('!') => "`!` cannot bring back what is excluded".to_owned(),
            Ok(()) if glob.starts_with("..") => "it leads out of the folder of these settings".to_owned(),
            Ok(()) if choices > MOST_GLOB_CHOICES => "its braces give too many choices".to_owned(),
            Ok(()) => return self.exclude.push(glob.to_owned()),
        };
        self.diagnostics
            .push(mistake(name.span(), format!("this glob is not applied: {fault}")));
    }

    fn read_rules(&mut self, rules: &Entry, house_rules: Option<&Node>) {
        if rules.value.as_map().is_none() && !rules.value.is_null() {
            self.wrong_value(rules, "a map from the id of a rule to `off`, `warning` or `error`");
        }
        for entry in rules.value.entries() {
            let id = entry.key.text().unwrap_or_default();
            match Rule::with_id(id) {
                Some(rule) if rule.is_adjustable() => self.read_level(rule, entry),
                Some(_) => {
                    let message = format!("the rule `{id}` cannot be changed, since it tells what Tela could not read");
                    self.diagnostics.push(mistake(entry.key.span(), message));
                }
                None if house_rules.is_some_and(|defined| defined.get(id).is_some()) => {}
                None => {
                    let unknown = mistake(entry.key.span(), format!("there is no rule `{id}`"));
                    self.diagnostics
                        .push(unknown.choices(id, Rule::ALL.iter().map(|rule| rule.id())));
                }
            }
        }
    }

    fn read_level(&mut self, rule: Rule, entry: &Entry) {
        match LEVELS.iter().find(|(word, _)| entry.value.text() == Some(word)) {
            Some(&(_, level)) => _ = self.rules.insert(rule, level),
            None => self.wrong_value(entry, "`off`, `warning` or `error`"),
        }
    }

    fn wrong_value(&mut self, Entry { key, value }: &Entry, expected: &str) {
        let span = if value.span().is_empty() {
            key.span()
        } else {
            value.span()
        };
        let key = key.text().unwrap_or_default();
        self.diagnostics.push(mistake(
            span,
            format!("`{key}` takes {expected}, but this is {}", value.describe()),
        ));
    }
}
