//! Files, folders and archives that come in.

use std::collections::BTreeMap;

use leptos::prelude::*;
use leptos::task::spawn_local;
use tela_core::{Design, Fingerprint, Missing, Package, Source};
use tela_worker::{Answer, Content, Delivery, Purpose, Question, RawFiles, Taken};

use super::editing::sentence;
use super::reading::Reading;
use super::{LeftTab, State};
use crate::platform::files::{Offered, file_name};
use crate::platform::network;

/// The folder of the files that were fetched, below which their paths are their addresses.
const FETCHED: &str = "fetched/";

/// The files that a picker or a drop is going to give, unless it is cancelled.
pub trait Offer: Future<Output = Option<Vec<Offered>>> + 'static {}
impl<F: Future<Output = Option<Vec<Offered>>> + 'static> Offer for F {}

/// Where something that is missing can be fetched from. What a fetched file imports lies beside it.
pub fn address(missing: &Missing) -> Option<String> {
    let rest = match missing {
        Missing::Url(url) => url.strip_prefix("https://").or(url.strip_prefix("http://")),
        Missing::File(path) => path.strip_prefix(FETCHED),
        _ => None,
    };
    rest.map(|rest| format!("https://{rest}"))
}

impl State {
    /// Runs a job on some files once the user has chosen them, and says why if it fails.
    pub(super) fn with_offer(
        self,
        offer: impl Offer,
        job: impl AsyncFnOnce(Vec<Offered>) -> Result<(), String> + 'static,
    ) {
        spawn_local(async move {
            let Some(offered) = offer.await else { return };
            self.try_job(async move { job(offered).await });
        });
    }

    pub fn open_pasted(self, text: &str) {
        if !Package::is_tosca(text) {
            return self.paste(text.to_owned(), None);
        }
        let files = RawFiles::from_iter([("pasted.yaml".to_owned(), text.into())]);
        self.try_job(async move { self.take(Delivery::Files(files), Purpose::NewProject).await.map(drop) });
    }

    pub fn import(self, offer: impl Offer, purpose: Purpose) {
        self.with_offer(offer, async move |offered| {
            self.take_offered(offered, purpose).await.map(drop)
        });
    }

    /// Whether a new project came of it.
    pub(super) async fn take_offered(self, mut offered: Vec<Offered>, purpose: Purpose) -> Result<bool, String> {
        let as_files = |Reading { read, left_out }| Reading {
            read: Delivery::Files(RawFiles::from_iter(read)),
            left_out,
        };
        let is_loose = |offer: &Offered| !offer.is_folder() && !offer.path.contains('/') && !offer.is_archive();
        // An archive that is added is an artifact.
        if purpose == Purpose::Add || (purpose == Purpose::Either && offered.iter().all(is_loose)) {
            let Reading { read, left_out } = self.read_files(offered).await?;
            let taken = self.add_or_replace(read, purpose).await;
            self.tell_left_out(left_out);
            return taken;
        }
        let Reading { read, left_out } = match purpose {
            // Only what the service imports is taken, so that may come from anywhere in the folder.
            Purpose::Supply if offered.iter().any(|offer| offer.path.contains('/')) => {
                offered.retain(|offer| Package::is_yaml(&offer.path));
                as_files(self.read_each(offered).await?)
            }
            _ => self.read_delivery(offered).await?,
        };
        // What was left out may be the reason why there is nothing to open.
        let taken = self.take(read, purpose).await;
        self.tell_left_out(left_out);
        taken
    }

    pub fn add_to_folder(self, offer: impl Offer, folder: String) {
        self.with_offer(offer, async move |offered| {
            let Reading { read, left_out } = self.read_files(offered).await?;
            let files = read
                .into_iter()
                .map(|(path, bytes)| (format!("{folder}/{path}"), bytes));
            self.take(Delivery::Files(files.collect()), Purpose::Add).await?;
            self.tell_left_out(left_out);
            Ok(())
        });
    }

    pub fn load_trial(self, offer: impl Offer) {
        self.with_offer(offer, async move |offered| {
            let files = self.read_files(offered).await?.read.into_iter().collect();
            let (_, values) = self.decode(files).await?.pop_first().ok_or("that is no text")?;
            let outermost = untrack(|| self.outermost());
            self.commit(None, |design| _ = design.trials.insert(outermost, values));
            self.select(Vec::new());
            Ok(())
        });
    }

    /// The files that are text. A YAML file that is none is an error.
    pub(super) async fn decode(self, files: RawFiles) -> Result<BTreeMap<String, Source>, String> {
        match self.ask(Question::Decode(files)).await {
            Answer::Texts(texts) => texts,
            _ => Err("that was not opened".to_owned()),
        }
    }

    pub(super) async fn unpack(self, delivery: Delivery, purpose: Purpose) -> Result<Taken, String> {
        let Answer::Taken(taken) = self.ask(Question::Take(delivery, purpose)).await else {
            return Err("that was not opened".to_owned());
        };
        let mut taken = *taken?;
        self.library.hold_blobs(std::mem::take(&mut taken.blobs));
        Ok(taken)
    }

    /// Whether a new project came of it.
    pub(super) async fn take(self, delivery: Delivery, purpose: Purpose) -> Result<bool, String> {
        self.end_preview();
        let Taken {
            content,
            notes,
            offered,
            ..
        } = self.unpack(delivery, purpose).await?;
        let is_new = matches!(content, Content::Design(_));
        match content {
            Content::Design(design) => {
                self.create_project(*design);
                self.tell_unsent();
                self.offer_services().await;
            }
            Content::Files { texts, mut binaries } => {
                self.design.with_untracked(|design| {
                    binaries.retain(|path, fingerprint| design.binaries.get(path) != Some(fingerprint))
                });
                match (texts.len() + binaries.len(), purpose) {
                    (0, _) if !notes.is_empty() => {}
                    (0, Purpose::Add) => self.notices.tell("The project has these files already."),
                    (0, _) => self.notices.error("None of these files is one that is missing."),
                    (_, Purpose::Add) => {
                        self.add(texts, binaries, 0);
                        self.screen.left.set(Some(LeftTab::Files));
                    }
                    _ => self.add(texts, binaries, offered),
                }
            }
        }
        notes.iter().for_each(|note| self.notices.error(sentence(note)));
        Ok(is_new)
    }

    fn add(self, texts: BTreeMap<String, Source>, binaries: BTreeMap<String, Fingerprint>, offered: usize) {
        let present = self.design.get_untracked();
        let (replaced, added): (Vec<&String>, Vec<&String>) = (texts.keys().chain(binaries.keys()))
            .partition(|&path| present.files.contains_key(path) || present.binaries.contains_key(path));
        let mut notice = match added.as_slice() {
            [] => String::new(),
            [only] => format!("Added `{only}`."),
            all if all.len() < offered => format!("Added the {} files that are needed, of {offered}.", all.len()),
            all => format!("Added {} files.", all.len()),
        };
        if !replaced.is_empty() {
            self.keep_version();
            let names = Vec::from_iter(replaced.iter().take(3).map(|path| format!("`{path}`"))).join(", ");
            let more = if replaced.len() > 3 {
                format!(" and {} more", replaced.len() - 3)
            } else {
                String::new()
            };
            notice = format!("Replaced {names}{more}, which Undo brings back. {notice}")
                .trim_end()
                .to_owned();
        }
        self.commit(None, |design| {
            design
                .files
                .retain(|path, _| !binaries.contains_key(path) || *path == design.entry);
            design.binaries.extend(binaries);
            self.extend(design, texts);
        });
        self.notices.tell(notice);
    }

    /// Cards grow once their types are known, so a layout that the user has not touched is made again.
    pub(super) fn extend(self, design: &mut Design, texts: BTreeMap<String, Source>) {
        design.binaries.retain(|path, _| !texts.contains_key(path));
        design.files.extend(texts);
        if design.positions() == Some(&self.findings.automatic.read_value()) {
            design.positions_mut().clear();
        }
    }

    /// The design stays open to edits while the server takes its time.
    pub fn fetch(self, address: String) {
        let project = self.library.open.get_untracked();
        self.notices.tell(format!("Fetching `{address}`…"));
        spawn_local(async move {
            let source = network::fetch(&address).await;
            self.try_job(async move {
                let bytes = source.map_err(|cause| format!("`{address}` was not fetched: {cause}"))?;
                let bare = address
                    .trim_start_matches("https://")
                    .split(['?', '#'])
                    .next()
                    .unwrap_or_default();
                let parts: Vec<&str> = bare
                    .split('/')
                    .filter(|part| !matches!(*part, "" | "." | ".."))
                    .collect();
                let texts = self
                    .decode(RawFiles::from_iter([(format!("{FETCHED}{}", parts.join("/")), bytes)]))
                    .await?;
                if self.library.open.get_untracked() == project {
                    self.add(texts, BTreeMap::new(), 0);
                }
                Ok(())
            });
        });
    }

    /// Files that come without their folder are other versions of some of the project's, and import the rest from it.
    pub fn compare_with_files(self, offer: impl Offer) {
        self.with_offer(offer, async move |offered| {
            let name = offered
                .first()
                .and_then(|offer| offer.path.split('/').next())
                .unwrap_or_default()
                .to_owned();
            let Reading { read, left_out } = self.read_delivery(offered).await?;
            self.tell_left_out(left_out);
            let Content::Design(other) = self.unpack(read, Purpose::NewProject).await?.content else {
                return Ok(());
            };
            let old = if other.is_whole {
                *other
            } else {
                overlaid(self.design.get_untracked(), *other)
            };
            self.compare_with(name, old);
            Ok(())
        });
    }
}

/// Each file takes the place of the one with its name. The other's service stands for the open file if it has no twin.
fn overlaid(mut design: Design, other: Design) -> Design {
    for (path, source) in other.files {
        let twin = [&design.entry]
            .into_iter()
            .chain(design.files.keys())
            .find(|other| file_name(other) == file_name(&path));
        let place = twin.or((path == other.entry).then_some(&design.entry)).cloned();
        design.files.insert(place.unwrap_or(path), source);
    }
    design
}
