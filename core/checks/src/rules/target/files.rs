//! The target cannot read a file at all: it does not know its version, or does not find it.

use tela_text::path;
use tela_tosca::ast::ImportSource;
use tela_tosca::diagnostic::list_alternatives;
use tela_tosca::grammar::VERSION_KEYNAME;
use tela_tosca::orchestrator::Limit;
use tela_tosca::project::{File, ImportResolution};

use super::TargetChecker;

impl TargetChecker<'_> {
    /// Returns whether the target reads the version of the entry file.
    pub(super) fn check_files(&mut self) -> bool {
        if !self.check_version(self.model.entry()) {
            return false;
        }
        for file in self.model.types.scope.files() {
            if file.id != self.model.entry().id {
                self.check_version(file);
            }
            self.check_imports(file);
        }
        true
    }

    fn check_version(&mut self, file: &File) -> bool {
        let root = file.document().root.as_ref();
        let Some(version) = root.and_then(|root| root.get(VERSION_KEYNAME)?.name()) else {
            return true;
        };
        let is_known = self.target.version_names.contains(&version.as_str());
        let has_extension = path::has_extension(&file.path, &["yaml", "yml"]);
        let refusal = if !is_known && !file.document().version.can_upgrade() {
            self.refusal(version.span(), "does not read TOSCA 2.0")
        } else if !is_known {
            let known = list_alternatives(self.target.version_names.iter().copied().take(3)).unwrap_or_default();
            self.refusal(
                version.span(),
                format!("does not read `{version}`, only versions such as {known}"),
            )
        } else if self.target.has(Limit::YamlExtension) && file.id == self.model.entry().id && !has_extension {
            self.refusal(
                version.span(),
                "only reads a service whose file name ends in `.yaml` or `.yml`",
            )
        } else {
            return true;
        };
        self.report
            .push(refusal.help("export the service as 1.3, and give it that"));
        is_known
    }

    fn check_imports(&mut self, importer: &File) {
        for (import, resolution) in self.model.types.scope.imports(importer.id) {
            let Some(source) = &import.source else { continue };
            let name = source.name();
            let is_remote = name.contains("://")
                || matches!(
                    source,
                    ImportSource::File {
                        repository: Some(_),
                        ..
                    }
                );
            if matches!(resolution, ImportResolution::BesideImporter(..))
                && self.target.has(Limit::ImportsBesideImporter)
            {
                continue;
            }
            let written_path = path::join(path::folder(&importer.path), name);

            let predicate = if is_remote && self.target.has(Limit::LocalImports) {
                "does not download imports".to_owned()
            } else if !is_remote && resolution.files().iter().any(|file| file.path != written_path) {
                format!("only looks for `{name}` from the folder of this file")
            } else {
                continue;
            };
            let help = "give the path of a copy, or export the service as 1.3, which makes one file of it";
            self.report.push(self.refusal(name.span(), predicate).help(help));
        }
    }
}
