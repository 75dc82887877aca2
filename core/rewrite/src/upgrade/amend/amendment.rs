//! What an amendment is, and the ways to build one that several passes use.

use tela_text::{FileId, Span};
use tela_tosca::project::TypeId;
use tela_yaml::{Name, Path, Value};

use crate::upgrade::service_pair::ServicePair;

/// Some edits to one upgraded file, with the remark that explains them to the user.
pub struct Amendment {
    pub file: FileId,
    pub edits: Vec<DataEdit>,
    /// The place in the old text that the remark points to.
    pub old_span: Option<Span>,
    pub message: String,
}

/// An edit to the data of a file. The path starts at the root of the file.
pub enum DataEdit {
    Set(Path, Value),
    Remove(Path),
}

impl DataEdit {
    pub fn path(&self) -> &Path {
        match self {
            Self::Set(path, _) | Self::Remove(path) => path,
        }
    }

    pub fn apply(&self, data: &mut Value) {
        match self {
            Self::Set(path, value) => data.set(&path.0, value.clone()),
            Self::Remove(path) => {
                data.take(path);
            }
        }
    }
}

/// The position that makes a path append an item to a list.
pub(super) const END_OF_LIST: usize = usize::MAX;

/// The path, within a type or a template, of the requirement `name` as the item at `position` of `requirements`.
pub(super) fn requirement_path(position: usize, name: &str) -> Path {
    Path::of(&["requirements"]).join(position).join(name)
}

impl ServicePair<'_> {
    /// An amendment to the file that defines a type, with a remark that points to the type.
    pub(super) fn amend_type(self, id: TypeId, edits: Vec<DataEdit>, message: String) -> Amendment {
        Amendment {
            file: self.after.types.name(id).span().file,
            edits,
            old_span: self.old_span_of_type(id),
            message,
        }
    }

    /// Adds the definition of the member `name` to a type. `path` leads to its place from the type.
    pub(super) fn define_member(self, id: TypeId, path: Path, definition: Value, name: &str) -> Amendment {
        let edit = DataEdit::Set(self.path_of_type(id).concat(&path), definition);
        let type_name = self.after.types.name(id);
        self.amend_type(
            id,
            vec![edit],
            format!("`{type_name}` now defines `{name}`, which the service uses"),
        )
    }

    /// Sets a keyname in the definition whose name is `definition`, or removes it if `value` is `None`. Returns `None`
    /// if that would change nothing.
    pub(super) fn set_keyname(
        self,
        definition: &Name,
        keyname: &str,
        value: Option<Value>,
        message: String,
    ) -> Option<Amendment> {
        let scope = &self.after.types.scope;
        let span = definition.span();
        let root = scope.file(span.file).document().root.as_ref()?;
        let path = root.path_to(span)?;
        let body = root.at(&path)?;

        let edit = if body.text().is_some() {
            // In short notation, the body is the value of `type` or `capability`, and there are no other keynames.
            if !["type", "capability"].contains(&keyname) {
                return None;
            }
            DataEdit::Set(path, value?)
        } else if body.get(keyname).map(Value::of) == value {
            return None;
        } else if let Some(value) = value {
            DataEdit::Set(path.join(keyname), value)
        } else {
            DataEdit::Remove(path.join(keyname))
        };

        let old_span = match scope.type_around(span) {
            Some(id) => self.old_span_of_type(id),
            None => self.old_span_of_input(definition),
        };
        Some(Amendment {
            file: span.file,
            edits: vec![edit],
            old_span,
            message,
        })
    }

    /// Removes a keyname that restricts a definition, such as `valid_source_node_types`.
    pub(super) fn remove_restriction(self, definition: &Name, keyname: &str, reason: &str) -> Option<Amendment> {
        let message = format!("`{definition}` no longer has `{keyname}`, since {reason}, which only 1.x lets pass");
        self.set_keyname(definition, keyname, None, message)
    }

    /// Makes a keyname that names the type `stated` allow the type `actual` too, by naming their nearest common
    /// ancestor. Returns `None` if it allows that already, or if the definition cannot name such an ancestor.
    pub(super) fn widen_type(
        self,
        definition: &Name,
        keyname: &str,
        stated: TypeId,
        actual: TypeId,
        reason: &str,
    ) -> Option<Amendment> {
        let types = self.after.types;
        let common_ancestor = types.ancestry(stated).find(|&ancestor| types.is_a(actual, ancestor))?;
        if common_ancestor == stated {
            return None;
        }
        let mut visible_names = types
            .scope
            .visible_types(definition.span().file, types.scope.definition(stated).kind);
        let name = visible_names.swap_remove(&common_ancestor)?;
        let message = format!("the `{keyname}` of `{definition}` is now `{name}`, since {reason}");
        self.set_keyname(definition, keyname, Some(Value::Text(name)), message)
    }
}
