//! Keeps the resolved types of the last few scopes.
//!
//! The services of a project usually import the same files, and a keystroke in a service leaves its imports as they are.
//! Both can then use the types that have been resolved before.

use std::any::Any;
use std::cell::RefCell;
use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, PoisonError};

use super::{ReferenceIndex, Type};
use crate::project::{TypeId, TypesFingerprint};

/// How many results are kept. Each also keeps its files in memory.
const CAPACITY: usize = 4;

thread_local! {
    /// The most recently used result comes first.
    static RECENT: RefCell<VecDeque<(TypesFingerprint, ResolvedTypes)>> = RefCell::default();
}

/// The result of resolving all the types of a scope.
#[derive(Clone)]
pub(super) struct ResolvedTypes {
    pub by_id: Arc<Vec<Type>>,
    pub derived_facts: Arc<DerivedFacts>,
    pub equivalents: HashMap<TypeId, TypeId>,
    /// What the definitions of the types have added to the index.
    pub index: ReferenceIndex,
}

pub(super) fn get(fingerprint: &TypesFingerprint) -> Option<ResolvedTypes> {
    RECENT.with_borrow_mut(|recent| {
        let position = recent.iter().position(|(known, _)| known == fingerprint)?;
        let entry = recent.remove(position)?;
        let resolved = entry.1.clone();
        recent.push_front(entry);
        Some(resolved)
    })
}

pub(super) fn insert(fingerprint: TypesFingerprint, resolved: ResolvedTypes) {
    RECENT.with_borrow_mut(|recent| {
        recent.truncate(CAPACITY - 1);
        recent.push_front((fingerprint, resolved));
    });
}

/// What other code has worked out from some types alone: at most one value of each Rust type.
#[derive(Debug, Default)]
pub(super) struct DerivedFacts(Mutex<Vec<Arc<dyn Any + Send + Sync>>>);

impl DerivedFacts {
    pub fn get_or_compute<T: Any + Send + Sync>(&self, compute: impl FnOnce() -> T) -> Arc<T> {
        let facts = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = facts().iter().find_map(|fact| fact.clone().downcast().ok());
        // The lock is not held meanwhile, since one fact may need another.
        known.unwrap_or_else(|| {
            let fact = Arc::new(compute());
            facts().push(fact.clone());
            fact
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ast::TypeKind;
    use crate::project::ProjectFiles;

    const VERSION: &str = "tosca_definitions_version: tosca_simple_yaml_1_3\n";

    fn project(files: &[(&str, &str)]) -> ProjectFiles {
        let mut project = ProjectFiles::new();
        for (path, text) in files {
            project.insert(path, format!("{VERSION}{text}").as_str());
        }
        project
    }

    /// Whether `Child` finds its parent when it is seen from an entry file.
    fn has_parent(project: &ProjectFiles, entry: &str) -> bool {
        let service = project.load_service(entry).unwrap();
        let child = service.model().type_named(TypeKind::Node, "Child").unwrap();
        service.model().types[child].derivation.parent().is_some()
    }

    #[test]
    fn services_with_the_same_imports_share_their_types() {
        let project = project(&[
            ("types.yaml", "node_types: { Child: {} }"),
            ("a.yaml", "imports: [types.yaml]"),
            ("b.yaml", "imports: [./types.yaml]"),
        ]);
        let [a, b] = ["a.yaml", "b.yaml"].map(|entry| project.load_service(entry).unwrap());
        assert!(Arc::ptr_eq(&a.model().types.by_id, &b.model().types.by_id));
    }

    #[test]
    fn types_are_resolved_anew_if_anything_that_they_see_differs() {
        let mut project = project(&[
            ("child.yaml", "node_types: { Child: { derived_from: Parent } }"),
            ("parent.yaml", "node_types: { Parent: {} }"),
            ("plain.yaml", "imports: [child.yaml, parent.yaml]"),
            (
                "prefixed.yaml",
                "imports: [child.yaml, { file: parent.yaml, namespace_prefix: p }]",
            ),
            ("alone.yaml", "imports: [child.yaml]"),
            ("defining.yaml", "imports: [child.yaml]\nnode_types: { Parent: {} }"),
        ]);
        let entries = [
            "plain.yaml",
            "prefixed.yaml",
            "alone.yaml",
            "defining.yaml",
            "plain.yaml",
        ];
        assert_eq!(
            entries.map(|entry| has_parent(&project, entry)),
            [true, false, false, true, true]
        );

        project.insert("parent.yaml", VERSION);
        assert!(!has_parent(&project, "plain.yaml"));
    }
}
