//! The paths at which things are written in a file, and shorthands for reading and changing what is at a path.
//!
//! A path starts at the root of the file, as in `service_template`, `node_templates`, `web`, `requirements`, `0`.

use tela_text::Span;
use tela_tosca::ast::TypeKind;
use tela_yaml::{Entry, Node, Path, Removal, Value};

use super::{Editor, editable_type};
use crate::edit::error::EditResult;
use crate::edit::request::NameKind;

impl Editor<'_> {
    /// The length of the path of a section of the service template, such as `service_template`, `node_templates`.
    pub const SECTION_DEPTH: usize = 2;
    /// The length of the path of a node template.
    pub const NODE_DEPTH: usize = 3;

    /// The path of a section of the service template.
    pub fn section_path(&self, keyname: &str) -> Path {
        Path::of(&[self.model.entry_version().service_keyname(), keyname])
    }

    /// The path of something below `substitution_mappings`.
    pub fn mappings_path(&self, keys: &[&str]) -> Path {
        self.section_path("substitution_mappings").concat(&Path::of(keys))
    }

    /// The path of the definition with a name, or the path at which a new one with that name would be written.
    pub fn definition_path(&self, kind: NameKind, name: &str) -> Path {
        let section = self.section_path(kind.keyname());
        // Policies are a list of maps with one entry each, unless a 1.x file has them as a map.
        if kind != NameKind::Policy || !self.entries_at(&section).is_empty() {
            return section.join(name);
        }
        let policies = self.items_at(&section);
        let index = policies.iter().position(|policy| policy.get(name).is_some());
        section.join(index.unwrap_or(policies.len())).join(name)
    }

    /// The path of a workflow.
    pub fn workflow_path(&self, name: &str) -> Path {
        self.section_path("workflows").join(name)
    }

    /// The path of the `members` of a group, or of the `targets` of a policy.
    pub fn members_path(&self, kind: NameKind, name: &str) -> Path {
        self.definition_path(kind, name).join(kind.members_keyname())
    }

    /// The path of a type in the file that defines it. `name` is the name that the type has in the entry file.
    pub fn type_path(&self, kind: TypeKind, name: &str) -> EditResult<Path> {
        let id = editable_type(self.model, kind, name)?;
        Ok(Path::of(&[kind.keyname(), self.model.types.name(id)]))
    }

    /// The path of what was written at a span of the entry file before the edit.
    pub fn original_path_to(&self, span: Span) -> Option<Path> {
        self.model.entry().document().root.as_ref()?.path_to(span)
    }

    /// Whether the draft has a definition with this name.
    pub fn is_in_draft(&self, kind: NameKind, name: &str) -> bool {
        self.draft.get(&self.definition_path(kind, name)).is_some()
    }

    /// The items of the list at a path of the draft. There are none if no list is there.
    pub fn items_at(&self, path: &Path) -> &[Node] {
        self.draft.get(path).map_or(&[], Node::items)
    }

    /// The entries of the map at a path of the draft. There are none if no map is there.
    pub fn entries_at(&self, path: &Path) -> &[Entry] {
        self.draft.get(path).map_or(&[], Node::entries)
    }

    pub fn is_list_at(&self, path: &Path) -> bool {
        self.draft.get(path).and_then(Node::as_list).is_some()
    }

    pub fn is_map_at(&self, path: &Path) -> bool {
        self.draft.get(path).and_then(Node::as_map).is_some()
    }

    /// Adds a name to the list of names at a path, unless the list has it. A missing list is created.
    pub fn add_to_list(&mut self, list: &Path, name: &str) -> EditResult {
        let items = self.items_at(list);
        if items.is_empty() {
            self.draft.set(list, Value::list_of_names([name]))?;
        } else if items.iter().all(|item| item.text() != Some(name)) {
            self.draft.append(list, Value::text(name))?;
        }
        Ok(())
    }

    /// Removes what is at a path. Maps and lists that this leaves empty go too, if their paths are longer than `keep`.
    pub fn remove(&mut self, path: Path, keep_depth: usize) -> EditResult {
        Ok(self.draft.remove(vec![Removal { path, keep_depth }])?)
    }

    /// The removal of a reference, such as a requirement assignment, that was written at a span before the edit.
    pub fn removal_of_reference(&self, span: Span) -> Option<Removal> {
        let path = self.original_path_to(span)?;
        let section = path.prefix(Self::SECTION_DEPTH);
        let is_requirement_assignment =
            section == self.section_path("node_templates") && path.len() == Self::NODE_DEPTH + 2;

        let keep_depth = if section == self.section_path("substitution_mappings") {
            Self::SECTION_DEPTH
        } else if is_requirement_assignment {
            self.depth_to_keep_above(&path)
        } else {
            // A list of members stays even when it is empty, since a policy without `targets` may apply to everything.
            path.len().saturating_sub(1)
        };
        Some(Removal { path, keep_depth })
    }

    /// The [`Removal::keep_depth`] for a requirement assignment. An empty `requirements` is removed, except from a template
    /// with `copy`, which would then get the requirements of the template that it copies.
    pub fn depth_to_keep_above(&self, assignment: &Path) -> usize {
        let template = assignment.prefix(Self::NODE_DEPTH);
        if self.draft.get(&template.join("copy")).is_some() {
            Self::NODE_DEPTH + 1
        } else {
            Self::NODE_DEPTH
        }
    }
}
