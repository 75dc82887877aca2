//! A service that has been loaded from a project: the entry point to the semantic model.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::project::ProjectFiles;
use crate::resolved::{self, ResolvedService};
use crate::substitution::{self, ImplementedNode};
use crate::topology::{SemanticModel, ServiceCatalog, ServiceData};

/// An entry file and all that it imports, with its types and its topology resolved.
///
/// It is a snapshot: later changes to the project do not affect it.
#[derive(Debug)]
pub struct LoadedService {
    service: ServiceData,
    catalog: Arc<ServiceCatalog>,
    implemented_node: Option<ImplementedNode>,
}

impl ProjectFiles {
    /// Reads a file with all that it imports. Returns `None` if the project has no such file.
    ///
    /// Any text can be loaded. What cannot be read or resolved is unknown in the model.
    pub fn load_service(&self, entry: &str) -> Option<LoadedService> {
        Some(LoadedService {
            service: ServiceData::new(self, self.file(entry)?),
            catalog: Arc::new(ServiceCatalog::new(self)),
            implemented_node: None,
        })
    }
}

impl LoadedService {
    /// The types and the topology of the service.
    pub fn model(&self) -> SemanticModel<'_> {
        let mut model = self.service.model(&self.catalog);
        if let Some(implemented_node) = &self.implemented_node {
            model.arguments = &implemented_node.arguments;
        }
        model
    }

    /// The same service without those entries of its entry file that have syntax errors. Returns `None` if there are no
    /// such entries, or if what is left is not TOSCA. See [`ProjectFiles::recovering`].
    pub fn recovered(&self) -> Option<Self> {
        let model = self.model();
        let entry = &model.entry().path;
        model.types.scope.project.recovering(entry)?.load_service(entry)
    }

    /// The project that the service was loaded from, without trial values.
    pub fn project(&self) -> &ProjectFiles {
        &self.catalog.project
    }

    /// The abstract node that this service implements, if it was loaded by [`Self::load_implementation`].
    pub fn implemented_node(&self) -> Option<&ImplementedNode> {
        self.implemented_node.as_ref()
    }

    /// The paths of the entry file and of the files that it imports, directly or not.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.model().types.scope.files().map(|file| file.path.as_str())
    }

    /// Every path at which the file of one of the service's artifacts may be.
    pub fn artifact_paths(&self) -> BTreeSet<String> {
        let model = self.model();
        let names = model.topology.artifact_files.iter();
        names
            .flat_map(|name| model.artifact_path_candidates(name.node()))
            .collect()
    }

    /// The paths of the other services that belong with this one: those that it imports, those that may implement its
    /// nodes, and those that `TOSCA.meta` lists.
    pub fn related_services(&self) -> BTreeSet<String> {
        let model = self.model();
        let mut paths = BTreeSet::new();

        for file in model.types.scope.files() {
            if file.document().substitution_mappings().is_some() {
                paths.insert(file.path.clone());
            }
        }
        for node in model.topology.node_ids() {
            if substitution::is_abstract(model, node) {
                for candidate in substitution::rank_implementations(model, node).remaining() {
                    paths.insert(candidate.pick.file.clone());
                }
            }
        }
        paths.extend(self.project().other_definitions());

        paths.remove(&model.entry().path);
        paths
    }

    /// Loads the file `implementation` as the implementation of one of this service's nodes, with the values that the
    /// node passes to its inputs. Returns `None` if there is no such node or file.
    pub fn load_implementation(&self, node: &str, implementation: &str) -> Option<Self> {
        let outer = self.model();
        let node_id = outer.topology.node_id(node)?;
        let service = ServiceData::new(self.project(), self.project().file(implementation)?);

        let mut implementations = self.catalog.implementations();
        let catalog_entry = implementations.find(|entry| entry.file.path == implementation);
        let implemented_node = ImplementedNode {
            node: node.to_owned(),
            arguments: substitution::passed_arguments(outer, node_id, service.model(&self.catalog)),
            match_result: catalog_entry.map(|entry| substitution::match_implementation(outer, node_id, entry)),
        };
        Some(Self {
            service,
            catalog: self.catalog.clone(),
            implemented_node: Some(implemented_node),
        })
    }

    /// What the service means, with inherited values filled in and the path of each function resolved.
    pub fn resolve(&self) -> ResolvedService {
        let options = resolved::ResolveOptions {
            annotations: true,
            ..resolved::ResolveOptions::default()
        };
        resolved::resolve(self.model(), &options)
    }

    /// Like [`Self::resolve`], but without descriptions, metadata and all else that no deployment acts on. This is what
    /// a rewrite must preserve.
    pub fn resolve_meaning(&self) -> ResolvedService {
        resolved::resolve(self.model(), &resolved::ResolveOptions::default())
    }
}
