//! Finds all the mentions of one thing in the whole project, including the files that this service does not import.

use std::sync::Arc;

use tela_text::Span;
use tela_text::collections::IndexMap;
use tela_yaml::Name;

use super::collector::{Collected, Collector, Query};
use super::{Mention, remove_overruled};
use crate::project::{File, Scope};
use crate::topology::{SemanticModel, ServiceData};

/// Every mention of one thing in a project. A rename changes all of them.
pub struct ProjectMentions<'a> {
    /// The mentions with their files, ordered by file and position. Those in the trial values are included.
    pub mentions: Vec<(&'a Arc<File>, Mention)>,
    /// The span of the name in the first definition, followed by those of the definitions that must keep the same name,
    /// such as the attribute that reflects a property.
    pub origins: Vec<Span>,
    /// Mentions of other things that share their text with one of `mentions`. This happens where two types inherit one
    /// path, or where two nodes share a YAML anchor.
    pub conflicting: Vec<Mention>,
}

impl<'a> SemanticModel<'a> {
    /// Every name in the files of the project that refers to the same thing as `mention`.
    pub fn usages(self, mention: &Mention) -> Vec<(&'a Arc<File>, Name)> {
        let trial_file = self.types.scope.trial.as_ref().map(|file| file.id);
        let mentions = self.project_mentions(mention).mentions.into_iter();
        mentions
            .filter(|(file, _)| Some(file.id) != trial_file)
            .map(|(file, mention)| (file, mention.name))
            .collect()
    }

    /// Every mention in the project of the same thing as `mention`.
    pub fn project_mentions(self, mention: &Mention) -> ProjectMentions<'a> {
        // Another file may write a type with another namespace, or by its short name.
        let last_word = mention.word().rsplit([':', '.']).next().unwrap_or_default();
        let mut collected = self.collect_in_project(last_word, mention.origin);
        remove_overruled(&mut collected.mentions);

        let origins = linked_origins(mention.origin, &collected.links);
        let (mut mentions, mut conflicting): (Vec<_>, Vec<_>) = collected
            .mentions
            .into_iter()
            .partition(|mention| origins.contains(&mention.origin));
        mentions.sort_by_key(Mention::position);
        mentions.dedup_by_key(|mention| mention.position());

        // This leaves out the mentions in built-in files.
        let files = self.catalog.project.files().chain(&self.types.scope.trial);
        let files: IndexMap<_, _> = files.map(|file| (file.id, file)).collect();
        mentions.retain(|mention| files.contains_key(&mention.name.span().file));
        conflicting.retain(|mention| {
            mentions
                .binary_search_by_key(&mention.position(), Mention::position)
                .is_ok()
        });

        let with_file = |mention: Mention| (files[&mention.name.span().file], mention);
        ProjectMentions {
            mentions: mentions.into_iter().map(with_file).collect(),
            origins,
            conflicting,
        }
    }

    /// Searches for a word in this service, and in each other file that imports the file of `origin`.
    fn collect_in_project(self, word: &str, origin: Span) -> Collected {
        let project = &self.catalog.project;
        let query = Query::Containing(&[word]);
        let mut collected = Collector::new(self, query).collect();

        // Only the types of an imported file are part of this service, and not its templates.
        let is_imported = |file: &File| self.types.scope.files().any(|imported| imported.id == file.id);
        let is_searched =
            |file: &File| file.id == self.entry().id || (file.document().service.is_none() && is_imported(file));
        for file in project.files() {
            if !file.source.text().contains(word) || !file.mentions_tosca() || is_searched(file) {
                continue;
            }
            let scope = Scope::new(project, file);
            if scope.all_files().any(|imported| imported.id == origin.file) {
                let service = ServiceData::from_scope(scope);
                let in_file = Collector::new(service.model(self.catalog), query).collect();
                collected.mentions.extend(in_file.mentions);
                collected.links.extend(in_file.links);
            }
        }
        collected
    }
}

/// `first`, followed by every definition that is linked to it, directly or not.
fn linked_origins(first: Span, links: &[(Span, Span)]) -> Vec<Span> {
    let mut origins = vec![first];
    let mut next = 0;
    while let Some(&origin) = origins.get(next) {
        for (from, to) in links.iter().flat_map(|&(a, b)| [(a, b), (b, a)]) {
            if from == origin && !origins.contains(&to) {
                origins.push(to);
            }
        }
        next += 1;
    }
    origins
}
