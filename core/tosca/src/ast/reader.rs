//! Reads maps against the keyname table, and reports what does not belong.

use tela_text::Span;
use tela_yaml::{Entry, Name, Node, ScalarKind, SkippedEntry};

use crate::diagnostic::{Diagnostic, Remedy, Rule, Topic, closest};
use crate::dialect::{Dialect, Habit};
use crate::grammar::{Keyname, Section, Shape, Version, sections};

pub(super) struct Reader {
    pub version: Version,
    pub dialect: &'static Dialect,
    /// Whether the file says that it is not standard TOSCA. What its dialect adds then passes without a word.
    pub declares_dialect: bool,
    /// The entries that the parser skipped for their syntax errors.
    pub skipped: Vec<SkippedEntry>,
    pub diagnostics: Vec<Diagnostic>,
}

/// The entries of one map that have a known keyname and the right shape.
#[derive(Default)]
pub(super) struct Fields<'a> {
    found: Vec<(&'static str, &'a Node)>,
    /// Whether something was reported, so that what seems to be missing may only be unreadable.
    pub is_flawed: bool,
}

impl<'a> Fields<'a> {
    pub fn node(&self, keyname: &str) -> Option<&'a Node> {
        self.found
            .iter()
            .find(|(name, _)| *name == keyname)
            .map(|&(_, node)| node)
    }

    pub fn value(&self, keyname: &str) -> Option<Node> {
        self.node(keyname).cloned()
    }

    pub fn name(&self, keyname: &str) -> Option<Name> {
        self.node(keyname)?.name()
    }

    pub fn names(&self, keyname: &str) -> Option<Vec<Name>> {
        self.node(keyname).map(names)
    }

    pub fn entries(&self, keyname: &str) -> &'a [Entry] {
        self.node(keyname).map_or(&[], Node::entries)
    }

    pub fn items(&self, keyname: &str) -> &'a [Node] {
        self.node(keyname).map_or(&[], Node::items)
    }
}

/// The names in a list, or the one name that stands for it.
pub(super) fn names(node: &Node) -> Vec<Name> {
    node.as_list()
        .unwrap_or(std::slice::from_ref(node))
        .iter()
        .filter_map(Node::name)
        .collect()
}

impl Reader {
    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// Reads the map `node`, which is a `section` named at `owner`.
    pub fn fields<'a>(&mut self, section: &Section, owner: Span, node: &'a Node) -> Fields<'a> {
        self.fields_among(section, owner, node, |_| true)
    }

    /// Like [`Self::fields`], for a map whose other entries are read elsewhere.
    pub fn fields_among<'a>(
        &mut self,
        section: &Section,
        owner: Span,
        node: &'a Node,
        is_field: impl Fn(&Entry) -> bool,
    ) -> Fields<'a> {
        let has_skipped_entry = self.has_skipped_entry(section, owner);
        let mut fields = Fields {
            found: Vec::new(),
            is_flawed: has_skipped_entry,
        };
        if node.as_map().is_none() && !node.is_null() {
            self.wrong_shape(node, section.noun, "a map");
            return Fields {
                is_flawed: true,
                ..fields
            };
        }
        let (version, mut present) = (self.version, Vec::new());
        for entry in node.entries().iter().filter(|entry| is_field(entry)) {
            let known = entry.key.text().and_then(|key| section.find(key, self.version));
            if known.is_none() && self.read_by_dialect(section, entry, &mut fields) {
                continue;
            }
            // A misspelt keyname is read as what it was meant to be, so that one mistake gives one message.
            let keyname = known.or_else(|| self.unknown_keyname(section, node, entry));
            let is_usable = match (known, keyname) {
                (Some(keyname), _) => self.check(keyname, entry),
                (None, Some(keyname)) => keyname.shape != Shape::Any && has_shape(&entry.value, keyname.shape),
                (None, None) => false,
            };
            if let Some(keyname) = keyname.filter(|_| is_usable) {
                self.keyname_value(section, keyname.name, &entry.value);
            }
            present.extend(keyname.map(|keyname| keyname.name));
            fields.found.extend(
                keyname
                    .filter(|_| is_usable)
                    .map(|keyname| (keyname.name, &entry.value)),
            );
            fields.is_flawed |= !is_usable && !entry.value.is_null();
        }
        for keyname in section
            .all()
            .filter(|keyname| keyname.mandatory && keyname.is_of(version))
        {
            if !present.contains(&keyname.name) && !has_skipped_entry {
                self.missing(owner, section, keyname.name);
            }
        }
        fields
    }

    /// Whether the parser skipped an entry of the section that is named at `owner`.
    ///
    /// A file or a service counts only the entries that would define one of its names, such as a type or a node
    /// template. A syntax error inside one template leaves the others to be checked.
    fn has_skipped_entry(&self, section: &Section, owner: Span) -> bool {
        const DEPTH_OF_NAMES: usize = 2;
        self.skipped.iter().any(|entry| {
            let mut ancestors = entry.ancestors.iter().rev();
            if *section == sections::FILE {
                ancestors.len() < DEPTH_OF_NAMES
            } else if *section == sections::SERVICE_TEMPLATE {
                ancestors.take(DEPTH_OF_NAMES).any(|line| line.contains(owner))
            } else {
                ancestors.any(|line| line.contains(owner))
            }
        })
    }

    /// Takes an entry that only the dialect has, and says whether it is one.
    fn read_by_dialect<'a>(&mut self, section: &Section, entry: &'a Entry, fields: &mut Fields<'a>) -> bool {
        if self.is_merge_directive(entry) {
            fields.is_flawed = true;
            return true;
        }
        let Some(name) = self
            .dialect
            .keynames(section)
            .find(|&name| entry.key.text() == Some(name))
        else {
            return false;
        };
        if !self.declares_dialect {
            let message = format!("only {} has `{name}` in {}", self.dialect.label, section.noun);
            self.loose(entry.key.span(), message);
        }
        fields.found.push((name, &entry.value));
        true
    }

    pub fn is_merge_directive(&self, entry: &Entry) -> bool {
        self.dialect.has(Habit::MergeDirectives) && entry.key.text().is_some_and(|key| key.starts_with('+'))
    }

    pub fn missing(&mut self, owner: Span, section: &Section, keyname: &str) {
        self.report(
            Diagnostic::error(
                Rule::MissingKeyname,
                owner,
                format!("{} needs `{keyname}`", section.noun),
            )
            .about(Topic::Keyname(keyname.to_owned())),
        );
    }

    pub fn wrong_shape(&mut self, node: &Node, subject: &str, expected: &str) {
        let message = format!("{subject} must be {expected}, but this is {}", node.describe());
        self.report(Diagnostic::error(Rule::WrongShape, node.span(), message));
    }

    pub fn loose(&mut self, span: Span, message: String) {
        self.report(self.looseness(span, message));
    }

    /// Something that 2.0 forbids and that tools for 1.x accept.
    pub fn looseness(&self, span: Span, message: String) -> Diagnostic {
        match self.version.is_2() {
            true => Diagnostic::error(Rule::WrongShape, span, message),
            false => Diagnostic::warning(Rule::LooseGrammar, span, message),
        }
    }

    /// Reports a key, and gives the keyname that was probably meant.
    fn unknown_keyname(&mut self, section: &Section, map: &Node, entry: &Entry) -> Option<&'static Keyname> {
        let (key, version) = (entry.key.text().unwrap_or_default(), self.version);
        let unused = section
            .keynames(version)
            .map(|keyname| keyname.name)
            .filter(|name| map.get(name).is_none());
        let error = |message: String| Diagnostic::error(Rule::UnknownKeyname, entry.key.span(), message);
        let (diagnostic, meant) = match section.all().find(|keyname| keyname.name == key) {
            Some(other) => {
                let diagnostic = error(format!("{} has no `{key}` in TOSCA {}", section.noun, version.number()));
                match other.counterpart {
                    Some(name) => {
                        {
                            // These differ in their values too, so a new name alone would not do.
                            let is_renamed = !matches!(
                                name,
                                "constraints" | "validation" | "count" | "precondition" | "preconditions"
                            ) && key != "count";
                            let remedy = (is_renamed && map.get(name).is_none()).then(|| Remedy::respell(name, true));
                            (
                                diagnostic
                                    .help(format!("TOSCA {} calls it `{name}`", version.number()))
                                    .remedy(remedy),
                                Some(name),
                            )
                        }
                    }
                    None => (diagnostic.tolerated_if(matches!(key, "description" | "metadata")), None),
                }
            }
            None => (
                error(format!("`{key}` is not a keyname of {}", section.noun)).choices(key, unused.clone()),
                closest(key, unused),
            ),
        };
        self.report(diagnostic);
        section.find(meant?, version)
    }

    /// Whether the value can be read.
    fn check(&mut self, keyname: &Keyname, Entry { key, value }: &Entry) -> bool {
        let Keyname { name, shape, .. } = *keyname;
        if keyname.since > self.version && !self.declares_dialect {
            let message = format!(
                "`{name}` came with TOSCA {}, but this file is {}",
                keyname.since.number(),
                self.version.number()
            );
            self.loose(key.span(), message);
        }
        match (shape, value.as_list()) {
            // What depends on it is unknown, as if it could not be read. Nothing depends on a description.
            _ if self.is_computed(name, value) => return name == "description",
            (Shape::Any, _) => {}
            _ if value.is_null() => {
                let message = format!("`{name}` is empty, but must be {}", shape.noun());
                match shape == Shape::Text && name != "description" {
                    true => self.report(Diagnostic::error(Rule::WrongShape, key.span(), message)),
                    false => self.loose(key.span(), message),
                }
                return false;
            }
            (Shape::Text, _) if value.text().is_some() && !value.is(ScalarKind::String) => {
                self.loose(
                    value.span(),
                    format!("`{name}` must be a string, so put this in quotes"),
                );
            }
            (Shape::Flag, _) if value.boolean().is_none() && !self.version.is_2() && value.lax_boolean().is_some() => {
                let message = format!("`{name}` must be `true` or `false`, though tools also take `yes` and `no`");
                self.report(
                    Diagnostic::warning(Rule::LooseGrammar, value.span(), message).remedy(spell_boolean(value)),
                );
            }
            (Shape::Map, Some(_)) if name == "artifacts" && self.dialect.has(Habit::ArtifactsInList) => {}
            (Shape::List, None) if name == "activities" && self.dialect.has(Habit::LoneActivity) => {}
            (Shape::Map, Some(_)) if name == "requirements" => {
                self.loose(
                    key.span(),
                    format!("`{name}` must be a map here, with no dash before its entries"),
                );
            }
            (Shape::Names, Some(items)) => {
                for item in items.iter().filter(|item| item.text().is_none()) {
                    self.wrong_shape(item, &format!("an item of `{name}`"), "a name");
                }
            }
            (Shape::List, None)
                if matches!(name, "policies" | "properties" | "capabilities") && value.as_map().is_some() =>
            {
                self.loose(
                    key.span(),
                    format!("`{name}` must be a list here, with a dash before each entry"),
                );
            }
            (Shape::Map, _) if name == "metadata" && !self.version.is_2() => {
                let nested = value.entries().iter().filter(|entry| {
                    entry.value.scalar().is_none() && !entry.key.text().is_some_and(|key| key.starts_with("template_"))
                });
                for culprit in nested
                    .map(|entry| &entry.key)
                    .chain(value.as_map().is_none().then_some(value))
                {
                    self.loose(
                        culprit.span(),
                        "in TOSCA 1.x, `metadata` is a map of strings".to_owned(),
                    );
                }
            }
            _ if has_shape(value, shape) => {}
            _ => {
                let span = if value.scalar().is_some() {
                    value.span()
                } else {
                    key.span()
                };
                let message = format!("`{name}` must be {}, but is {}", shape.noun(), value.describe());
                self.report(Diagnostic::error(Rule::WrongShape, span, message));
                return false;
            }
        }
        true
    }
}

/// The fix that writes a boolean of YAML 1.1 as every reader takes it.
pub fn spell_boolean(value: &Node) -> Option<Remedy> {
    let word = value.lax_boolean()?.to_string();
    Some(Remedy {
        is_safe: true,
        ..Remedy::set(format!("Change to `{word}`"), Some(value.span()), &[], word)
    })
}

fn has_shape(node: &Node, shape: Shape) -> bool {
    match shape {
        Shape::Text => node.text().is_some(),
        Shape::Flag => node.boolean().is_some(),
        Shape::Map => node.as_map().is_some(),
        Shape::List | Shape::Names => node.as_list().is_some(),
        Shape::Any => true,
    }
}
