//! What comes of the files, the folder or the archive that the user hands over.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use tela_core::{Design, Fingerprint, Intake, Package, Project, Source};

/// The bytes of files that are no text.
pub type Blobs = BTreeMap<Fingerprint, ByteBuf>;

/// Paths with bytes. The page leaves decoding to the worker, and so does not carry the tables for it too.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct RawFiles(Vec<(String, ByteBuf)>);

impl FromIterator<(String, Vec<u8>)> for RawFiles {
    fn from_iter<I: IntoIterator<Item = (String, Vec<u8>)>>(files: I) -> Self {
        Self(files.into_iter().map(|(path, bytes)| (path, bytes.into())).collect())
    }
}

fn faults(package: &Package) -> impl Iterator<Item = String> {
    package
        .faults()
        .map(|(path, error)| format!("`{path}` was not opened: {error}"))
}

impl RawFiles {
    /// Those that are text. A YAML file that is none is an error.
    pub(crate) fn texts(self) -> Result<BTreeMap<String, Source>, String> {
        let package = self.decode();
        faults(&package).next().map_or_else(|| Ok(package.texts().clone()), Err)
    }

    pub(crate) fn decode(self) -> Package {
        let mut package = Package::default();
        self.0
            .into_iter()
            .for_each(|(path, bytes)| package.insert(&path, bytes.into_vec()));
        package
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Delivery {
    Archive {
        name: String,
        #[serde(with = "serde_bytes")]
        bytes: Vec<u8>,
    },
    /// If they all lie in one folder, they are that folder. Otherwise their places are not known.
    Files(RawFiles),
}

/// What some files are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Purpose {
    NewProject,
    /// One whose path the project has already takes the place of that file.
    Add,
    /// Only those that the open file is missing are added.
    Supply,
    /// They supply the open file if they can, and otherwise make a new project.
    Either,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Taken {
    pub content: Content,
    /// How many texts there were.
    pub offered: usize,
    pub blobs: Blobs,
    /// What was wrong, but did not stand in the way.
    pub notes: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Content {
    Design(Box<Design>),
    /// Files for the design that is open, by their paths in it.
    Files {
        texts: BTreeMap<String, Source>,
        binaries: BTreeMap<String, Fingerprint>,
    },
}

impl Delivery {
    /// `services` are the open file, and then those that belong to it.
    pub(crate) fn take(self, purpose: Purpose, project: &Project, services: &[String]) -> Result<Taken, String> {
        let (mut package, archive) = match self {
            Self::Archive { name, bytes } => (
                Package::unpack(&bytes).map_err(|error| format!("`{name}` was not opened: {error}"))?,
                Some(name),
            ),
            Self::Files(files) => (files.decode(), None),
        };
        let mut notes = Vec::from_iter(faults(&package));
        let texts = match purpose {
            Purpose::NewProject => BTreeMap::new(),
            Purpose::Add => {
                let all = package
                    .texts()
                    .clone()
                    .into_iter()
                    .filter(|(path, source)| project.source(path) != Some(source));
                let (mut newer, others): (BTreeMap<_, _>, BTreeMap<_, _>) =
                    all.partition(|(path, _)| project.source(path).is_some());
                newer.extend(Intake::from_iter(others).add_to(project, services.first().map_or("", String::as_str)));
                newer
            }
            Purpose::Supply | Purpose::Either => {
                let lacking = services.iter().filter(|service| !project.missing(service).is_empty());
                lacking
                    .flat_map(|service| package.intake().supply(project, service))
                    .collect()
            }
        };
        let content = match purpose {
            Purpose::Add => Content::Files {
                texts,
                binaries: sound_binaries(&package),
            },
            _ if purpose == Purpose::Supply || !texts.is_empty() => Content::Files {
                texts,
                binaries: BTreeMap::new(),
            },
            _ => match design(&mut package, archive, &mut notes) {
                Some(design) => Content::Design(Box::new(design)),
                None => {
                    return Err(notes
                        .into_iter()
                        .next()
                        .unwrap_or("there is no YAML file among these".to_owned()));
                }
            },
        };
        let binaries = match &content {
            Content::Design(design) => &design.binaries,
            Content::Files { binaries, .. } => binaries,
        };
        Ok(Taken {
            offered: package.texts().len(),
            blobs: blobs(package, binaries),
            content,
            notes,
        })
    }
}

/// The bytes of those files of a package that are kept as binaries.
pub(crate) fn blobs(package: Package, binaries: &BTreeMap<String, Fingerprint>) -> Blobs {
    let files = package.into_files().into_iter();
    files
        .filter_map(|(path, bytes)| Some((binaries.get(&path)?.clone(), bytes.into())))
        .collect()
}

/// A YAML file that is no text is kept only as a part of its folder or archive.
fn sound_binaries(package: &Package) -> BTreeMap<String, Fingerprint> {
    let sound = package.binaries().filter(|(path, _)| !Package::is_yaml(path));
    sound
        .map(|(path, bytes)| (path.clone(), Fingerprint::of(bytes)))
        .collect()
}

fn design(package: &mut Package, archive: Option<String>, notes: &mut Vec<String>) -> Option<Design> {
    let stem = |name: &String| {
        name.rsplit_once('.')
            .map_or("", |(stem, _)| stem)
            .trim_end_matches(".tar")
            .to_owned()
    };
    let Some(name) = archive.as_ref().map(stem).or_else(|| package.strip_folder()) else {
        let mut design = package.intake().into_design()?;
        design.binaries = sound_binaries(package);
        notes.extend(design.read_layouts());
        return Some(design);
    };
    let ruled = (archive.is_some() || package.has_meta()).then(|| package.entry());
    let named = ruled
        .clone()
        .and_then(Result::ok)
        .filter(|entry| package.texts().contains_key(entry));
    let entry = named.or_else(|| package.likely_entry())?;
    if let Some(Err(error)) = ruled {
        notes.push(format!("`{name}` is no valid CSAR: {error}. It opens on `{entry}`"));
    }
    let mut design = package.design(&name, &entry);
    notes.extend(design.read_layouts());
    Some(design)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SERVICE: &[u8] = b"tosca_definitions_version: tosca_2_0\nimports: [lib/types.yaml]";

    fn package(files: &[(&str, &[u8])]) -> RawFiles {
        files
            .iter()
            .map(|(path, bytes)| (path.to_string(), bytes.to_vec()))
            .collect()
    }

    fn open(delivery: Delivery) -> (Design, Blobs, Vec<String>) {
        match delivery.take(Purpose::Either, &Project::new(), &[]).unwrap() {
            Taken {
                content: Content::Design(design),
                blobs,
                notes,
                ..
            } => (*design, blobs, notes),
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn a_folder_keeps_its_files_where_they_lie_and_loose_files_go_where_imports_look() {
        let files = [
            ("shop/main.yaml", SERVICE),
            ("shop/types.yaml", b"{}"),
            ("shop/logo.png", b"\0\xff"),
        ];
        let (folder, blobs, _) = open(Delivery::Files(package(&files)));
        assert_eq!((folder.name.as_str(), folder.is_whole), ("shop", true));
        assert_eq!(Vec::from_iter(folder.files.keys()), ["main.yaml", "types.yaml"]);
        assert_eq!(blobs[&folder.binaries["logo.png"]].as_slice(), b"\0\xff");

        let (loose, ..) = open(Delivery::Files(package(&[
            ("main.yaml", SERVICE),
            ("types.yaml", b"{}"),
        ])));
        assert_eq!(
            (Vec::from_iter(loose.files.keys().map(String::as_str)), loose.is_whole),
            (vec!["lib/types.yaml", "main.yaml"], false)
        );
    }

    #[test]
    fn an_archive_that_names_no_service_opens_and_says_so() {
        let bytes = package(&[("a.yaml", SERVICE), ("b.yaml", SERVICE)]).decode().zip();
        let (design, _, notes) = open(Delivery::Archive {
            name: "two.csar".into(),
            bytes,
        });
        assert_eq!((design.name.as_str(), design.entry.as_str()), ("two", "a.yaml"));
        assert!(
            notes[0].starts_with("`two` is no valid CSAR: it has no `TOSCA.meta` to say whether"),
            "{notes:?}"
        );
    }
}
