//! Turns the files, the folder or the archive that the user has picked into a design, or into files for the open one.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tela_core::{BlobStore, Design, Fingerprint, Package, PickedFiles, Project, Source};

use crate::compose_upload;
use crate::protocol::FileContent;
use crate::raw_files::{Blobs, RawFiles, decoding_errors, extract_blobs};

/// What the user has picked, dropped or pasted. It goes to the worker, and never to a server.
#[derive(Debug, Serialize, Deserialize)]
pub enum Upload {
    Archive {
        name: String,
        content: FileContent,
    },
    /// Files that all lie in one folder keep their paths. Loose files go where the imports look for them.
    Files(RawFiles),
}

/// What the user wants done with an upload.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum UploadPurpose {
    NewProject,
    /// Adds all the files to the open project. A file replaces the one that has its path.
    Add,
    /// Adds only the files that the open service imports and lacks.
    SupplyMissing,
    /// Supplies missing imports if the upload has any, and otherwise makes a new project.
    SupplyOrOpen,
}

/// An upload after decoding.
#[derive(Debug, Serialize, Deserialize)]
pub struct UnpackedUpload {
    pub content: UploadContent,
    /// How many text files the upload had, including those that were not needed.
    pub text_count: usize,
    /// The bytes of the binaries in `content`.
    pub blobs: Blobs,
    /// What was wrong with the upload, but did not stop it from being used.
    pub warnings: Vec<String>,
}

/// What an upload has become.
#[derive(Debug, Serialize, Deserialize)]
pub enum UploadContent {
    NewDesign(Box<Design>),
    /// A design that was made from a Compose file. It has none of the uploaded files.
    FromCompose(Box<Design>),
    /// Files for the open design, by the paths that they get in it.
    Files {
        texts: BTreeMap<String, Source>,
        binaries: BTreeMap<String, Fingerprint>,
    },
}

impl Upload {
    /// Decodes the upload. `services` has the path of the open file, followed by those of its related services.
    pub(crate) fn unpack(
        self,
        purpose: UploadPurpose,
        project: &Project,
        services: &[String],
        store: &dyn BlobStore,
    ) -> Result<UnpackedUpload, String> {
        let (mut package, archive_name) = match self {
            Self::Files(files) => (files.into_package(store)?, None),
            Self::Archive { name, content } => {
                let package =
                    Package::unpack(&content.0, store).map_err(|error| format!("`{name}` was not opened: {error}"))?;
                (package, Some(name))
            }
        };
        let mut warnings = decoding_errors(&package);

        let texts = match purpose {
            UploadPurpose::NewProject => BTreeMap::new(),
            UploadPurpose::Add => texts_to_add(&package, project, services.first().map_or("", String::as_str)),
            UploadPurpose::SupplyMissing | UploadPurpose::SupplyOrOpen => missing_texts(&package, project, services),
        };
        let is_new_project =
            purpose == UploadPurpose::NewProject || (purpose == UploadPurpose::SupplyOrOpen && texts.is_empty());
        let content = if is_new_project && let Some(design) = compose_upload::import(&package, &mut warnings)? {
            UploadContent::FromCompose(Box::new(design))
        } else if is_new_project {
            let Some(design) = new_design(&mut package, archive_name.as_deref(), &mut warnings) else {
                let first_warning = warnings.into_iter().next();
                return Err(first_warning.unwrap_or_else(|| "there is no YAML file among these".to_owned()));
            };
            UploadContent::NewDesign(Box::new(design))
        } else {
            let binaries = if purpose == UploadPurpose::Add {
                non_yaml_binaries(&package)
            } else {
                BTreeMap::new()
            };
            UploadContent::Files { texts, binaries }
        };

        let binaries = match &content {
            UploadContent::NewDesign(design) | UploadContent::FromCompose(design) => &design.contents.binaries,
            UploadContent::Files { binaries, .. } => binaries,
        };
        Ok(UnpackedUpload {
            text_count: package.texts().len(),
            blobs: extract_blobs(&package, binaries),
            content,
            warnings,
        })
    }
}

/// The texts of a package that are new to a project or differ from it. New ones go where `entry` imports them from.
fn texts_to_add(package: &Package, project: &Project, entry: &str) -> BTreeMap<String, Source> {
    let mut replacements = BTreeMap::new();
    let mut additions = Vec::new();
    for (path, source) in package.texts().clone() {
        match project.source(&path) {
            Some(existing) if *existing == source => {}
            Some(_) => {
                replacements.insert(path, source);
            }
            None => additions.push((path, source)),
        }
    }
    replacements.extend(additions.into_iter().collect::<PickedFiles>().place_all(project, entry));
    replacements
}

/// The texts of a package that some services import and the project lacks.
fn missing_texts(package: &Package, project: &Project, services: &[String]) -> BTreeMap<String, Source> {
    let incomplete = services
        .iter()
        .filter(|service| !project.missing_imports(service).is_empty());
    incomplete
        .flat_map(|service| package.to_picked_files().place_needed(project, service))
        .collect()
}

/// A YAML file that is not text is kept only as a part of a whole folder or archive, so loose files leave it out.
fn non_yaml_binaries(package: &Package) -> BTreeMap<String, Fingerprint> {
    let mut binaries = package.binary_fingerprints();
    binaries.retain(|path, _| !Package::is_yaml(path));
    binaries
}

/// Returns `None` if the package has no file to open.
fn new_design(package: &mut Package, archive_name: Option<&str>, warnings: &mut Vec<String>) -> Option<Design> {
    let name = archive_name.map(archive_stem).or_else(|| package.strip_folder());
    let mut design = match name {
        Some(name) => {
            let is_csar = archive_name.is_some() || package.has_meta();
            let entry = if is_csar {
                csar_entry(package, &name, warnings)?
            } else {
                package.likely_entry()?
            };
            package.to_design(&name, &entry)
        }
        None => {
            let mut design = package.to_picked_files().into_design()?;
            design.contents.binaries = non_yaml_binaries(package);
            design
        }
    };
    warnings.extend(design.read_layouts());
    Some(design)
}

/// The entry file by the rules for a CSAR, or else the likeliest one.
fn csar_entry(package: &Package, name: &str, warnings: &mut Vec<String>) -> Option<String> {
    match package.entry() {
        Ok(entry) if package.texts().contains_key(&entry) => Some(entry),
        Ok(_) => package.likely_entry(),
        Err(error) => {
            let entry = package.likely_entry()?;
            warnings.push(format!("`{name}` is no valid CSAR: {error}. It opens on `{entry}`"));
            Some(entry)
        }
    }
}

/// `shop` for both `shop.zip` and `shop.tar.gz`.
fn archive_stem(name: &str) -> String {
    let stem = name.rsplit_once('.').map_or("", |(stem, _)| stem);
    stem.trim_end_matches(".tar").to_owned()
}

#[cfg(test)]
mod tests {
    use tela_core::MemoryStore;

    use super::*;

    const SERVICE: &[u8] = b"tosca_definitions_version: tosca_2_0\nimports: [lib/types.yaml]";

    fn raw_files(files: &[(&str, &[u8])]) -> RawFiles {
        files
            .iter()
            .map(|(path, bytes)| (path.to_string(), bytes.to_vec()))
            .collect()
    }

    /// Returns the design, its blobs and the warnings.
    fn open(upload: Upload) -> (Design, Blobs, Vec<String>) {
        let unpacked = upload
            .unpack(UploadPurpose::SupplyOrOpen, &Project::new(), &[], &MemoryStore)
            .unwrap();
        let UploadContent::NewDesign(design) = unpacked.content else {
            panic!("{unpacked:?}");
        };
        (*design, unpacked.blobs, unpacked.warnings)
    }

    #[test]
    fn a_folder_keeps_its_files_where_they_lie() {
        let files = [
            ("shop/main.yaml", SERVICE),
            ("shop/types.yaml", b"{}"),
            ("shop/logo.png", b"\0\xff"),
        ];
        let (design, blobs, _) = open(Upload::Files(raw_files(&files)));
        assert_eq!(design.name, "shop");
        assert!(design.contents.has_all_files);
        assert_eq!(
            design.contents.texts.keys().collect::<Vec<_>>(),
            ["main.yaml", "types.yaml"]
        );
        assert_eq!(
            blobs[&design.contents.binaries["logo.png"]].0.to_vec().unwrap(),
            b"\0\xff"
        );
    }

    #[test]
    fn loose_files_go_where_imports_look() {
        let (design, ..) = open(Upload::Files(raw_files(&[
            ("main.yaml", SERVICE),
            ("types.yaml", b"{}"),
        ])));
        assert_eq!(
            design.contents.texts.keys().collect::<Vec<_>>(),
            ["lib/types.yaml", "main.yaml"]
        );
        assert!(!design.contents.has_all_files);
    }

    #[test]
    fn an_archive_that_names_no_service_opens_and_says_so() {
        let bytes = raw_files(&[("a.yaml", SERVICE), ("b.yaml", SERVICE)])
            .into_package(&MemoryStore)
            .unwrap()
            .into_zip(&MemoryStore)
            .unwrap();
        let (design, _, warnings) = open(Upload::Archive {
            name: "two.csar".into(),
            content: FileContent(bytes),
        });
        assert_eq!((design.name.as_str(), design.entry.as_str()), ("two", "a.yaml"));
        assert!(
            warnings[0].starts_with("`two` is no valid CSAR: it has no `TOSCA.meta` to say whether"),
            "{warnings:?}"
        );
    }
}
