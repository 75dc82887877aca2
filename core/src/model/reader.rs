//! Reads maps against the keyname table, and reports what does not belong.

use crate::diagnostic::{Diagnostic, Remedy, Rule, closest};
use crate::grammar::{Keyname, Section, Shape, Version};
use crate::text::Span;
use crate::yaml::{Entry, Name, Node, ScalarKind};

pub(super) struct Reader {
    pub version: Version,
    /// A vendor's dialect has keynames of its own, which pass without a word.
    pub is_vendor: bool,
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
        self.found.iter().find(|(name, _)| *name == keyname).map(|&(_, node)| node)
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
    node.as_list().unwrap_or(std::slice::from_ref(node)).iter().filter_map(Node::name).collect()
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
        let mut fields = Fields::default();
        if node.as_map().is_none() && !node.is_null() {
            self.wrong_shape(node, section.noun, "a map");
            return Fields { is_flawed: true, ..fields };
        }
        let (version, mut present) = (self.version, Vec::new());
        for entry in node.entries().iter().filter(|entry| is_field(entry)) {
            let known = entry.key.text().and_then(|key| section.find(key, self.version));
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
            fields.found.extend(keyname.filter(|_| is_usable).map(|keyname| (keyname.name, &entry.value)));
            fields.is_flawed |= !is_usable && !entry.value.is_null();
        }
        for keyname in section.all().filter(|keyname| keyname.mandatory && keyname.is_of(version)) {
            if !present.contains(&keyname.name) {
                self.missing(owner, section, keyname.name);
            }
        }
        fields
    }

    pub fn missing(&mut self, owner: Span, section: &Section, keyname: &str) {
        self.report(Diagnostic::error(Rule::MissingKeyname, owner, format!("{} needs `{keyname}`", section.noun)));
    }

    pub fn wrong_shape(&mut self, node: &Node, subject: &str, expected: &str) {
        let message = format!("{subject} must be {expected}, but this is {}", node.describe());
        self.report(Diagnostic::error(Rule::WrongShape, node.span(), message));
    }

    /// Something that 2.0 forbids and that tools for 1.x accept.
    pub fn loose(&mut self, span: Span, message: String) {
        self.report(match self.version.is_2() {
            true => Diagnostic::error(Rule::WrongShape, span, message),
            false => Diagnostic::warning(Rule::LooseGrammar, span, message),
        });
    }

    /// Reports a key, and gives the keyname that was probably meant.
    fn unknown_keyname(&mut self, section: &Section, map: &Node, entry: &Entry) -> Option<&'static Keyname> {
        if self.is_vendor {
            return None;
        }
        let (key, version) = (entry.key.text().unwrap_or_default(), self.version);
        let unused = section.keynames(version).map(|keyname| keyname.name).filter(|name| map.get(name).is_none());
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
                                diagnostic.help(format!("TOSCA {} calls it `{name}`", version.number())).remedy(remedy),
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
        if keyname.since > self.version && !self.is_vendor {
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
                self.loose(value.span(), format!("`{name}` must be a string, so put this in quotes"));
            }
            (Shape::Names, Some(items)) => {
                for item in items.iter().filter(|item| item.text().is_none()) {
                    self.wrong_shape(item, &format!("an item of `{name}`"), "a name");
                }
            }
            (Shape::List, None)
                if matches!(name, "policies" | "properties" | "capabilities") && value.as_map().is_some() =>
            {
                self.loose(key.span(), format!("`{name}` must be a list here, with a dash before each entry"));
            }
            (Shape::Map, _) if name == "metadata" && !self.version.is_2() => {
                let nested = value.entries().iter().filter(|entry| {
                    entry.value.scalar().is_none() && !entry.key.text().is_some_and(|key| key.starts_with("template_"))
                });
                for culprit in nested.map(|entry| &entry.key).chain(value.as_map().is_none().then_some(value)) {
                    self.loose(culprit.span(), "in TOSCA 1.x, `metadata` is a map of strings".to_owned());
                }
            }
            _ if has_shape(value, shape) => {}
            _ => {
                let span = if value.scalar().is_some() { value.span() } else { key.span() };
                let message = format!("`{name}` must be {}, but is {}", shape.noun(), value.describe());
                self.report(Diagnostic::error(Rule::WrongShape, span, message));
                return false;
            }
        }
        true
    }

    /// Reads each entry of a map of named things.
    pub fn each<'a, T>(
        &mut self,
        entries: impl IntoIterator<Item = &'a Entry>,
        mut read: impl FnMut(&mut Self, Name, &'a Node) -> T,
    ) -> Vec<T> {
        let mut all = Vec::new();
        for Entry { key, value } in entries {
            match key.name().filter(|name| !name.is_empty()) {
                Some(name) => all.push(read(self, name, value)),
                None => self.wrong_shape(key, "a name", "a word"),
            }
        }
        all
    }

    /// The entries of a list of named things, which may be written as a map instead.
    pub fn listed_entries<'a>(&mut self, fields: &Fields<'a>, keyname: &str, noun: &str) -> Vec<&'a Entry> {
        self.named_items(fields.items(keyname), noun)
            .into_iter()
            .map(|(_, entry)| entry)
            .chain(fields.entries(keyname))
            .collect()
    }

    /// The items of a list in which each is a map of one entry, with that entry.
    pub fn named_items<'a>(&mut self, items: &'a [Node], noun: &str) -> Vec<(&'a Node, &'a Entry)> {
        let mut named = Vec::new();
        for item in items {
            match item.entries() {
                [] => self.wrong_shape(item, noun, "a name with a colon and a value"),
                [entry] => named.push((item, entry)),
                [_, extra, ..] => {
                    let diagnostic = Diagnostic::error(
                        Rule::WrongShape,
                        extra.key.span(),
                        format!("{noun} has one name, but this is a second"),
                    );
                    self.report(diagnostic.help("indent it further, or start a new item with a dash"));
                }
            }
        }
        named
    }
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
