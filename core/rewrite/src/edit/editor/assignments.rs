//! Prepares the requirement assignments of a node for a change.
//!
//! ```yaml
//! requirements:           # prepare_requirements
//! -                       # prepare_assignment_item
//!   host:                 # prepare_assignment, prepare_long_assignment
//!     node: server
//!     relationship:       # prepare_long_relationship
//!       type: HostedOn
//! ```

use tela_tosca::ast::TypeKind;
use tela_yaml::{Node, Path, Value};

use super::Editor;
use crate::edit::error::{EditError, EditResult};

impl Editor<'_> {
    /// The path of the list of requirement assignments to change for a node.
    pub fn prepare_requirements(&mut self, source: &str) -> EditResult<Path> {
        let unit = Path::of(&["requirements"]);
        Ok(self.prepare_template(source, &unit)?.concat(&unit))
    }

    /// The path of the list item that has an assignment. Its index differs from `position` if the list also has
    /// malformed items, which are no assignments.
    pub fn prepare_assignment_item(&mut self, source: &str, position: usize) -> EditResult<Path> {
        self.editable_relationship(source, position)?;
        let list = self.prepare_requirements(source)?;

        let is_assignment =
            |item: &Node| matches!(item.entries(), [entry] if entry.key.text().is_some_and(|name| !name.is_empty()));
        let items = self.items_at(&list).iter().enumerate();
        let mut assignments = items.filter(|(_, item)| is_assignment(item));
        let (index, _) = assignments.nth(position).ok_or(EditError::Distorted)?;
        Ok(list.join(index))
    }

    /// The path of the value of an assignment, in whichever notation it is written.
    pub fn prepare_assignment(&mut self, source: &str, position: usize) -> EditResult<Path> {
        let key = &self.editable_relationship(source, position)?.assignment.key;
        Ok(self.prepare_assignment_item(source, position)?.join(key.as_str()))
    }

    /// The path of the value of an assignment, after turning its short notation into a map.
    pub fn prepare_long_assignment(&mut self, source: &str, position: usize) -> EditResult<Path> {
        let path = self.prepare_assignment(source, position)?;
        self.expand_short_notation(&path, "node")?;
        Ok(path)
    }

    /// The path of the map that holds the properties of a relationship: the relationship template that the assignment
    /// names, or else the long notation of its `relationship`.
    pub(super) fn prepare_long_relationship(&mut self, source: &str, position: usize) -> EditResult<Path> {
        let relationship = self.editable_relationship(source, position)?;
        if let Some(template) = &relationship.template {
            return Ok(self.section_path("relationship_templates").join(template.as_str()));
        }
        let path = self.prepare_long_assignment(source, position)?.join("relationship");
        self.expand_short_notation(&path, "type")?;

        // Several tools refuse a relationship without its type, although the type is optional.
        if self.draft.get(&path).is_none()
            && let Some(type_id) = relationship.members.type_id
            && let Some(type_name) = self.model.visible_types(TypeKind::Relationship).swap_remove(&type_id)
        {
            self.draft.set(&path.join("type"), Value::Text(type_name))?;
        }
        Ok(path)
    }

    /// Adds an empty assignment of a requirement to a node, and returns the path of its value.
    pub fn add_assignment_without_target(&mut self, source: &str, requirement: &str) -> EditResult<Path> {
        let list = self.prepare_requirements(source)?;
        let index = self.draft.append(&list, Value::map([(requirement, Value::map([]))]))?;
        Ok(list.join(index).join(requirement))
    }
}
