//! Files that are added or dropped, and may be newer versions of some that the project has.

use std::collections::BTreeSet;
use std::sync::Arc;

use leptos::prelude::*;
use tela_core::{Design, Missing, Namesakes};
use tela_worker::{Delivery, Filing, Purpose};

use super::{Popup, State};

/// Files that wait for the user to say where they go.
pub struct Arrival {
    files: Vec<(String, Vec<u8>)>,
    pub namesakes: Vec<Namesakes>,
    /// Whether they were dropped, and so may be meant as a project of their own.
    pub may_be_project: bool,
}

impl State {
    /// Has each file take the place of the one of its name. If that is not clear, the user is asked. Says whether a new
    /// project came of it.
    pub(super) async fn add_or_replace(self, files: Vec<(String, Vec<u8>)>, purpose: Purpose) -> Result<bool, String> {
        self.end_preview();
        let (design, missing) = (self.design.get_untracked(), self.findings.missing.get_untracked());
        let missing = missing.iter().filter_map(|missing| match missing {
            Missing::File(path) => Some(path.as_str()),
            _ => None,
        });
        let missing = Vec::from_iter(missing);
        let namesakes = design.namesakes(&Vec::from_iter(files.iter().map(|(path, _)| path.as_str())), &missing);
        let places = || namesakes.iter().flat_map(|namesakes| &namesakes.places);
        if places().all(|place| missing.contains(&place.as_str())) {
            let paths = files.iter().map(|(path, _)| path.clone()).collect();
            let is_new = self.take(Delivery::Files(files.into_iter().collect()), purpose).await?;
            return if purpose == Purpose::Add {
                self.read_added_layouts(paths).await.map(|()| false)
            } else {
                Ok(is_new)
            };
        }
        let inventory = self.services.inventory.get_untracked();
        let is_service = |place: &String| {
            *place == design.main()
                || inventory
                    .entries
                    .iter()
                    .any(|entry| entry.path == *place && entry.role.is_service())
        };
        // Many services are called `main.yaml`, and many come with a `types.yaml`.
        let may_be_project = purpose == Purpose::Either && (namesakes.len() < files.len() || places().any(is_service));
        let is_clear = |namesakes: &Namesakes| namesakes.places.len() == 1 && !namesakes.added.ends_with('/');
        let arrival = Arrival {
            files,
            namesakes,
            may_be_project,
        };
        if may_be_project || !arrival.namesakes.iter().all(is_clear) {
            self.screen.popup.set(Some(Popup::Arrival(Arc::new(arrival))));
        } else {
            let places = Vec::from_iter(arrival.namesakes.iter().map(|namesakes| namesakes.places[0].clone()));
            self.put(&arrival, &places).await?;
        }
        Ok(false)
    }

    /// Adds the files, with one place for each of the namesakes.
    pub fn settle_arrival(self, arrival: Arc<Arrival>, places: Vec<String>) {
        self.try_job(async move { self.put(&arrival, &places).await });
    }

    pub fn open_arrival(self, arrival: Arc<Arrival>) {
        let files = Delivery::Files(arrival.files.iter().cloned().collect());
        self.try_job(async move { self.take(files, Purpose::NewProject).await.map(drop) });
    }

    async fn put(self, arrival: &Arrival, places: &[String]) -> Result<(), String> {
        let mut files = arrival.files.clone();
        for (path, _) in &mut files {
            let name = path.split_inclusive('/').next().unwrap_or_default();
            let mut choices = arrival.namesakes.iter().zip(places);
            if let Some((_, place)) = choices.find(|(namesakes, _)| namesakes.added == name) {
                *path = format!("{place}{}", &path[name.len()..]);
            }
        }
        let paths = files.iter().map(|(path, _)| path.clone()).collect();
        self.take(Delivery::Files(files.into_iter().collect()), Purpose::Add)
            .await?;
        self.read_added_layouts(paths).await
    }

    /// Otherwise the next export would write the old layout over the file that was added.
    async fn read_added_layouts(self, added: BTreeSet<String>) -> Result<(), String> {
        let is_laid_out = |service: &&String| added.contains(&Design::layout_path(service));
        let services = self
            .design
            .with_untracked(|design| Vec::from_iter(design.files.keys().filter(is_laid_out).cloned()));
        for service in services {
            let read = self.filed(Filing::ReadLayout(service)).await?;
            self.amend(|design| *design = read);
        }
        Ok(())
    }
}
