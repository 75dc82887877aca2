//! The services of a project, each resolved on its own and only when something asks for it.

use std::sync::{Arc, LazyLock, OnceLock};

use super::{Arguments, SemanticModel, Topology};
use crate::project::{File, ProjectFiles, Scope};
use crate::types::{Index, Types};

/// One file with all that it imports, resolved.
#[derive(Debug)]
pub struct Service {
    types: Types,
    index: Index,
    topology: Topology,
}

impl Service {
    pub fn new(project: &ProjectFiles, entry: &Arc<File>) -> Self {
        Self::of_scope(Scope::new(project, entry))
    }

    pub fn of_scope(scope: Scope) -> Self {
        let mut index = Index::default();
        let types = Types::new(scope, &mut index);
        let topology = Topology::new(&types, &mut index);
        Self { types, index, topology }
    }

    /// The service on its own, with nothing passed to it.
    pub fn model<'a>(&'a self, catalog: &'a Catalog) -> SemanticModel<'a> {
        static NONE: LazyLock<Arguments> = LazyLock::new(Arguments::default);
        SemanticModel {
            types: &self.types,
            index: &self.index,
            topology: &self.topology,
            catalog,
            arguments: &NONE,
        }
    }
}

#[derive(Debug)]
pub struct Catalog {
    /// Without the trial values, which are those of one service.
    pub project: ProjectFiles,
    listed: OnceLock<Vec<Listed>>,
}

/// A file that may hold a service.
#[derive(Debug)]
pub struct Listed {
    pub file: Arc<File>,
    /// Whether its text speaks of substitution mappings. Most files are ruled out without being parsed.
    may_implement: bool,
    scope: OnceLock<Scope>,
    service: OnceLock<Service>,
}

impl Catalog {
    pub fn new(project: &ProjectFiles) -> Self {
        let mut project = project.clone();
        project.trial = None;
        Self {
            project,
            listed: OnceLock::new(),
        }
    }

    /// The files with substitution mappings, by path.
    pub fn implementations(&self) -> impl Iterator<Item = &Listed> {
        self.listed()
            .iter()
            .filter(|listed| listed.may_implement && listed.file.document().substitution_mappings().is_some())
    }

    /// The services that implement nothing, by path.
    pub fn services(&self) -> impl Iterator<Item = &Listed> {
        self.listed().iter().filter(|listed| {
            listed
                .file
                .document()
                .service
                .as_ref()
                .is_some_and(|service| service.substitution_mappings.is_none())
        })
    }

    fn listed(&self) -> &[Listed] {
        self.listed.get_or_init(|| {
            let list = |file: &Arc<File>| Listed {
                file: file.clone(),
                may_implement: file.source.text().contains("substitution_mappings"),
                scope: OnceLock::new(),
                service: OnceLock::new(),
            };
            let files = self
                .project
                .files()
                .filter(|file| file.source.text().contains("_template"));
            let mut listed: Vec<Listed> = files.map(list).collect();
            listed.sort_by(|a, b| a.file.path.cmp(&b.file.path));
            listed
        })
    }
}

impl Listed {
    /// What its names mean, which is much quicker to find than its [facts](Self::facts).
    pub fn scope<'a>(&'a self, catalog: &Catalog) -> &'a Scope {
        self.scope.get_or_init(|| Scope::new(&catalog.project, &self.file))
    }

    pub fn model<'a>(&'a self, catalog: &'a Catalog) -> SemanticModel<'a> {
        self.service
            .get_or_init(|| Service::new(&catalog.project, &self.file))
            .model(catalog)
    }
}
