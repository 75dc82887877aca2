//! The user's own profiles. They are a project like any other, from which the others copy what they import, so that
//! each stays whole in a link or an archive.

use std::collections::{BTreeMap, BTreeSet};

use leptos::prelude::*;
use tela_core::{Design, Edit, Missing, Package, Source};
use tela_worker::{Answer, Delivery, Purpose, Question};

use super::State;
use super::opening::Offer;
use crate::platform::storage::ProjectId;

/// The folder of a project that the copies go into.
const FOLDER: &str = "profiles/";

#[derive(Clone, Default)]
pub struct Profiles {
    /// The paths that each profile takes, by its name.
    pub names: BTreeMap<String, BTreeSet<String>>,
    pub files: BTreeMap<String, Source>,
}

impl Profiles {
    fn files_of<'a>(&'a self, name: &str) -> impl Iterator<Item = (&'a String, &'a Source)> + use<'a> {
        self.names.get(name).into_iter().flatten().filter_map(|path| self.files.get_key_value(path))
    }

    fn copy(&self, name: &str) -> BTreeMap<String, Source> {
        self.files_of(name).map(|(path, source)| (format!("{FOLDER}{path}"), source.clone())).collect()
    }

    /// Whether a design has a copy of a profile that is not as the profile is now.
    pub fn has_newer(&self, name: &str, design: &Design) -> bool {
        self.copy(name).iter().any(|(path, source)| design.files.get(path).is_some_and(|own| own != source))
    }
}

impl State {
    pub async fn profiles_of(self, design: Design) -> Profiles {
        let files = design.files.clone();
        let Answer::Profiles(names) = self.ask(Question::Profiles(design)).await else { return Profiles::default() };
        Profiles { names, files }
    }

    pub async fn read_profiles(self) {
        let id = ProjectId::of_profiles();
        let is_binned = self.library.projects.read_untracked().iter().any(|own| own.id == id && own.deleted.is_some());
        match self.library.load(&id).await.ok().filter(|_| !is_binned) {
            Some(loaded) if loaded.design.files == self.profiles.read_untracked().files => {}
            Some(loaded) => self.profiles.set(self.profiles_of(loaded.design).await),
            None => self.profiles.set(Profiles::default()),
        }
    }

    /// Copies in the profiles that the open file is missing. It is no step, since undoing it would only repeat it.
    pub(super) fn supply_profiles(self) {
        let is_lacking = self.findings.missing.read_untracked().iter().any(|own| matches!(own, Missing::Profile(_)));
        if !is_lacking || self.is_embedded || self.library.open.get_untracked() == ProjectId::of_profiles() {
            return;
        }
        self.jobs.push(async move {
            self.read_profiles().await;
            for missing in self.findings.missing.get_untracked() {
                let Missing::Profile(name) = missing else { continue };
                let mut copy = self.profiles.read_untracked().copy(&name);
                copy.retain(|path, _| !self.design.read_untracked().files.contains_key(path));
                if !copy.is_empty() {
                    self.amend(|design| self.extend(design, copy));
                    self.notices.tell(format!("Copied `{name}` from your profiles."));
                }
            }
        });
    }

    pub fn import_profile(self, name: String) {
        self.edit(Edit::Import(name));
    }

    pub fn update_profile(self, name: String) {
        self.jobs.push(async move {
            let copy = self.profiles.read_untracked().copy(&name);
            self.commit(None, |design| design.files.extend(copy));
        });
    }

    /// For files that are imported by their paths, as the types of TOSCA 1.x are.
    pub fn supply_from_profiles(self) {
        self.try_job(async move {
            self.read_profiles().await;
            let files = self
                .profiles
                .read_untracked()
                .files
                .iter()
                .map(|(path, source)| (format!("{FOLDER}{path}"), source.encode()))
                .collect();
            self.take(Delivery::Files(files), Purpose::Supply).await.map(drop)
        });
    }

    pub fn add_profiles(self, offer: impl Offer) {
        self.with_offer(offer, async move |mut offered| {
            offered.retain(|own| Package::is_yaml(&own.path));
            let contents = self.read_files(offered).await?;
            self.tell_left_out(contents.left_out);
            self.keep_files(self.decode(contents.read.into_iter().collect()).await?).await
        });
    }

    /// Adds a profile of the open project to the user's own.
    pub fn keep_profile(self, own: &Profiles, name: &str) {
        let inside = |path: &str| path.trim_start_matches("../").trim_start_matches(FOLDER).to_owned();
        self.try_job(
            self.keep_files(own.files_of(name).map(|(path, source)| (inside(path), source.clone())).collect()),
        );
    }

    /// Files replace older versions of their own profile. If they would replace another's, they get a folder of their own.
    async fn keep_files(self, mut files: BTreeMap<String, Source>) -> Result<(), String> {
        self.read_profiles().await;
        let (new, kept) = (self.profiles_of(Design::new("", files.clone())).await.names, self.profiles.get_untracked());
        let mut others = kept.names.iter().filter(|(name, _)| !new.contains_key(*name)).flat_map(|(_, paths)| paths);
        if others.any(|path| files.get(path).is_some_and(|own| Some(own) != kept.files.get(path))) {
            let folder = new.keys().next().map_or("types".to_owned(), |name| name.replace([':', '/', '\\'], "-"));
            files = files.into_iter().map(|(path, source)| (format!("{folder}/{path}"), source)).collect();
        }
        let (id, first) =
            (ProjectId::of_profiles(), files.keys().next().ok_or("there is no YAML file among these")?.clone());
        if self.library.open.get_untracked() == id {
            self.commit(None, |design| design.files.extend(files));
        } else {
            let mut design = match self.library.load(&id).await {
                Ok(loaded) => {
                    self.library.build_on(&id, &loaded);
                    loaded.design
                }
                Err(_) => {
                    let mut design = Design::new("", BTreeMap::new());
                    (design.name, design.entry) = ("My profiles".to_owned(), first);
                    design
                }
            };
            design.files.extend(files);
            self.save_as(id, design);
        }
        self.library.writes.push(async move {
            self.library.list().await;
            self.jobs.push(async move {
                self.read_profiles().await;
                self.supply_profiles();
            });
        });
        Ok(())
    }
}
