//! Renaming something, and every reference to it in any file.

mod captures;
mod everywhere;
mod implied;
mod intention;
mod members;

use tela_text::{Cursor, Span};
use tela_tosca::diagnostic::closest;
use tela_tosca::topology::{KEYWORDS, Mention, Namesakes, Topology};
use tela_tosca::types::{Meaning, Reference, Symbol};
use tela_yaml::{Name, Step};

use super::editor::{Done, Editor, invalid};
use super::{EditError, NameKind, PendingChange, Place, Subject};

impl<'a> Editor<'a> {
    pub fn rename(&mut self, kind: NameKind, old: &str, new: &str) -> Done {
        let definition = self.definition(kind, old)?;
        if old == new {
            return Ok(());
        }
        self.check_new_name(kind, new)?;
        let namesakes = self.model.namesakes(&Mention::of_definition(definition));
        if let Some(file) = self.file.entry_hiding(old, &spans(&namesakes)) {
            return Err(EditError::UnreadableUse {
                name: old.to_owned(),
                file,
            });
        }
        self.rename_everywhere(&namesakes, old, new)?;
        self.change
            .created
            .extend(matches!(kind, NameKind::Group | NameKind::Policy).then(|| kind.subject(new)));
        Ok(())
    }

    pub fn rename_at(&mut self, cursor: &Cursor, new: &str) -> Done {
        match self.model.place(cursor).and_then(|place| self.model.mention_at(place)) {
            Some(mention) => self.rename_mention(&mention, new),
            None => invalid("there is no name here whose definition is known"),
        }
    }

    pub fn rename_entry(&mut self, place: &Place, new: &str) -> Done {
        let (holder, path) = match place {
            Place::Parameters(kind, Some(old)) => return self.rename(*kind, old, new),
            Place::Keyname(holder, path) => holder.flattened(path),
            _ => return invalid("this field has no name"),
        };
        let path = self.holder(holder, &path)?.then(&path);
        let entry = match path.0.last() {
            Some(Step::Key(key)) => self
                .draft
                .get(&path.prefix(path.len() - 1))
                .and_then(|map| map.entry(key)),
            _ => self.draft.get(&path).and_then(|item| item.entries().first()),
        };
        let key = entry.ok_or(EditError::Distorted)?.key.clone();
        match self.model.mention_at(key.span()) {
            Some(mention) => self.rename_mention(&mention, new),
            None => Ok(self.draft.rename(&[key], new)?),
        }
    }

    /// What a type has may be used by any service of the project, and is renamed in all.
    pub(super) fn rename_mention(&mut self, mention: &Mention, new: &str) -> Done {
        let (model, scope) = (self.model, &self.model.types.scope);
        let kinds = [
            NameKind::Node,
            NameKind::Input,
            NameKind::Output,
            NameKind::Group,
            NameKind::Policy,
        ];
        let is_it = |&kind: &NameKind| {
            names(model.topology, kind)
                .iter()
                .any(|other| other.span() == mention.origin)
        };
        if let Some(kind) = kinds.into_iter().find(is_it) {
            return self.rename(kind, mention.word(), new);
        }
        let namesakes = model.namesakes(mention);
        let definition = |origin: Span| namesakes.mentions.iter().find(|(_, found)| found.name.span() == origin);
        let definitions: Option<Vec<_>> = namesakes.origins.iter().copied().map(definition).collect();
        let Some((_, Mention { name: old, .. })) = definitions.and_then(|all| all.first().copied()) else {
            return invalid(format!(
                "`{}` is built into Tela, and cannot be renamed",
                mention.word()
            ));
        };
        if old.as_str() == new {
            return Ok(());
        }
        self.check_spelling(new)?;
        self.require_all_uses_known(old, &spans(&namesakes))?;
        let mut created = None;
        if let Some(id) = scope
            .type_ids()
            .find(|&id| model.types.name(id).span() == mention.origin)
        {
            let kind = scope.definition(id).kind;
            self.check_type_name(kind, new, old.span().file)?;
            created = model
                .visible(kind)
                .swap_remove(&id)
                .map(|name| Subject::Type(kind, respelt(&name, old, new)));
        }
        self.rename_everywhere(&namesakes, old, new)?;
        self.change.created.extend(created);
        Ok(())
    }

    fn rename_everywhere(&mut self, namesakes: &Namesakes, old: &str, new: &str) -> Done {
        let change = everywhere::rename(self.model, namesakes, old, new)?;
        let files = change.files.len();
        let extent = (files > 1).then(|| format!("Renamed `{old}` in {files} files."));
        let sentences = Vec::from_iter(extent.into_iter().chain(change.remarks.iter().cloned()));
        self.change = PendingChange {
            notice: (!sentences.is_empty()).then(|| sentences.join(" ")),
            ..change
        };
        Ok(())
    }

    /// Refuses if a file that cannot be read may use a name, besides the uses that were found.
    pub(super) fn require_all_uses_known(&self, name: &str, seen: &[Span]) -> Done {
        match self
            .model
            .catalog
            .project
            .file_hiding(name, &self.model.entry().path, seen)
        {
            Some(file) => Err(EditError::UnreadableUse {
                name: name.to_owned(),
                file,
            }),
            None => Ok(()),
        }
    }

    pub fn definition(&self, kind: NameKind, name: &str) -> Done<&'a Name> {
        let names = names(self.model.topology, kind);
        if let Some(definition) = names.iter().find(|other| other.as_str() == name) {
            return self.require_own(definition);
        }
        let hint = closest(name, names.iter().map(|name| name.as_str()))
            .map_or(String::new(), |word| format!("; did you mean `{word}`?"));
        invalid(format!("there is no {} `{name}`{hint}", kind.noun()))
    }

    pub fn check_spelling(&self, name: &str) -> Done {
        match name {
            "" => invalid("a name cannot be empty"),
            _ if name.trim() != name || name.contains(char::is_control) => {
                invalid("a name cannot start or end with a space, or have a line break")
            }
            _ if name.starts_with('$') && !name.starts_with("$$") && self.model.language().has_dollar_functions => {
                invalid("a name that starts with `$` would be read as a function")
            }
            _ => Ok(()),
        }
    }

    pub fn check_new_name(&self, kind: NameKind, name: &str) -> Done {
        // Where a name could mean a node or something else, the node would win.
        let is_captured = |reference: &Reference| {
            reference.name.as_str() == name
                && reference.expected.0 == Symbol::NodeTemplate
                && matches!(reference.meaning, Meaning::Defined(_))
        };
        self.check_spelling(name)?;
        match name {
            _ if kind == NameKind::Node && KEYWORDS.contains(&name) => {
                invalid(format!("`{name}` is a keyword of TOSCA"))
            }
            _ if self.definition(kind, name).is_ok() => {
                invalid(format!("there is another {} named `{name}`", kind.noun()))
            }
            _ if kind == NameKind::Group && self.model.topology.node_id(name).is_some() => {
                invalid(format!("there is a node named `{name}`"))
            }
            _ if kind == NameKind::Node && self.model.index.references.iter().any(is_captured) => {
                invalid(format!("the file uses the name `{name}` for something else"))
            }
            _ => Ok(()),
        }
    }
}

fn spans(namesakes: &Namesakes) -> Vec<Span> {
    namesakes
        .mentions
        .iter()
        .map(|(_, mention)| mention.name.span())
        .collect()
}

fn names(topology: &Topology, kind: NameKind) -> Vec<&Name> {
    match kind {
        NameKind::Node => topology.nodes.keys().collect(),
        NameKind::Input => topology.inputs.keys().collect(),
        NameKind::Output => topology.outputs.keys().collect(),
        NameKind::Group | NameKind::Policy => kind
            .groupings(&topology.service)
            .iter()
            .map(|grouping| &grouping.name)
            .collect(),
    }
}

/// A name that is written with a namespace keeps that.
fn respelt(written: &str, old: &str, new: &str) -> String {
    format!("{}{new}", written.strip_suffix(old).unwrap_or_default())
}
