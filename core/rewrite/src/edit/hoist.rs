//! Moves policies, nodes and groups that are written inside a template to the service, where TOSCA has them.

use tela_text::{Span, free_name};
use tela_yaml::{Node, Path, Removal, Step, Value};

use super::editor::{Done, Editor, invalid};
use super::{EditError, NameKind};

impl Editor<'_> {
    /// `key` is the place of the stray keyname.
    pub fn hoist(&mut self, key: Span) -> Done {
        let section = self.draft.root().path_to(key).ok_or(EditError::Distorted)?;
        let [_, _, Step::Key(owner), Step::Key(keyname)] = section.0.as_slice() else {
            return Err(EditError::Distorted);
        };
        let kinds = [NameKind::Policy, NameKind::Node, NameKind::Group];
        let kind = kinds
            .into_iter()
            .find(|kind| kind.keyname() == keyname)
            .ok_or(EditError::Distorted)?;
        let written = self.draft.get(&section).ok_or(EditError::Distorted)?.clone();
        let items = written
            .items()
            .iter()
            .enumerate()
            .map(|(index, item)| (section.join(index), item));
        for (path, item) in items.chain(written.as_list().is_none().then(|| (section.clone(), &written))) {
            // A bare name refers to something that the service has already.
            if let Some(name) = item.text() {
                self.link(kind, name, owner)?;
            }
            for entry in item.entries() {
                let Some(old) = entry.key.text() else {
                    return Err(EditError::Distorted);
                };
                let name = self.move_out(kind, owner, &path.join(old), old, &entry.value)?;
                self.link(kind, &name, owner)?;
            }
        }
        Ok(self.draft.remove(vec![Removal {
            keep: section.len() - 1,
            path: section,
        }])?)
    }

    /// Gives its name in the service. Policies that are the same become one.
    fn move_out(&mut self, kind: NameKind, owner: &str, from: &Path, name: &str, body: &Node) -> Done<String> {
        let untargeted = |node: &Node| {
            let mut value = Value::of(node);
            value.take(&Path::of(&["targets"]));
            value
        };
        let there = |name: &str| self.draft.get(&self.path_of(kind, name));
        if kind == NameKind::Policy
            && there(name).is_some_and(|other| other.get("targets").is_some() && untargeted(other) == untargeted(body))
        {
            return Ok(name.to_owned());
        }
        if kind != NameKind::Policy && there(name).is_some() {
            return invalid(format!(
                "the service has another {} named `{name}`; rename one of them first",
                kind.noun()
            ));
        }
        let name = free_name([name.to_owned(), format!("{owner}_{name}")], |name| {
            there(name).is_some()
        });
        let to = self.path_of(kind, &name);
        self.draft.set(&to, Value::of(body))?;
        self.draft.transplant(from, &to);
        self.draft.copy_comments(from, &to);
        Ok(name)
    }

    fn link(&mut self, kind: NameKind, name: &str, owner: &str) -> Done {
        match kind {
            _ if self.draft.get(&self.path_of(kind, name)).is_none() => {
                invalid(format!("there is no {} `{name}`", kind.noun()))
            }
            NameKind::Policy => self.list_member(kind, name, owner),
            _ => self.list_member(NameKind::Group, owner, name),
        }
    }
}
