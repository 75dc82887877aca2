//! Carrying out a quick fix.

use serde::{Deserialize, Serialize};
use tela_checks::summary::Cause;
use tela_diagram::Origin;
use tela_text::{Span, free_name};
use tela_tosca::ast::{Call, Import, ImportSource};
use tela_tosca::diagnostic::{Diagnostic, Repair};
use tela_tosca::topology::{Carrier, Feature, Member, SemanticModel};
use tela_yaml::{Path, Reach, Value};

use super::definitions::Definer;
use super::editor::{Done, Editor, finish, invalid, open};
use super::{EditError, Holder, PendingChange};

/// An offer to mend a problem. It holds for the text that it was made for.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Fix {
    /// What it does. Names are in backticks.
    pub title: String,
    /// Whether it keeps the meaning, as opposed to guessing at it.
    pub is_safe: bool,
    file: String,
    offset: usize,
    /// Whether it also mends the other places of the same cause.
    pub(super) has_repeats: bool,
}

impl Fix {
    pub fn of(model: SemanticModel, diagnostic: &Diagnostic) -> Option<Self> {
        // A file with syntax errors cannot be edited.
        if !model.entry().document().skipped.is_empty() {
            return None;
        }
        let (remedy, file) = (
            diagnostic.remedy.as_ref()?,
            model.types.scope.file(diagnostic.span.file),
        );
        Some(Self {
            title: remedy.title.clone(),
            is_safe: remedy.is_safe,
            file: file.path.clone(),
            offset: diagnostic.span.start(),
            has_repeats: false,
        })
    }

    /// The fix for all the places of a cause in the file of the first.
    pub fn of_cause(model: SemanticModel, cause: &Cause) -> Option<Self> {
        let first = Self::of(model, &cause.first)?;
        let repeats = cause
            .repeats
            .iter()
            .filter(|repeat| repeat.span.file == cause.first.span.file);
        let others: Vec<Self> = repeats.filter_map(|repeat| Self::of(model, repeat)).collect();
        let title = match others.len() + 1 {
            1 => return Some(first),
            places if others.iter().all(|other| other.title == first.title) => {
                format!("{} in {places} places", first.title)
            }
            places => format!("Fix {places} places"),
        };
        let is_safe = first.is_safe && others.iter().all(|other| other.is_safe);
        Some(Self {
            title,
            is_safe,
            has_repeats: true,
            ..first
        })
    }

    pub(super) fn find<'a>(&self, model: SemanticModel, diagnostics: &'a [Diagnostic]) -> Done<&'a Diagnostic> {
        let mut here = diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.span.start() == self.offset);
        let is_it = |fix: Self| fix.file == self.file && (self.has_repeats || fix == *self);
        here.find(|diagnostic| Self::of(model, diagnostic).is_some_and(is_it))
            .map_or_else(|| invalid("this problem is no longer there"), Ok)
    }
}

/// The new text of a scalar, if that is all that the fix of a diagnostic changes.
pub(super) fn new_spelling(diagnostic: &Diagnostic) -> Option<&String> {
    match &diagnostic.remedy.as_ref()?.repair {
        Repair::Respell(word) => Some(word),
        _ => None,
    }
}

/// Makes the fixes of some problems of one file where their text is written, for all that share it.
pub(super) fn fix_in_place(model: SemanticModel, problems: &[&Diagnostic]) -> Done<PendingChange> {
    let file = model.file_of(problems.first().ok_or(EditError::Distorted)?.span);
    let mut editor = Editor {
        model,
        file,
        draft: open(file, Reach::All)?,
        reach: Reach::All,
        change: PendingChange::default(),
    };
    editor.fix_each(problems)?;
    editor.require_parent_intact()?;
    Ok(finish(model, editor.change, file, &editor.draft))
}

impl Editor<'_> {
    /// Makes fixes that each change the text at their own place and nowhere else. Any fix may come alone.
    fn fix_each(&mut self, diagnostics: &[&Diagnostic]) -> Done {
        let spelling = |diagnostic: &&Diagnostic| {
            Some((
                self.draft.root().written_at(diagnostic.span)?.clone(),
                new_spelling(diagnostic)?.clone(),
            ))
        };
        if let Some(spellings) = diagnostics.iter().map(spelling).collect::<Option<Vec<_>>>() {
            return Ok(self.draft.respell_each(&spellings)?);
        }
        // From the end, so that the places of those to come stay as they are.
        diagnostics.iter().rev().try_for_each(|diagnostic| self.fix(diagnostic))
    }

    pub fn fix(&mut self, diagnostic: &Diagnostic) -> Done {
        match &diagnostic.remedy.as_ref().ok_or(EditError::Distorted)?.repair {
            Repair::Respell(word) => {
                let scalar = self
                    .draft
                    .root()
                    .written_at(diagnostic.span)
                    .ok_or(EditError::Distorted)?
                    .clone();
                Ok(self.draft.respell(&scalar, word)?)
            }
            Repair::Set { below, keys, yaml } => {
                let start = below
                    .map_or(Some(Path::default()), |span| self.draft.root().path_to(span))
                    .ok_or(EditError::Distorted)?;
                if keys.first().is_some_and(|key| key == "relationship") {
                    self.lengthen(&start, "node")?;
                    self.lengthen(&start.join("relationship"), "type")?;
                }
                let path = keys.iter().fold(start, |path, key| path.join(key.as_str()));
                Ok(self.draft.set(&path, self.parse(yaml)?.in_block())?)
            }
            Repair::Reroute(position) => self.reroute(*position),
            Repair::Depend {
                source,
                requirement,
                target,
            } => {
                self.connect(
                    &Origin::Requirement {
                        node: source.clone(),
                        name: requirement.clone(),
                    },
                    target,
                    None,
                )?;
                self.change.created.clear();
                Ok(())
            }
            Repair::ThroughProperty { node } => self.through_property(node, diagnostic.span),
            Repair::Hoist => self.hoist(diagnostic.span),
            Repair::Import(yaml) => Ok(self
                .draft
                .append(&Path::of(&["imports"]), self.parse(yaml)?.in_block())
                .map(drop)?),
        }
    }

    pub fn import(&mut self, profile: &str) -> Done {
        let is_it =
            |import: &Import| matches!(&import.source, Some(ImportSource::Profile(name)) if name.as_str() == profile);
        match self.model.entry().document() {
            document if !document.version.language().has_profiles => {
                invalid("importing a profile by name needs TOSCA 2.0")
            }
            document if document.imports.iter().any(is_it) => invalid(format!("this file imports `{profile}` already")),
            _ => Ok(self
                .draft
                .append(&Path::of(&["imports"]), Value::map([("profile", Value::text(profile))]))
                .map(drop)?),
        }
    }

    /// Has an operation read a property of its node in place of an input, which that property then reads.
    fn through_property(&mut self, node: &str, read: Span) -> Done {
        let (model, id, version) = (self.model, self.node(node)?, self.model.entry_version());
        let written = model
            .entry()
            .document()
            .root
            .as_ref()
            .and_then(|root| root.written_at(read).zip(root.path_to(read)));
        let (call, path) = written
            .and_then(|(call, path)| Some((Call::of(call, version)?, path)))
            .ok_or(EditError::Distorted)?;
        let input = call.head().ok_or(EditError::Distorted)?;
        let carrier = model.property_for_input(id, &input).ok_or(EditError::Distorted)?;
        let name = match carrier {
            Carrier::Reading(name) | Carrier::Free(name) => name.to_string(),
            Carrier::New(of) => free_name([input.to_string()], |name| {
                let mut heirs = model
                    .types
                    .scope
                    .type_ids()
                    .filter(|&id| model.types.ancestry(id).any(|ancestor| ancestor == of));
                heirs.any(|id| Feature::Property.is_in(&model.types[id], name))
            }),
        };
        let member = Member::of(None, &name);
        self.draft.set(
            &path,
            member.read(
                Feature::Property,
                "SELF",
                call.arguments[1..].iter().map(Value::of),
                version,
            ),
        )?;
        let keys = Path::of(&member.keys());
        let place = self.holder(&Holder::Node(node.to_owned()), &keys)?.then(&keys);
        if !matches!(carrier, Carrier::Reading(_)) {
            self.draft
                .set(&place, Call::write("get_input", Value::text(&input), version))?;
        }
        let Carrier::New(of) = carrier else { return Ok(()) };
        let mut definition =
            Definer::new(model, model.types.name(of).span().file).value(&model.topology.inputs[&input].schema)?;
        // The type's other nodes give it no value.
        definition.put(&["required"], Value::literal(false));
        self.amend_type(of, |file, keys| Feature::Property.define(file, keys, &name, definition))
    }
}
