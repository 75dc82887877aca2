//! Matches the entries of one map against the keynames of its section.

use tela_text::Span;
use tela_yaml::{Entry, Name, Node};

use super::Reader;
use super::keyname_values::has_shape;
use crate::ast::one_or_many;
use crate::grammar::{KeynameShape, Section, sections};

/// The entries of one map that have a known keyname and a value of the right shape.
#[derive(Default)]
pub(super) struct Fields<'a> {
    values: Vec<(&'static str, &'a Node)>,
    /// Whether an entry could not be read, so that a keyname which seems to be missing may be there.
    pub is_incomplete: bool,
}

impl<'a> Fields<'a> {
    pub fn get(&self, keyname: &str) -> Option<&'a Node> {
        self.values
            .iter()
            .find(|(name, _)| *name == keyname)
            .map(|&(_, value)| value)
    }

    /// Whether the map is known to have no entries, or is not written at all.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty() && !self.is_incomplete
    }

    pub fn has(&self, keyname: &str) -> bool {
        self.get(keyname).is_some()
    }

    pub fn cloned(&self, keyname: &str) -> Option<Node> {
        self.get(keyname).cloned()
    }

    pub fn name(&self, keyname: &str) -> Option<Name> {
        self.get(keyname)?.name()
    }

    pub fn names(&self, keyname: &str) -> Option<Vec<Name>> {
        self.get(keyname).map(names_in)
    }

    /// Whether the keyname is there with the value `true`.
    pub fn is_true(&self, keyname: &str) -> bool {
        self.get(keyname).and_then(Node::boolean).unwrap_or_default()
    }

    pub fn entries(&self, keyname: &str) -> &'a [Entry] {
        self.get(keyname).map_or(&[], Node::entries)
    }

    pub fn items(&self, keyname: &str) -> &'a [Node] {
        self.get(keyname).map_or(&[], Node::items)
    }

    /// The entry of `map` that was read as `keyname`, even if its key is misspelt.
    pub fn entry_in<'m>(&self, map: &'m Node, keyname: &str) -> Option<&'m Entry> {
        let value = self.get(keyname)?;
        map.entries().iter().find(|entry| entry.value.span() == value.span())
    }
}

/// The names in a list, or a single name that is written without a list.
pub(super) fn names_in(node: &Node) -> Vec<Name> {
    one_or_many(node).iter().filter_map(Node::name).collect()
}

impl Reader {
    /// Reads `map` as a `section`. A missing keyname is reported at `owner`, which is the span of the section's name.
    pub(super) fn fields<'a>(&mut self, section: &Section, owner: Span, map: &'a Node) -> Fields<'a> {
        self.fields_among(section, owner, map, |_| true)
    }

    /// Like [`Self::fields`], but leaves the entries for which `is_field` is false to the caller.
    pub(super) fn fields_among<'a>(
        &mut self,
        section: &Section,
        owner: Span,
        map: &'a Node,
        is_field: impl Fn(&Entry) -> bool,
    ) -> Fields<'a> {
        let mut fields = Fields::default();
        if map.as_map().is_none() && !map.is_null() {
            self.report_wrong_shape(map, section.noun, "a map");
            fields.is_incomplete = true;
            return fields;
        }

        let mut present = Vec::new();
        for entry in map.entries().iter().filter(|entry| is_field(entry)) {
            present.extend(self.read_field(section, map, entry, &mut fields));
        }

        if self.has_skipped_entry(section, owner) {
            fields.is_incomplete = true;
            return fields;
        }
        for keyname in section.all_keynames() {
            if keyname.mandatory && keyname.exists_in(self.version) && !present.contains(&keyname.name) {
                self.report_missing(owner, section, keyname.name);
            }
        }
        fields
    }

    /// Reads a section that may be written as just the name under its `keyname`: `host: Container` is short for
    /// `host: { type: Container }`. Returns that name and the fields.
    pub(super) fn name_or_fields<'a>(
        &mut self,
        section: &Section,
        owner: &Name,
        node: &'a Node,
        keyname: &str,
    ) -> (Option<Name>, Fields<'a>) {
        if let Some(name) = node.name() {
            return (Some(name), Fields::default());
        }
        let fields = self.fields(section, owner.span(), node);
        (fields.name(keyname), fields)
    }

    /// Adds an entry to `fields` if its value can be used. Returns the standard keyname that the entry counts as.
    fn read_field<'a>(
        &mut self,
        section: &Section,
        map: &Node,
        entry: &'a Entry,
        fields: &mut Fields<'a>,
    ) -> Option<&'static str> {
        let known = entry.key.text().and_then(|key| section.find(key, self.version));
        let (keyname, is_usable) = if let Some(keyname) = known {
            (Some(keyname), self.check_shape(keyname, entry))
        } else if self.read_dialect_field(section, entry, fields) {
            return None;
        } else {
            // A misspelt keyname is read as the intended one, so that one mistake gives one message.
            let intended = self.report_unknown_keyname(section, map, entry);
            let fits = |shape: KeynameShape| shape != KeynameShape::Any && has_shape(&entry.value, shape);
            (intended, intended.is_some_and(|keyname| fits(keyname.shape)))
        };

        match keyname {
            Some(keyname) if is_usable => {
                self.check_allowed_value(section, keyname.name, &entry.value);
                fields.values.push((keyname.name, &entry.value));
            }
            _ => fields.is_incomplete |= !entry.value.is_null(),
        }
        keyname.map(|keyname| keyname.name)
    }

    /// Reads an entry that only the dialect allows. Returns false if the dialect does not know the entry either.
    fn read_dialect_field<'a>(&mut self, section: &Section, entry: &'a Entry, fields: &mut Fields<'a>) -> bool {
        if self.is_merge_directive(entry) {
            fields.is_incomplete = true;
            return true;
        }
        let key = entry.key.text();
        let Some(name) = self.dialect.keynames(section).find(|&name| key == Some(name)) else {
            return false;
        };
        if !self.declares_dialect {
            let message = format!("only {} has `{name}` in {}", self.dialect.label, section.noun);
            self.report_nonstandard(entry.key.span(), message);
        }
        fields.values.push((name, &entry.value));
        true
    }

    /// Whether the parser skipped an entry of the section whose name is at `owner`.
    ///
    /// For a file or a service, only an entry that would define one of its names counts, such as a type or a node
    /// template. So a syntax error inside one template does not stop the others from being checked.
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
}
