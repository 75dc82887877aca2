//! Works out the YAML of an operation after one part of its implementation is set or removed.
//!
//! An operation has three notations for the same thing, and an edit may have to move between them:
//!
//! ```yaml
//! create: setup.sh
//! create: { implementation: setup.sh }
//! create: { implementation: { primary: setup.sh } }
//! ```

use tela_rewrite::edit::{FieldHolder, FieldPlace};
use tela_tosca::topology::NodeId;
use tela_yaml::{Node, Path, Value};

use crate::form::field::FieldOption;
use crate::form::places::{long_notation, whole_place};

/// One of the artifacts of an implementation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ImplementationPart {
    Primary,
    Dependency(usize),
}

impl ImplementationPart {
    /// The path to the part from an implementation in the long notation.
    fn path(self) -> Path {
        match self {
            Self::Primary => Path::of(&["primary"]),
            Self::Dependency(index) => Path::of(&["dependencies"]).join(index),
        }
    }
}

/// An operation of a template, which may not be written yet.
pub(super) struct EditedOperation<'a> {
    pub holder: &'a FieldHolder,
    pub path: &'a Path,
    /// The YAML after the name of the operation.
    pub body: Option<&'a Node>,
    /// The node whose artifacts the operation can name. The operation of a relationship has none.
    pub node: Option<NodeId>,
}

impl EditedOperation<'_> {
    /// The option that sets a part to an artifact. Its value is the whole new operation.
    pub fn option(&self, label: &str, part: ImplementationPart, artifact: Value) -> FieldOption {
        let operation = self.after_change(|implementation| implementation.set(&part.path().0, artifact));
        FieldOption::block_yaml(label, &operation.unwrap_or(Value::Null))
    }

    /// The place for a field whose options are whole operations, and which removes one part when it is cleared.
    pub fn place_of(&self, part: ImplementationPart) -> FieldPlace {
        let without_part = self.after_change(|implementation| {
            implementation.take(&part.path());
        });
        whole_place(self.holder, self.path, without_part)
    }

    /// The holder and the path at which a part is written or, if it is not, at which it is best added.
    pub fn address_of(&self, part: ImplementationPart, written: Option<&Node>) -> (FieldHolder, Path) {
        if let (Some(body), Some(written)) = (self.body, written)
            && let Some(path_in_body) = body.path_to(written.span())
        {
            return (self.holder.clone(), self.path.concat(&path_in_body));
        }

        let is_primary = part == ImplementationPart::Primary;
        let operation = long_notation(self.holder, self.path, "implementation");
        let implementation = Path::of(&["implementation"]);
        match self.long_body() {
            None if is_primary => (self.holder.clone(), self.path.clone()),
            Some(body) if is_primary && body.get("implementation").is_none() => (operation, implementation),
            _ => (long_notation(&operation, &implementation, "primary"), part.path()),
        }
    }

    /// The body of the operation, if it is a map with keynames.
    fn long_body(&self) -> Option<&Node> {
        self.body.filter(|body| !body.entries().is_empty())
    }

    /// Applies a change to the long notation of the implementation, and returns the operation in its shortest notation.
    ///
    /// An operation that was written as a map stays one. Returns `None` if nothing is left of the operation.
    fn after_change(&self, change: impl FnOnce(&mut Value)) -> Option<Value> {
        let mut operation = expand(self.body.map_or(Value::Null, Value::of), "implementation");
        let mut implementation = expand(
            operation.get("implementation").cloned().unwrap_or(Value::Null),
            "primary",
        );

        change(&mut implementation);
        if implementation.get("dependencies").is_some_and(Value::is_null_or_empty) {
            implementation.take(&Path::of(&["dependencies"]));
        }

        let key = Path::of(&["implementation"]);
        if implementation.is_null_or_empty() {
            operation.take(&key);
        } else {
            operation.set(&key.0, shorten(implementation, "primary"));
        }
        if self.long_body().is_none() {
            operation = shorten(operation, "implementation");
        }
        (!operation.is_null_or_empty()).then_some(operation)
    }
}

/// Turns a word into `{ keyname: word }`.
fn expand(value: Value, keyname: &str) -> Value {
    if value.as_text().is_some() {
        Value::map([(keyname, value)])
    } else {
        value
    }
}

/// Turns `{ keyname: word }` into the word.
fn shorten(value: Value, keyname: &str) -> Value {
    match value.get(keyname) {
        Some(word) if value.entries().len() == 1 && word.as_text().is_some() => word.clone(),
        _ => value,
    }
}
