//! Prepares the map that holds a value, so that the value can be written into it.
//!
//! The map may not exist yet, because the file uses a short notation, or because a node template gets the value from
//! another template through `copy`.

use tela_yaml::{Path, Reach, Step, Value};

use super::Editor;
use crate::edit::error::{EditError, EditResult};
use crate::edit::request::{FieldHolder, NameKind};

impl Editor<'_> {
    /// Prepares a holder for a value at `path` below it, and returns the path of that value from the root.
    pub fn prepare_path(&mut self, holder: &FieldHolder, path: &Path) -> EditResult<Path> {
        Ok(self.prepare_holder(holder, path)?.concat(path))
    }

    /// Prepares a holder for a value at `path` below it, and returns the path of the holder itself.
    pub fn prepare_holder(&mut self, holder: &FieldHolder, path: &Path) -> EditResult<Path> {
        match holder {
            FieldHolder::File | FieldHolder::TrialValues => Ok(Path::default()),
            FieldHolder::Node(name) => self.prepare_template(name, &copied_unit(path)),
            FieldHolder::Requirement { source, position } => self.prepare_long_assignment(source, *position),
            FieldHolder::Relationship { source, position } => self.prepare_long_relationship(source, *position),
            FieldHolder::UnassignedRequirement { source, name } => self.add_assignment_without_target(source, name),
            FieldHolder::Parameter(kind, name) => self.prepare_long_parameter(*kind, name),
            FieldHolder::Grouping(kind, name) => {
                self.editable_definition(*kind, name)?;
                Ok(self.definition_path(*kind, name))
            }
            FieldHolder::Type(kind, name) => self.type_path(*kind, name),
            FieldHolder::Workflow(name) => {
                self.workflow(name)?;
                Ok(self.workflow_path(name))
            }
            FieldHolder::LongNotation(outer, path_from_outer, keyname) => {
                let path = self.prepare_path(outer, path_from_outer)?;
                self.expand_short_notation(&path, keyname)?;
                Ok(path)
            }
        }
    }

    /// Turns a scalar or a list into a map with one keyname: with `node`, `host: vm` becomes `host: {node: vm}`. Does
    /// nothing if there is no short notation at the path.
    pub fn expand_short_notation(&mut self, path: &Path, keyname: &str) -> EditResult {
        if let Some(short) = self.draft.get(path)
            && (short.text().is_some() || !short.items().is_empty())
        {
            self.draft.set(path, Value::map([(keyname, Value::of(short))]))?;
        }
        Ok(())
    }

    /// The path of an input or an output, after turning `port: 80` into `port: {value: 80}`.
    fn prepare_long_parameter(&mut self, kind: NameKind, name: &str) -> EditResult<Path> {
        let parameter = &kind.parameters(self.model.topology)[self.editable_definition(kind, name)?];
        let path = self.definition_path(kind, name);
        if parameter.definition.is_short
            && let Some(short) = self.draft.get(&path)
        {
            self.draft.set(&path, Value::map([("value", Value::of(short))]))?;
        }
        Ok(path)
    }

    /// Returns the path of the node template in which to change `unit` for a node. `unit` is a path from the template
    /// to something that `copy` takes whole or not at all, such as `properties`, `port`.
    ///
    /// If several nodes share the value through `copy`, the editor's [`Reach`] decides: the edit is refused, or is made
    /// where the shared value is written, or each node that copied the value first gets it written out.
    pub fn prepare_template(&mut self, node: &str, unit: &Path) -> EditResult<Path> {
        let template = self.definition_path(NameKind::Node, node);
        let Some(shared) = self.value_shared_by_copy(node, unit)? else {
            return Ok(template);
        };
        match self.reach {
            Reach::Ask => Err(EditError::Shared),
            Reach::All => Ok(shared.written_in),
            Reach::Here => {
                for copying_template in shared.copied_by {
                    self.draft.set(&copying_template.concat(unit), shared.value.clone())?;
                }
                Ok(template)
            }
        }
    }

    /// Returns `None` unless the node copies the value at `unit` from another template, or other templates copy it from
    /// the node.
    fn value_shared_by_copy(&self, node: &str, unit: &Path) -> EditResult<Option<SharedValue>> {
        let topology = self.model.topology;
        let path_of = |node: &str| self.definition_path(NameKind::Node, node);
        let written_in = |template: &Path| self.draft.get(&template.concat(unit));
        let template = path_of(node);
        let copied_node = &topology[self.node(node)?].template.copy;

        let Some(value) = written_in(&template) else {
            let shared = copied_node.as_ref().and_then(|copied_node| {
                let copied_template = path_of(copied_node);
                Some(SharedValue {
                    value: Value::of(written_in(&copied_template)?),
                    written_in: copied_template,
                    copied_by: vec![template],
                })
            });
            return Ok(shared);
        };

        let copied_by: Vec<Path> = topology
            .nodes
            .values()
            .filter(|candidate| candidate.template.copy.as_deref() == Some(node))
            .map(|copying_node| path_of(&copying_node.template.name))
            .filter(|copying_template| written_in(copying_template).is_none())
            .collect();
        Ok((!copied_by.is_empty()).then(|| SharedValue {
            value: Value::of(value),
            written_in: template,
            copied_by,
        }))
    }
}

/// A value that node templates share through `copy`.
struct SharedValue {
    value: Value,
    /// The path of the template in which the value is written.
    written_in: Path,
    /// The paths of the templates that need the value written out if only the edited node is to change.
    copied_by: Vec<Path>,
}

/// The start of a path in a node template that leads to something which `copy` takes whole or not at all.
fn copied_unit(path: &Path) -> Path {
    let length = match path.0.first() {
        // One entry of the section, such as `properties`, `port`.
        Some(Step::Key(key)) if ["properties", "interfaces", "artifacts"].contains(&key.as_str()) => 2,
        // One value of a capability, such as `capabilities`, `host`, `properties`, `mem_size`.
        Some(Step::Key(key)) if key == "capabilities" => 4,
        _ => 1,
    };
    path.prefix(length)
}
