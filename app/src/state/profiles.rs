//! My profiles: the user's libraries of types. Each is stored whole, as a project of its own.

use leptos::prelude::*;
use tela_core::{Design, Profiles};
use tela_worker::{Answer, Content, Purpose, Question};

use super::editing::sentence;
use super::opening::Offer;
use super::projects::free_name;
use super::{Item, State};
use crate::platform::storage::{ProjectId, Summary, Unsaved};

#[derive(Clone)]
pub struct ProfileLibrary {
    pub summary: Summary,
    /// Or else why it cannot be read.
    pub content: Result<Declarations, String>,
}

/// A design with the profiles that it declares.
#[derive(Clone)]
pub struct Declarations {
    pub design: Design,
    pub profiles: Profiles,
}

impl Declarations {
    /// Whether both have a profile, with the same files.
    pub fn agrees_on(&self, name: &str, other: &Self) -> bool {
        let files = |side: &Self| {
            let excerpt = side.design.excerpt(side.profiles.get(name)?);
            Some((excerpt.files, excerpt.binaries))
        };
        files(self).is_some_and(|these_files| files(other) == Some(these_files))
    }

    /// Whether it is a later release of another library, in that it declares all the same profiles.
    fn supersedes(&self, other: &Self) -> bool {
        !other.profiles.is_empty() && other.profiles.keys().all(|name| self.profiles.contains_key(name))
    }
}

impl State {
    pub async fn declarations(self, design: Design) -> Result<Declarations, String> {
        match self.ask(Question::Profiles(design.clone())).await {
            Answer::Profiles(profiles) => Ok(Declarations { design, profiles }),
            _ => Err("Tela failed on it".to_owned()),
        }
    }

    /// The library that a profile is taken from: of those that declare it, the one that was added last.
    pub fn provider_of(self, name: &str) -> Option<(ProjectId, Declarations)> {
        self.profiles.read().iter().find_map(|library| {
            let content = library
                .content
                .as_ref()
                .ok()
                .filter(|content| content.profiles.contains_key(name))?;
            Some((library.summary.id.clone(), content.clone()))
        })
    }

    /// Reads the libraries that have changed. If the storage cannot be listed, they stay as they were.
    pub async fn refresh_profiles(self) {
        if self.library.list().await.is_err() {
            return;
        }
        let mut summaries = self.library.projects.get_untracked();
        summaries.retain(|summary| summary.id.is_library() && summary.deleted.is_none());
        summaries.sort_by(|a, b| b.id.cmp(&a.id));
        let known = self.profiles.get_untracked();
        let mut libraries = Vec::new();
        for summary in summaries {
            let is_written = self.library.unsaved_edit(&summary.id).is_none();
            let same = known
                .iter()
                .find(|known| is_written && known.summary == summary && known.content.is_ok());
            let content = match same {
                Some(same) => same.content.clone(),
                None => self.read_library(&summary.id).await,
            };
            libraries.push(ProfileLibrary { summary, content });
        }
        // Drawing the list again would take away a name that is being typed.
        let identity = |library: &ProfileLibrary| (library.summary.clone(), library.content.is_ok());
        if !libraries.iter().map(identity).eq(known.iter().map(identity)) {
            self.profiles.set(libraries);
        }
    }

    async fn read_library(self, id: &ProjectId) -> Result<Declarations, String> {
        self.declarations(self.library.read(id).await.map_err(|cause| cause.to_string())?)
            .await
    }

    /// Makes one library of some files, a folder or an archive. It takes the place and the name of `replaced`.
    pub fn add_library(self, offer: impl Offer, replaced: Option<ProjectId>) {
        self.with_offer(offer, async move |offered| {
            let reading = self.read_delivery(offered).await?;
            self.tell_left_out(reading.left_out);
            let taken = self.unpack(reading.read, Purpose::NewProject).await?;
            let Content::Design(design) = taken.content else {
                return Ok(());
            };
            // A folder or an archive is kept whole whatever its faults, and need not be a CSAR.
            for note in taken.notes.iter().filter(|_| !design.is_whole) {
                self.notices.error(sentence(note));
            }
            self.store_library(*design, replaced).await
        });
    }

    /// Makes a library of a profile of the open project.
    pub fn keep_profile(self, project: &Declarations, name: &str) {
        if let Some(paths) = project.profiles.get(name) {
            self.try_job(self.store_library(project.design.excerpt(paths), None));
        }
    }

    /// No library is ever written over. One that is replaced goes into the bin, once its successor is stored.
    async fn store_library(self, design: Design, replaced: Option<ProjectId>) -> Result<(), String> {
        self.refresh_profiles().await;
        let new = self.declarations(design).await?;
        let is_outdated = |library: &ProfileLibrary| match &replaced {
            Some(id) => library.summary.id == *id,
            None => library.content.as_ref().is_ok_and(|old| new.supersedes(old)),
        };
        let (outdated, others): (Vec<_>, Vec<_>) = self.profiles.get_untracked().into_iter().partition(is_outdated);

        let Declarations { mut design, profiles } = new;
        let name = match (
            outdated.first().filter(|_| replaced.is_some()),
            profiles.first_key_value(),
        ) {
            (Some(old), _) => &old.summary.name,
            (None, Some((only, _))) if profiles.len() == 1 && !design.is_whole => only,
            _ => &design.name,
        };
        let name = free_name(name, &Vec::from_iter(others.into_iter().map(|library| library.summary)));
        design.name.clone_from(&name);
        let id = ProjectId::new_library();
        self.save_as(
            id.clone(),
            Unsaved {
                design,
                is_edit: true,
                replaced: Vec::new(),
            },
        );
        self.library.writes.finished().await;

        if !outdated.is_empty() && self.library.unsaved_edit(&id).is_none() {
            let old = Vec::from_iter(outdated.iter().map(|library| library.summary.id.clone()));
            for id in &old {
                self.move_to_bin(id).await;
            }
            let undo = move || {
                self.set_deleted(id.clone(), true);
                for id in &old {
                    self.set_deleted(id.clone(), false);
                }
            };
            let names = super::listed(&Vec::from_iter(
                outdated.into_iter().map(|library| library.summary.name),
            ));
            self.notices.offer(
                format!("`{name}` has replaced {names}, now in the bin."),
                Item::new("Undo", undo),
            );
            self.library.writes.finished().await;
        }
        self.refresh_profiles().await;
        self.supply_profiles();
        Ok(())
    }

    pub fn rename_library(self, id: ProjectId, name: String) {
        if name.is_empty() {
            return self.screen.reset_fields();
        }
        self.when_written(async move {
            if id == self.library.open.get_untracked() {
                self.rename_project(&name);
            } else if let Some(mut design) = self.or_say(self.library.read_to_change(&id).await, "renamed") {
                design.name = name;
                self.save_as(
                    id,
                    Unsaved {
                        design,
                        is_edit: true,
                        replaced: Vec::new(),
                    },
                );
            }
            self.when_written(self.refresh_profiles());
        });
    }
}
