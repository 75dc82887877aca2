//! The data of one service, and the catalog of all the services in a project, which loads each when it is first needed.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, LazyLock, OnceLock};

use tela_yaml::Name;

use super::{Arguments, SemanticModel};
use crate::project::{File, ProjectFiles, Scope};
use crate::topology::Topology;
use crate::types::{ReferenceIndex, Types};

/// The types and the topology of one service. This owns what a [`SemanticModel`] borrows.
#[derive(Debug)]
pub struct ServiceData {
    types: Types,
    index: ReferenceIndex,
    topology: Topology,
}

impl ServiceData {
    /// Resolves a file with all that it imports.
    pub fn new(project: &ProjectFiles, entry: &Arc<File>) -> Self {
        Self::from_scope(Scope::new(project, entry))
    }

    pub(crate) fn from_scope(scope: Scope) -> Self {
        let (types, mut index) = Types::new(scope);
        let topology = Topology::new(&types, &mut index);
        Self { types, index, topology }
    }

    /// The model of the service, with no values passed to its inputs.
    pub fn model<'a>(&'a self, catalog: &'a ServiceCatalog) -> SemanticModel<'a> {
        static NO_ARGUMENTS: LazyLock<Arguments> = LazyLock::new(Arguments::default);
        SemanticModel {
            types: &self.types,
            index: &self.index,
            topology: &self.topology,
            catalog,
            arguments: &NO_ARGUMENTS,
        }
    }
}

/// The services of a project, in which implementations and selectable nodes are looked for.
#[derive(Debug)]
pub struct ServiceCatalog {
    /// The files of the project. The trial values are left out, since they are meant for one service only.
    pub project: ProjectFiles,
    entries: OnceLock<Vec<CatalogEntry>>,
    /// The positions of the implementations among the entries, by the name of the node type in its definition. Those that
    /// cannot find their node type by themselves are under `None`.
    implementations_by_type: OnceLock<HashMap<Option<Name>, Vec<usize>>>,
}

/// A file that may hold a service.
#[derive(Debug)]
pub struct CatalogEntry {
    /// The entry file of the service.
    pub file: Arc<File>,
    /// Whether the text contains the word `substitution_mappings`. This rules out most files without parsing them.
    may_have_mappings: bool,
    scope: OnceLock<Scope>,
    data: OnceLock<ServiceData>,
}

impl ServiceCatalog {
    /// Creates the catalog of a project. No file is read until it is needed.
    pub fn new(project: &ProjectFiles) -> Self {
        let mut project = project.clone();
        project.trial = None;
        Self {
            project,
            entries: OnceLock::new(),
            implementations_by_type: OnceLock::new(),
        }
    }

    /// The services that have substitution mappings, ordered by path.
    pub fn implementations(&self) -> impl Iterator<Item = &CatalogEntry> {
        self.entries().iter().filter(|entry| entry.is_implementation())
    }

    /// Those [implementations](Self::implementations) that may be for a node type with one of some names.
    pub fn implementations_of<'n>(&self, type_names: impl Iterator<Item = &'n Name>) -> Vec<&CatalogEntry> {
        let entries = self.entries();
        let by_type = self.implementations_by_type.get_or_init(|| {
            let mut by_type: HashMap<Option<Name>, Vec<usize>> = HashMap::new();
            for (position, entry) in entries
                .iter()
                .enumerate()
                .filter(|(_, entry)| entry.is_implementation())
            {
                let scope = entry.scope(self);
                let name = scope
                    .type_implemented_by(&entry.file)
                    .map(|id| scope.definition(id).name.clone());
                by_type.entry(name).or_default().push(position);
            }
            by_type
        });
        let keys = type_names.cloned().map(Some).chain([None]);
        let positions: BTreeSet<usize> = keys.filter_map(|key| by_type.get(&key)).flatten().copied().collect();
        positions.into_iter().map(|position| &entries[position]).collect()
    }

    /// The services that have no substitution mappings, ordered by path.
    pub fn standalone_services(&self) -> impl Iterator<Item = &CatalogEntry> {
        self.entries().iter().filter(|entry| {
            let service = entry.file.document().service.as_ref();
            service.is_some_and(|service| service.substitution_mappings.is_none())
        })
    }

    fn entries(&self) -> &[CatalogEntry] {
        self.entries.get_or_init(|| {
            // A service has either a `topology_template` or a `service_template`.
            let files = self
                .project
                .files()
                .filter(|file| file.source.text().contains("_template"));
            let mut entries: Vec<CatalogEntry> = files.map(CatalogEntry::new).collect();
            entries.sort_by(|a, b| a.file.path.cmp(&b.file.path));
            entries
        })
    }
}

impl CatalogEntry {
    fn new(file: &Arc<File>) -> Self {
        Self {
            file: file.clone(),
            may_have_mappings: file.read_text().contains("substitution_mappings"),
            scope: OnceLock::new(),
            data: OnceLock::new(),
        }
    }

    fn is_implementation(&self) -> bool {
        self.may_have_mappings && self.file.document().substitution_mappings().is_some()
    }

    /// What the type names in the file refer to. This is much quicker to compute than the whole [model](Self::model).
    pub fn scope<'a>(&'a self, catalog: &ServiceCatalog) -> &'a Scope {
        self.scope.get_or_init(|| Scope::new(&catalog.project, &self.file))
    }

    /// The model of the service, which is built on the first call.
    pub fn model<'a>(&'a self, catalog: &'a ServiceCatalog) -> SemanticModel<'a> {
        self.data
            .get_or_init(|| ServiceData::new(&catalog.project, &self.file))
            .model(catalog)
    }
}
