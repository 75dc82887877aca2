//! Answers most lookups of a type in a large scope without searching its imports.
//!
//! A search visits every import before it can say that a name is not there. That is the usual outcome in 1.x, where the
//! normative types are tried last, so thousands of imports would take quadratic time.

use std::collections::{HashMap, HashSet};

use tela_text::FileId;
use tela_text::collections::IndexSet;
use tela_yaml::Name;

use super::{Lookup, Scope};
use crate::ast::TypeKind;
use crate::project::ImportResolution;

/// With fewer files than this, searching is quicker than building the index.
const MIN_FILES: usize = 16;

#[derive(Debug)]
pub(super) struct TypeIndex {
    /// The files that define a type of each name, of whatever kind.
    defining_files: HashMap<Name, Vec<FileId>>,
    /// The files that some import leads to. The built-in files of 1.x are not among them.
    imported_files: HashSet<FileId>,
    /// The prefixes of all imports.
    namespaces: HashSet<Name>,
    /// The root importer and all that it imports without a namespace, in the order in which a search visits them.
    root_search_order: IndexSet<FileId>,
    /// The files that are incomplete or have an import that was not found. A search that visits one may be inconclusive.
    files_with_gaps: Vec<FileId>,
}

impl TypeIndex {
    /// Returns `None` for a small scope.
    pub fn of(scope: &Scope) -> Option<Self> {
        if scope.files.len() < MIN_FILES {
            return None;
        }
        let root = std::slice::from_ref(scope.file(scope.root_importer));
        let mut index = Self {
            defining_files: HashMap::new(),
            imported_files: scope
                .resolutions()
                .flat_map(ImportResolution::files)
                .map(|file| file.id)
                .collect(),
            namespaces: HashSet::new(),
            root_search_order: scope.with_unprefixed_imports(root).iter().map(|file| file.id).collect(),
            files_with_gaps: Vec::new(),
        };
        for file in scope.all_files() {
            let document = file.document();
            for definition in &document.types {
                index
                    .defining_files
                    .entry(definition.name.clone())
                    .or_default()
                    .push(file.id);
            }
            index
                .namespaces
                .extend(document.imports.iter().filter_map(|import| import.prefix.clone()));
            if document.is_incomplete || !scope.imports(file.id).all(|(_, resolution)| resolution.is_found()) {
                index.files_with_gaps.push(file.id);
            }
        }
        Some(index)
    }

    /// What a search from `file` would give. Returns `None` if only the search can tell.
    pub fn lookup(&self, scope: &Scope, file: FileId, kind: TypeKind, name: &str) -> Option<Lookup> {
        let mut separators = name.match_indices([':', '.']);
        if separators.any(|(offset, _)| self.namespaces.contains(&name[..offset])) {
            return None;
        }
        let defining_files = self.defining_files.get(name).into_iter().flatten();
        let mut definitions =
            defining_files.filter_map(|&defining| Some((defining, scope.type_defined_in(defining, kind, name)?)));

        if file != scope.root_importer {
            let is_out_of_reach =
                definitions.all(|(defining, _)| defining != file && !self.imported_files.contains(&defining));
            return (is_out_of_reach && self.files_with_gaps.is_empty()).then_some(Lookup::Undefined);
        }
        let ranked =
            definitions.filter_map(|(defining, id)| Some((self.root_search_order.get_index_of(&defining)?, id)));
        match ranked.min() {
            Some((_, nearest)) => Some(Lookup::Found(nearest)),
            None => {
                let has_gap = self
                    .files_with_gaps
                    .iter()
                    .any(|file| self.root_search_order.contains(file));
                (!has_gap).then_some(Lookup::Undefined)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::project::ProjectFiles;

    /// Twenty files that each define a type of their own and one of three shared names, and import up to two others.
    fn project(version: &str, imports_of_first: &str) -> ProjectFiles {
        let mut project = ProjectFiles::new();
        for number in 0..20 {
            let children = [2 * number + 1, 2 * number + 2].into_iter().filter(|&child| child < 20);
            let mut imports: Vec<String> = children.map(|child| format!("{child}.yaml")).collect();
            if number == 0 {
                imports.push(imports_of_first.to_owned());
            }
            let types = format!("T{number}: {{}}, Shared{}: {{}}", number % 3);
            let text = format!(
                "tosca_definitions_version: {version}\nimports: [{}]\nnode_types: {{{types}}}",
                imports.join(", ")
            );
            project.insert(&format!("{number}.yaml"), text.as_str());
        }
        project.insert(
            "far.yaml",
            format!("tosca_definitions_version: {version}\nnode_types: {{ Far: {{}} }}").as_str(),
        );
        project
    }

    #[test]
    fn the_index_agrees_with_the_search() {
        let projects = [
            project("tosca_2_0", "{ url: far.yaml, namespace: far }"),
            project("tosca_2_0", "missing.yaml"),
            project("tosca_simple_yaml_1_3", "{ file: far.yaml, namespace_prefix: far }"),
            project("tosca_simple_yaml_1_3", "19.yaml"),
        ];
        let names = [
            "T0",
            "T7",
            "T19",
            "Shared1",
            "Shared2",
            "Far",
            "far:Far",
            "far.Far",
            "tosca.nodes.Root",
            "None",
        ];
        let mut answered = 0;
        for project in projects {
            let scope = Scope::new(&project, project.file("0.yaml").unwrap());
            let index = scope.type_index.as_ref().unwrap();
            for (file, name) in scope.all_files().flat_map(|file| names.map(|name| (file, name))) {
                if let Some(lookup) = index.lookup(&scope, file.id, TypeKind::Node, name) {
                    assert_eq!(
                        lookup,
                        scope.search_imports_for_type(file.id, TypeKind::Node, name),
                        "{name} in {}",
                        file.path
                    );
                    answered += 1;
                }
            }
        }
        assert!(answered > 200, "the index answered only {answered} lookups");
    }
}
