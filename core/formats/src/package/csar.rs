//! Which file of a package is its service, and what makes a package a CSAR (1.3 chapter 6, 2.0 chapter 17).

use tela_text::{FileId, Source, path};
use tela_tosca::ast::Document;
use tela_tosca::diagnostic::listed;
use tela_tosca::grammar::VERSION;
use tela_tosca::project::{ENTRY, META_PATHS, Meta, OTHERS, Pair, Settings, listing};

use super::{Package, PackageError};
use crate::design::Design;

fn no_entry<T>(reason: String) -> Result<T, PackageError> {
    Err(PackageError::NoEntry(reason))
}

impl Package {
    fn meta(&self) -> Option<(&'static str, Meta<'_>)> {
        META_PATHS
            .into_iter()
            .find_map(|path| Some((path, Meta::read(self.texts.get(path)?.text()))))
    }

    fn has(&self, path: &str) -> bool {
        self.texts.contains_key(path) || self.binaries.contains_key(path)
    }

    fn root_yaml(&self) -> impl Iterator<Item = &String> {
        self.texts
            .keys()
            .chain(self.binaries.keys())
            .filter(|path| Self::is_yaml(path) && !path.contains('/'))
    }

    /// Whether it has a `TOSCA.meta`, in either place.
    pub fn has_meta(&self) -> bool {
        self.meta().is_some()
    }

    /// The entry file by the rules for a CSAR: the one that `TOSCA.meta` names, or else the only one at the root.
    pub fn entry(&self) -> Result<String, PackageError> {
        if META_PATHS.iter().all(|path| self.has(path)) {
            return no_entry("it has a `TOSCA.meta` both at its root and in `TOSCA-Metadata`".to_owned());
        }
        if let Some((path, meta)) = self.meta()
            && let Some(entry) = meta.get(ENTRY)
        {
            let others = meta
                .get(OTHERS)
                .into_iter()
                .flat_map(|pair| pair.paths().into_iter().map(move |file| (pair, file)));
            return match [(entry, entry.path())]
                .into_iter()
                .chain(others)
                .find(|(_, file)| !self.has(file))
            {
                Some((pair, file)) => no_entry(format!(
                    "`{}` on line {} of `{path}` names `{file}`, which is missing",
                    pair.key, pair.line
                )),
                None => Ok(entry.path()),
            };
        }
        let lack = self.meta().map_or("it has no `TOSCA.meta`".to_owned(), |(path, _)| {
            format!("`{path}` has no `{ENTRY}`")
        });
        let is_tosca = |path: &&String| {
            let text = self.texts.get(*path).map(Source::text);
            text.is_none_or(|text| text.contains(VERSION)) && !Settings::is_file(path, text.unwrap_or_default())
        };
        match self.root_yaml().filter(is_tosca).collect::<Vec<&String>>().as_slice() {
            [only] => Ok((*only).clone()),
            [] => no_entry(format!("{lack}, and there is no TOSCA file at the root")),
            several => {
                let names = listed(several.iter().map(|path| path.as_str())).unwrap_or("one of many".to_owned());
                no_entry(format!("{lack} to say whether the service is {names}"))
            }
        }
    }

    /// The entry file by those rules, or else the file that is most likely the service. None if there is no YAML text.
    pub fn likely_entry(&self) -> Option<String> {
        let named = self.meta().and_then(|(_, meta)| Some(meta.get(ENTRY)?.path()));
        named
            .filter(|path| self.texts.contains_key(path))
            .or_else(|| self.intake().entry())
    }

    /// The files that `Other-Definitions` lists.
    pub fn other_definitions(&self) -> Vec<String> {
        self.meta().map(|(_, meta)| meta.others()).unwrap_or_default()
    }

    /// A CSAR whose service is `entry`. It has every file to the byte, and a new `TOSCA.meta` only if it needs one.
    pub fn csar(self, entry: &str) -> Vec<u8> {
        self.with_entry(entry).zip()
    }

    /// The files of that CSAR.
    pub fn with_entry(mut self, entry: &str) -> Self {
        let entry = path::join(&self.enclose(), entry);
        let read = |source: &Source| Document::read(FileId(0), source.text());
        let Some(document) = self.texts.get(&entry).map(read).filter(|_| !self.has_meta()) else {
            return self;
        };
        let implements = |(path, source): &(&String, &Source)| {
            **path != entry
                && Self::is_yaml(path)
                && source.text().contains("substitution_mappings")
                && read(source).substitution_mappings().is_some()
        };
        let others = listing(self.texts.iter().filter(implements).map(|(path, _)| path.as_str()));
        let metadata = document.root.as_ref().and_then(|root| root.get("metadata"));
        let names_itself = ["template_name", "template_version"]
            .iter()
            .all(|key| metadata.is_some_and(|metadata| metadata.get(key).is_some()));
        let language = document.version.language();
        if !(self.root_yaml().eq([&entry]) && others.is_empty() && (!language.has_template_metadata || names_itself)) {
            let (place, versions) = match !document.version.can_upgrade() {
                true => (META_PATHS[1], "CSAR-Version: 2.0".to_owned()),
                false => {
                    let own = if document.version.number() == "1.3" || !others.is_empty() {
                        "1.1"
                    } else {
                        "1.0"
                    };
                    (
                        META_PATHS[0],
                        format!("TOSCA-Meta-File-Version: {own}\nCSAR-Version: 1.1"),
                    )
                }
            };
            let others = if others.is_empty() {
                others
            } else {
                format!("{OTHERS}: {others}\n")
            };
            self.insert(
                place,
                format!("{versions}\nCreated-By: Tela\n{ENTRY}: {entry}\n{others}").into_bytes(),
            );
        }
        self
    }
}

impl Design {
    /// The path of the project's service: the one that its `TOSCA.meta` names, even if that is missing, or else the one that was chosen.
    pub fn main(&self) -> String {
        let named = META_PATHS
            .iter()
            .find_map(|path| Some(Meta::read(self.contents.texts.get(*path)?.text()).get(ENTRY)?.path()));
        named
            .or(self
                .contents
                .main
                .clone()
                .filter(|path| self.contents.texts.contains_key(path)))
            .unwrap_or_else(|| self.entry.clone())
    }

    /// Makes a file the project's service, also in its `TOSCA.meta`.
    pub fn set_main(&mut self, path: &str) {
        self.contents.main = Some(path.to_owned());
        self.revise_meta(|pair| pair.key.eq_ignore_ascii_case(ENTRY).then(|| path.to_owned()));
    }

    /// Gives some keys of `TOSCA.meta` new values, and leaves the rest of its text.
    fn revise_meta(&mut self, new: impl Fn(&Pair) -> Option<String>) {
        for place in META_PATHS {
            let Some(source) = self.contents.texts.get_mut(place) else {
                continue;
            };
            let mut text = source.text().to_owned();
            for pair in Meta::read(source.text()).0.iter().rev() {
                new(pair)
                    .into_iter()
                    .for_each(|value| text.replace_range(pair.range.clone(), &value));
            }
            if text != source.text() {
                *source = source.edited(&text);
            }
        }
    }
}
