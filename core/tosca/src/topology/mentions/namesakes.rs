//! All the mentions of one thing, in every file of the project.

use std::sync::Arc;

use tela_text::Span;
use tela_text::collections::IndexMap;
use tela_yaml::Name;

use super::{Collector, Focus, Mention, drop_overruled};
use crate::project::{File, Scope};
use crate::topology::{SemanticModel, Service};

pub struct Namesakes<'a> {
    /// In the order of the files and their text. Those in the trial values are among them.
    pub mentions: Vec<(&'a Arc<File>, Mention)>,
    /// The first definition, with those that must have the same name as it.
    pub origins: Vec<Span>,
    /// What else the same text stands for, as where two types inherit one path or two nodes share one anchor.
    pub rivals: Vec<Mention>,
}

impl<'a> SemanticModel<'a> {
    /// Every place in the files of the project that stands for one thing.
    pub fn places_of(self, thing: &Mention) -> Vec<(&'a Arc<File>, Name)> {
        let trial = self.types.scope.trial.as_ref().map(|file| file.id);
        let mentions = self.namesakes(thing).mentions.into_iter();
        mentions
            .filter(|(file, _)| Some(file.id) != trial)
            .map(|(file, mention)| (file, mention.name))
            .collect()
    }

    pub fn namesakes(self, thing: &Mention) -> Namesakes<'a> {
        // Another file may write a type with another namespace, or by its short name.
        let word = thing.word().rsplit([':', '.']).next().unwrap_or_default();
        let (mut all, links) = self.mentions_in_project(word, thing.origin);
        let origins = linked(thing.origin, &links);

        drop_overruled(&mut all);
        let (mut found, mut rivals): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|mention| origins.contains(&mention.origin));
        found.sort_by_key(Mention::place);
        found.dedup_by_key(|mention| mention.place());

        let files = self.catalog.project.files().chain(&self.types.scope.trial);
        let files: IndexMap<_, _> = files.map(|file| (file.id, file)).collect();
        found.retain(|mention| files.contains_key(&mention.name.span().file));
        rivals.retain(|rival| found.binary_search_by_key(&rival.place(), Mention::place).is_ok());
        let mentions = found
            .into_iter()
            .map(|mention| (files[&mention.name.span().file], mention))
            .collect();
        Namesakes {
            mentions,
            origins,
            rivals,
        }
    }

    /// The mentions that contain a word, and the links among their definitions, in each file that sees `origin`.
    fn mentions_in_project(self, word: &str, origin: Span) -> (Vec<Mention>, Vec<(Span, Span)>) {
        let (project, words) = (&self.catalog.project, [word]);
        let Collector {
            found: mut all,
            mut links,
            ..
        } = Collector::new(self, Focus::Containing(&words)).collect();
        let is_covered = |file: &File| {
            file.id == self.entry().id
                || (file.document().service.is_none() && self.types.scope.files().any(|seen| seen.id == file.id))
        };
        for file in project
            .files()
            .filter(|file| file.source.text().contains(word) && file.is_tosca())
        {
            if is_covered(file) {
                continue;
            }
            let scope = Scope::new(project, file);
            if scope.all_files().any(|seen| seen.id == origin.file) {
                let service = Service::of_scope(scope);
                let collector = Collector::new(service.model(self.catalog), Focus::Containing(&words)).collect();
                all.extend(collector.found);
                links.extend(collector.links);
            }
        }
        (all, links)
    }
}

fn linked(first: Span, links: &[(Span, Span)]) -> Vec<Span> {
    let (mut origins, mut next) = (vec![first], 0);
    while let Some(&origin) = origins.get(next) {
        for (one, other) in links.iter().flat_map(|&(one, other)| [(one, other), (other, one)]) {
            if one == origin && !origins.contains(&other) {
                origins.push(other);
            }
        }
        next += 1;
    }
    origins
}
