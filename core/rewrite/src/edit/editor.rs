//! One edit in progress: the draft of the file, and the places in it that all edits need.

use std::collections::HashSet;

use tela_checks::rules;
use tela_text::{FileEdit, Severity, Source, Span, free_name};
use tela_tosca::ast::TypeKind;
use tela_tosca::diagnostic::Diagnostic;
use tela_tosca::project::{File, TypeId};
use tela_tosca::topology::{Catalog, NodeId, Relationship, SemanticModel, Service};
use tela_yaml::{Draft, DraftError, Node, Path, Reach, Removal, Value};

use super::basis::relocated;
use super::fix_all::{fix_all, fix_cause};
use super::safe_fixes::fix_safely;
use super::types::own_type;
use super::{Edit, EditError, Holder, NameKind, PendingChange, Place};

pub(super) type Done<T = ()> = Result<T, EditError>;

pub(super) struct Editor<'a> {
    /// As they were before the edit.
    pub model: SemanticModel<'a>,
    /// The file that the draft is of.
    pub file: &'a File,
    pub draft: Draft,
    pub reach: Reach,
    pub change: PendingChange,
}

/// Works out the text edits that carry out an edit. `diagnostics` are those of the service before it.
pub fn apply(model: SemanticModel, diagnostics: &[Diagnostic], edit: &Edit, reach: Reach) -> Done<super::Change> {
    let project = &model.types.scope.project;
    let change = carry_out(model, diagnostics, edit, reach)?;
    Ok(change.map_files(|path, new| {
        let original = project.source(path).cloned().unwrap_or_else(|| new.edited(""));
        FileEdit::between(original, new.text())
    }))
}

pub(super) fn carry_out(
    model: SemanticModel,
    diagnostics: &[Diagnostic],
    edit: &Edit,
    reach: Reach,
) -> Done<PendingChange> {
    let (scope, edit) = (&model.types.scope, &relocated(model, edit)?);
    let file = match edit {
        Edit::FixAll { rule, file } => return fix_all(model, diagnostics, rule, file),
        Edit::Fix(fix) if fix.has_repeats => return fix_cause(model, diagnostics, fix.find(model, diagnostics)?),
        Edit::Fix(fix) if fix.is_safe => return fix_safely(model, &[fix.find(model, diagnostics)?]),
        Edit::Fix(fix) => scope.file(fix.find(model, diagnostics)?.span.file),
        Edit::Set(slot, _) | Edit::Unset(slot) | Edit::AddEntry(slot, _)
            if matches!(
                slot.0,
                Place::Value {
                    holder: Holder::Trial,
                    ..
                }
            ) =>
        {
            scope.trial.as_ref().ok_or(EditError::Unreadable)?
        }
        Edit::Set(slot, _) | Edit::Unset(slot) | Edit::AddEntry(slot, _) | Edit::RenameEntry(slot, _) => {
            let home = |(kind, name): (TypeKind, &str)| {
                own_type(model, kind, name).map(|id| scope.file(model.types.name(id).span().file))
            };
            slot.0.enclosing_type().map_or(Ok(scope.entry()), home)?
        }
        _ => scope.entry(),
    };
    let mut editor = Editor {
        model,
        file,
        draft: open(file, reach)?,
        reach,
        change: PendingChange::default(),
    };
    // A form loses no comment, except those on the lines of what it is asked to remove.
    editor.draft.spares_comments = matches!(edit, Edit::Set(..) | Edit::Unset(_) | Edit::AddEntry(..));
    editor.draft.removes_own_comments = matches!(edit, Edit::Unset(_));
    match edit {
        Edit::AddNode { node_type, target_of } => editor.add_node(node_type, target_of.as_ref()),
        Edit::Duplicate(names) => editor.duplicate(names),
        Edit::Cut(names) => editor.cut(names),
        Edit::Paste(text) => editor.paste(text, None),
        Edit::PasteBack { text, incoming } => editor.paste(text, Some(incoming)),
        Edit::Disconnect { source, position } => editor.disconnect(source, *position),
        Edit::Delete(subjects) => editor.delete_with_steps(subjects),
        Edit::Rename { kind, old, new } => editor.rename(*kind, old, new),
        Edit::RenameType { kind, old, new } => editor.rename_type(*kind, old, new),
        Edit::RenameMember {
            kind,
            type_name,
            old,
            new,
        } => editor.rename_member(*kind, type_name, old, new),
        Edit::RenameAt(cursor, new) => editor.rename_at(cursor, new),
        Edit::RenameEntry(slot, new) => editor.rename_entry(&slot.0, new),
        Edit::AddType { kind, name, parent } => editor.add_type(*kind, name, parent.as_deref()),
        Edit::ChangeType { node, node_type } => editor.change_type(node, node_type, diagnostics),
        Edit::Connect { origin, node, port } => editor.connect(origin, node, port.as_deref()),
        Edit::Set(slot, given) => editor.set(&slot.0, given),
        Edit::Unset(slot) => editor.unset(&slot.0),
        Edit::AddEntry(slot, key) => editor.add_entry(&slot.0, key),
        Edit::Fix(fix) => editor.fix(fix.find(model, diagnostics)?),
        // It is made of single fixes, each with an editor of its own.
        Edit::FixAll { .. } => Ok(()),
        Edit::Expose { node, part } => editor.expose(node, part),
        Edit::Extract { nodes, name } => editor.extract(nodes, name, diagnostics),
        Edit::Implement(node) => editor.implement(node),
        Edit::WritePlan {
            is_removal,
            unscheduled,
        } => editor.write_plan(*is_removal, unscheduled),
        Edit::Import(profile) => editor.import(profile),
        Edit::WritePositions(positions) => editor.write_positions(positions),
        Edit::Group(members) => editor.group(members),
        Edit::Regroup { joins, leaves } => editor.regroup(joins, leaves),
    }?;
    editor.require_parent_intact()?;
    Ok(finish(model, editor.change, file, &editor.draft))
}

/// Adds the draft of a file to a change. The trial values are no file of the project, and go apart.
pub(super) fn finish(model: SemanticModel, mut change: PendingChange, file: &File, draft: &Draft) -> PendingChange {
    record(&mut change, file, draft);
    let trial = model.types.scope.trial.as_ref();
    let is_trial = |(path, _): &mut (String, Source)| trial.is_some_and(|trial| trial.path == *path);
    change.trial = change
        .files
        .extract_if(.., is_trial)
        .last()
        .map(|(_, source)| source)
        .or(change.trial);
    change
}

pub(super) fn open(file: &File, reach: Reach) -> Done<Draft> {
    if file.document().root.is_none() && !file.is_settings() {
        return Err(EditError::Unreadable);
    }
    Ok(file.draft(reach)?)
}

pub(super) fn record(change: &mut PendingChange, file: &File, draft: &Draft) {
    if draft.text() != file.source.text() {
        change.files.push((file.path.clone(), file.source.edited(draft.text())));
    }
}

pub(super) fn invalid<T>(reason: impl Into<String>) -> Done<T> {
    Err(EditError::Invalid(reason.into()))
}

impl<'a> Editor<'a> {
    /// The path of a section of the service template.
    pub fn section(&self, keyname: &str) -> Path {
        Path::of(&[self.model.entry_version().service_keyname(), keyname])
    }

    /// The path of the thing of a name, or of the place for a new one. Policies are a list, unless a 1.x file has a map.
    pub fn path_of(&self, kind: NameKind, name: &str) -> Path {
        let section = self.section(kind.keyname());
        match self.draft.get(&section).filter(|_| kind == NameKind::Policy) {
            _ if kind != NameKind::Policy => section.join(name),
            Some(map) if !map.entries().is_empty() => section.join(name),
            list => {
                let items = list.map_or(&[][..], Node::items);
                section
                    .join(
                        items
                            .iter()
                            .position(|item| item.get(name).is_some())
                            .unwrap_or(items.len()),
                    )
                    .join(name)
            }
        }
    }

    pub fn node(&self, name: &str) -> Done<NodeId> {
        self.model
            .topology
            .node_id(name)
            .map_or_else(|| invalid(format!("there is no node `{name}`")), Ok)
    }

    /// A node that is to be changed, and not only referred to.
    pub fn own_node(&self, name: &str) -> Done<NodeId> {
        let id = self.node(name)?;
        self.require_own(self.model.topology.name(id)).map(|_| id)
    }

    pub fn relationship(&self, source: &str, position: usize) -> Done<&'a Relationship> {
        let found = self
            .model
            .topology
            .relationships_of(self.own_node(source)?)
            .nth(position);
        found.map_or_else(|| invalid(format!("`{source}` no longer has this requirement")), Ok)
    }

    /// A name that nothing of its kind has: `stem`, or `stem_2`, and so on.
    pub fn free_name(&self, kind: NameKind, stem: &str) -> String {
        let section = self.draft.get(&self.section(kind.keyname()));
        let taken: HashSet<&str> = section
            .iter()
            .flat_map(|holder| holder.items().iter().flat_map(Node::entries).chain(holder.entries()))
            .filter_map(|entry| entry.key.text())
            .collect();
        let topology = self.model.topology;
        let is_inherited = |name: &str| {
            let definition = match kind {
                NameKind::Node => topology.nodes.get_key_value(name).map(|(name, _)| name),
                NameKind::Input => topology.inputs.get_key_value(name).map(|(name, _)| name),
                _ => None,
            };
            definition.is_some_and(|definition| self.model.parent_defining(definition).is_some())
        };
        free_name([stem.to_owned()], |name| taken.contains(name) || is_inherited(name))
    }

    /// The removal of what was written at a span before the edit. A list of members stays even when it is empty,
    /// since a policy without `targets` may apply to everything.
    pub fn removal(&self, span: Span) -> Option<Removal> {
        let path = self.model.entry().document().root.as_ref()?.path_to(span)?;
        let section = path.prefix(2);
        let keep = match path.len() {
            _ if section == self.section("substitution_mappings") => 2,
            5 if section == self.section("node_templates") && !self.copies(&path.prefix(3)) => 3,
            length => length.saturating_sub(1),
        };
        Some(Removal { path, keep })
    }

    /// Changes the definition of a node type, in whichever file it is.
    pub fn amend_type(&mut self, id: TypeId, change: impl FnOnce(&mut Value, &[&str])) -> Done {
        let name = self.model.types.name(id);
        let file = self.model.types.scope.file(name.span().file);
        self.redraft(file, |draft| draft.revise(|file| change(file, &["node_types", name])))
    }

    /// Changes any file. One other than the draft's can be changed only once in an edit.
    pub fn redraft(&mut self, file: &File, change: impl FnOnce(&mut Draft) -> Result<(), DraftError>) -> Done {
        if file.id == self.file.id {
            return Ok(change(&mut self.draft)?);
        }
        let mut draft = open(file, self.reach)?;
        change(&mut draft)?;
        record(&mut self.change, file, &draft);
        Ok(())
    }

    /// The errors that the entry file would have if the edit ended here.
    pub fn errors_so_far(&self) -> Vec<Diagnostic> {
        let mut project = self.model.types.scope.project.clone();
        self.change
            .files
            .iter()
            .for_each(|(path, source)| project.insert(path, source.clone()));
        project.insert(&self.file.path, self.draft.text());
        let catalog = Catalog::new(&project);
        let service = project
            .file(&self.model.entry().path)
            .map(|entry| Service::new(&project, entry));
        let all = service.iter().flat_map(|service| rules::run(service.model(&catalog)));
        all.filter(|diagnostic| diagnostic.severity == Severity::Error)
            .collect()
    }

    pub fn copies(&self, template: &Path) -> bool {
        self.draft.get(&template.join("copy")).is_some()
    }

    /// The node template in which to change `unit`, a path to something that `copy` takes whole or not at all.
    pub fn template_for(&mut self, name: &str, unit: &Path) -> Done<Path> {
        let topology = self.model.topology;
        let own = self.path_of(NameKind::Node, name);
        let value = |editor: &Self, template: &Path| editor.draft.get(&template.then(unit)).map(Value::of);
        let source = topology[self.node(name)?]
            .template
            .copy
            .as_ref()
            .map(|source| self.path_of(NameKind::Node, source));
        let inherited = source
            .as_ref()
            .filter(|_| value(self, &own).is_none())
            .and_then(|source| value(self, source));
        let heirs = topology
            .nodes
            .values()
            .filter(|node| node.template.copy.as_deref() == Some(name));
        let heirs = heirs
            .map(|node| self.path_of(NameKind::Node, &node.template.name))
            .filter(|heir| value(self, heir).is_none());
        let (takers, shared) = match inherited {
            Some(inherited) => (vec![own.clone()], Some(inherited)),
            None => (heirs.collect(), value(self, &own)),
        };
        match (shared.filter(|_| !takers.is_empty()), self.reach) {
            (None, _) => Ok(own),
            (Some(_), Reach::Ask) => Err(EditError::Shared),
            (Some(_), Reach::All) => Ok(source.filter(|_| takers[0] == own).unwrap_or(own)),
            (Some(shared), Reach::Here) => {
                for taker in takers {
                    self.draft.set(&taker.then(unit), shared.clone())?;
                }
                Ok(own)
            }
        }
    }
}
