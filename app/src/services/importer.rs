//! Puts files that have been read into the page, as a new project or into the open one.

use std::collections::BTreeMap;

use leptos::prelude::*;
use leptos::task::spawn_local;
use tela_core::{Fingerprint, MissingImport, Source};
use tela_worker::{Upload, UploadContent, UploadPurpose};

use super::auto_layout::AutoLayout;
use super::jobs::{JobResult, Jobs};
use super::projects::Projects;
use super::service;
use super::service_list::ServiceList;
use super::unsent_files::UnsentFiles;
use super::upload_reader::UploadReader;
use crate::platform::network;
use crate::stores::document::DocumentStore;
use crate::stores::library::LibraryStore;
use crate::stores::notices::NoticeStore;
use crate::stores::panes::{LeftTab, PaneStore};
use crate::wording::{list_names, sentence};

/// The folder for fetched files. Below it, a file's path is its address, as in `fetched/example.org/types.yaml`.
const FETCHED_FOLDER: &str = "fetched/";

/// Where an upload has gone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Imported {
    /// Its files are those of a new project.
    AsNewProject,
    /// Into the open project, into a project that was converted from it, or nowhere.
    Otherwise,
}

service! {
    pub struct Importer {
        document: DocumentStore,
        library: LibraryStore,
        panes: PaneStore,
        notices: NoticeStore,
        jobs: Jobs,
        auto_layout: AutoLayout,
        service_list: ServiceList,
        projects: Projects,
        unsent_files: UnsentFiles,
        reader: UploadReader,
    }
}

impl Importer {
    pub(super) async fn import(&self, upload: Upload, purpose: UploadPurpose) -> JobResult<Imported> {
        self.document.end_preview();
        let unpacked = self.reader.unpack(upload, purpose).await?;

        let imported = match unpacked.content {
            UploadContent::NewDesign(design) => {
                self.projects.create(*design);
                self.unsent_files.report();
                self.service_list.show_if_collection().await;
                Imported::AsNewProject
            }
            UploadContent::FromCompose(design) => {
                self.projects.create(*design);
                self.notices
                    .info("Imported from Docker Compose. Export gives a Compose file again.");
                Imported::Otherwise
            }
            UploadContent::Files { texts, mut binaries } => {
                binaries.retain(|path, fingerprint| {
                    self.document.design().contents.binaries.get(path) != Some(fingerprint)
                });
                let is_empty = texts.is_empty() && binaries.is_empty();
                match purpose {
                    // The warnings say why there is nothing to add.
                    _ if is_empty && !unpacked.warnings.is_empty() => {}
                    UploadPurpose::Add if is_empty => self.notices.info("The project has these files already."),
                    _ if is_empty => self.notices.error("None of these files is one that is missing."),
                    UploadPurpose::Add => {
                        self.add_files(texts, binaries, None);
                        self.panes.left.set(Some(LeftTab::Files));
                    }
                    _ => self.add_files(texts, binaries, Some(unpacked.text_count)),
                }
                Imported::Otherwise
            }
        };
        for warning in &unpacked.warnings {
            self.notices.error(sentence(warning));
        }
        Ok(imported)
    }

    /// Adds files as one undo step. If they were chosen from more, `chosen_from` says from how many.
    fn add_files(
        &self,
        texts: BTreeMap<String, Source>,
        binaries: BTreeMap<String, Fingerprint>,
        chosen_from: Option<usize>,
    ) {
        let paths = texts.keys().chain(binaries.keys());
        let (replaced, added): (Vec<&String>, Vec<&String>) =
            paths.partition(|path| self.document.design().contents.has(path));
        let notice = summarise(&replaced, &added, chosen_from);
        let replaces_files = !replaced.is_empty();

        let add = |design: &mut tela_core::Design| {
            // A file may turn from text into a binary or back. The open file must stay text.
            design
                .contents
                .texts
                .retain(|path, _| !binaries.contains_key(path) || *path == design.entry);
            design.contents.binaries.extend(binaries);
            design.contents.binaries.retain(|path, _| !texts.contains_key(path));
            design.contents.texts.extend(texts);
            self.auto_layout.discard_if_untouched(design);
        };
        if replaces_files {
            self.document.update_keeping_version(add);
        } else {
            self.document.update(add);
        }
        self.notices.info(notice);
    }

    /// Downloads a missing import into the project. The design stays open to edits while the server takes its time.
    pub fn fetch(&'static self, url: String) {
        let project = self.library.open_id();
        self.notices.info(format!("Fetching `{url}`…"));
        spawn_local(async move {
            let response = network::fetch(&url).await;
            self.jobs.try_push(async move {
                let bytes = response.map_err(|cause| format!("`{url}` was not fetched: {cause}"))?;
                let texts = self.reader.decode(vec![(fetched_path(&url), bytes.into())]).await?;
                if self.library.is_open(&project) {
                    self.add_files(texts, BTreeMap::new(), None);
                }
                Ok(())
            });
        });
    }
}

/// The address from which a missing import can be fetched. What a fetched file imports by path lies beside it there.
pub fn fetch_url(missing: &MissingImport) -> Option<String> {
    let without_scheme = match missing {
        MissingImport::Url(url) => url.strip_prefix("https://").or(url.strip_prefix("http://"))?,
        MissingImport::File(path) => path.strip_prefix(FETCHED_FOLDER)?,
        _ => return None,
    };
    Some(format!("https://{without_scheme}"))
}

fn fetched_path(url: &str) -> String {
    let host_and_path = url
        .trim_start_matches("https://")
        .split(['?', '#'])
        .next()
        .unwrap_or_default();
    let names: Vec<&str> = host_and_path
        .split('/')
        .filter(|name| !matches!(*name, "" | "." | ".."))
        .collect();
    format!("{FETCHED_FOLDER}{}", names.join("/"))
}

fn summarise(replaced: &[&String], added: &[&String], chosen_from: Option<usize>) -> String {
    let mut sentences = Vec::new();
    if !replaced.is_empty() {
        sentences.push(format!("Replaced {}, which Undo brings back.", list_names(replaced)));
    }
    match (added, chosen_from) {
        ([], _) => {}
        ([only], _) => sentences.push(format!("Added `{only}`.")),
        (_, Some(total)) if added.len() < total => {
            sentences.push(format!("Added the {} files that are needed, of {total}.", added.len()));
        }
        _ => sentences.push(format!("Added {} files.", added.len())),
    }
    sentences.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fetched_file_stays_in_its_folder_and_leads_back_to_its_server() {
        assert_eq!(
            fetched_path("https://example.org/../a//b.yaml?raw=1"),
            "fetched/example.org/a/b.yaml"
        );
        let sibling = MissingImport::File("fetched/example.org/a/c.yaml".to_owned());
        assert_eq!(fetch_url(&sibling).as_deref(), Some("https://example.org/a/c.yaml"));
        assert_eq!(fetch_url(&MissingImport::File("c.yaml".to_owned())), None);
    }
}
