//! Gives every mention of one thing a new name, and proves that all the services which this reaches mean the same.

use std::collections::HashSet;

use tela_text::Span;
use tela_tosca::project::Choices;
use tela_tosca::topology::{Mention, Namesakes, SemanticModel};
use tela_yaml::{Draft, Node, Reach};

use super::captures::{Location, require_no_capture, require_unambiguous};
use super::implied::Respelt;
use super::{intention, respelt};
use crate::edit::changed_project::{ChangedProject, Services};
use crate::edit::editor::{Done, invalid, open};
use crate::edit::nodes::listed;
use crate::edit::{EditError, PendingChange, proof};

/// `old` is the name of the definition as it is written there.
pub(super) fn rename(model: SemanticModel, namesakes: &Namesakes, old: &str, new: &str) -> Done<PendingChange> {
    let rename = Rename { old, new };
    let refusal = match rename.attempt(ChangedProject::new(model), model, namesakes) {
        Err(refusal @ EditError::ChangesMeaning { .. }) => refusal,
        result => return result,
    };
    // Text that an anchor shares may mean the thing in one place and not in another.
    let Some(unshared) = unshare(model, namesakes)? else {
        return Err(refusal);
    };
    let services = unshared.services(&[])?;
    let definition = Location::of(model, namesakes.origins[0])?.mention(services.entry())?;
    let mut change = rename.attempt(unshared, services.entry(), &services.entry().namesakes(&definition))?;
    change.remarks.push(format!(
        "Wrote out the aliases that shared `{old}` with places where it means something else."
    ));
    Ok(change)
}

/// Writes out the aliases of the maps and lists that hold a use. None if there are none.
fn unshare(model: SemanticModel, namesakes: &Namesakes) -> Done<Option<ChangedProject>> {
    let (mut project, mut is_changed) = (ChangedProject::new(model), false);
    for in_file in namesakes.mentions.chunk_by(|one, other| one.0.id == other.0.id) {
        let uses = Vec::from_iter(in_file.iter().map(|(_, mention)| mention.name.span()));
        let mut aliases = open(in_file[0].0, Reach::Here)?.aliases_carrying(&uses);
        let defines = |alias: &Node| {
            namesakes
                .origins
                .iter()
                .any(|&origin| alias.target().span().contains(origin))
        };
        aliases.retain(|alias| alias.scalar().is_none() && !defines(alias));
        is_changed |= !aliases.is_empty();
        project.redraft(in_file[0].0, |draft| draft.write_out(&aliases).map(drop))?;
    }
    Ok(is_changed.then_some(project))
}

#[derive(Clone, Copy)]
struct Rename<'a> {
    old: &'a str,
    new: &'a str,
}

impl Rename<'_> {
    /// `model` and `namesakes` are those of `start`.
    fn attempt(self, start: ChangedProject, model: SemanticModel, namesakes: &Namesakes) -> Done<PendingChange> {
        require_unambiguous(model, namesakes)?;
        let mentions = Vec::from_iter(namesakes.mentions.iter().map(|(_, mention)| mention.clone()));
        let mut project = start.clone();
        match self.respell(&mut project, model, &mentions) {
            Err(EditError::Distorted) => return invalid(format!("the name `{}` is taken", self.new)),
            result => result?,
        }
        let reached = project.reached();
        let mut after = project.services(&reached)?;

        // What led nowhere and now leads to the thing is held to mean what it would have under the old name.
        let adopted = require_no_capture(model, after.entry(), namesakes)?;
        let mut baseline = start.clone();
        Rename {
            old: self.new,
            new: self.old,
        }
        .respell(&mut baseline, model, &adopted)?;
        let before = baseline.services(&reached)?;
        let definition = Location::of(model, namesakes.origins[0])?.mention(before.entry())?;
        let with_adopted = (!adopted.is_empty()).then(|| before.entry().namesakes(&definition));
        let namesakes = with_adopted.as_ref().unwrap_or(namesakes);

        let mut remarks = self.write_out_implied(&mut project, &before, &after, namesakes)?;
        if !remarks.is_empty() {
            after = project.services(&reached)?;
        }
        let texts = self.unshared_texts(namesakes);
        for (before, after) in before.all().zip(after.all()) {
            proof::require_no_new_problem(before, after)?;
            proof::require_same_meaning(
                before,
                after,
                intention::renaming(before, namesakes, self.new, &texts),
                |_| false,
            )?;
            proof::require_same_implementations(before, after)?;
        }
        if !adopted.is_empty() {
            remarks.push(format!("What named `{}` and led nowhere now leads to it.", self.new));
        }
        Ok(PendingChange {
            remarks,
            choices: self.choices(&before, namesakes),
            ..project.into_change()
        })
    }

    /// The targets that the user has chosen for requirements, if one of those is what is renamed.
    fn choices(self, before: &Services, namesakes: &Namesakes) -> Option<Choices> {
        let present = before.entry().catalog.project.choices();
        let mut choices = present.clone();
        for model in before.all().filter(|model| present.has_any(&model.entry().path)) {
            for node in model.topology.node_ids() {
                let requirement = model
                    .type_of(node)
                    .and_then(|of| of.requirements.get_key_value(self.old));
                if requirement.is_some_and(|(first, _)| namesakes.origins.contains(&first.span())) {
                    choices.rename_requirement(&model.entry().path, model.topology.name(node), self.old, self.new);
                }
            }
        }
        (choices != *present).then_some(choices)
    }

    fn respell(self, project: &mut ChangedProject, model: SemanticModel, mentions: &[Mention]) -> Done {
        for in_file in mentions.chunk_by(|one, other| one.name.span().file == other.name.span().file) {
            let mut scalars = self.new_texts(in_file);
            project.redraft(model.file_of(in_file[0].name.span()), |draft| {
                scalars.extend(idle_anchors(draft, &scalars));
                draft.rename_each(&scalars)
            })?;
        }
        Ok(())
    }

    /// Each scalar that has some of the mentions, with its new text.
    fn new_texts(self, mentions: &[Mention]) -> Vec<(Node, String)> {
        let respell = |in_scalar: &[Mention]| {
            let mut text = in_scalar[0].name.to_string();
            for mention in in_scalar.iter().rev() {
                text.replace_range(mention.part.clone(), &respelt(mention.word(), self.old, self.new));
            }
            (in_scalar[0].name.node().clone(), text)
        };
        mentions
            .chunk_by(|one, other| one.name.span() == other.name.span())
            .map(respell)
            .collect()
    }

    /// The new texts of the scalars that stand in one place only. An alias may take the others to where they are data.
    fn unshared_texts(self, namesakes: &Namesakes) -> Vec<(Span, String)> {
        let mut texts = Vec::new();
        for in_file in namesakes.mentions.chunk_by(|one, other| one.0.id == other.0.id) {
            let shared = in_file[0]
                .0
                .document()
                .root
                .iter()
                .flat_map(Node::shared_collections)
                .collect::<HashSet<Span>>();
            let mentions = Vec::from_iter(in_file.iter().map(|(_, mention)| mention.clone()));
            let all = self
                .new_texts(&mentions)
                .into_iter()
                .map(|(scalar, text)| (scalar.span(), text));
            texts.extend(all.filter(|(span, _)| !shared.iter().any(|anchor| anchor.contains(*span))));
        }
        texts
    }

    /// Gives a sentence for each file that gets something.
    fn write_out_implied(
        self,
        project: &mut ChangedProject,
        before: &Services,
        after: &Services,
        namesakes: &Namesakes,
    ) -> Done<Vec<String>> {
        let places: HashSet<Span> = namesakes
            .mentions
            .iter()
            .map(|(_, mention)| mention.name.span())
            .collect();
        let mut remarks = Vec::new();
        for (before, after) in before.all().zip(after.all()) {
            let additions = Respelt {
                before,
                after,
                places: &places,
                new: self.new,
            }
            .additions()?;
            if additions.is_empty() {
                continue;
            }
            project.redraft(after.entry(), |draft| {
                draft.revise(|file| {
                    for addition in &additions {
                        file.set(&addition.path.0, addition.value.clone());
                    }
                })
            })?;
            let written = listed(additions.into_iter().map(|addition| addition.description));
            remarks.push(format!(
                "Wrote out {written} in `{}`, which the old name implied.",
                after.entry().path
            ));
        }
        Ok(remarks)
    }
}

/// The anchored scalars under `dsl_definitions` whose aliases all get one new text. These get it in their stead.
fn idle_anchors(draft: &Draft, scalars: &[(Node, String)]) -> Vec<(Node, String)> {
    let Some(section) = draft.root().get("dsl_definitions") else {
        return Vec::new();
    };
    let mut anchors: Vec<(Node, String)> = Vec::new();
    let mut seen = HashSet::new();
    for (scalar, text) in scalars {
        let anchor = scalar.target();
        if anchor.span() == scalar.span() || !section.span().contains(anchor.span()) || !seen.insert(anchor.span()) {
            continue;
        }
        let following = scalars
            .iter()
            .filter(|(other, new)| other.target().span() == anchor.span() && new == text);
        let following: HashSet<Span> = following.map(|(other, _)| other.span()).collect();
        let aliases = draft.aliases_carrying(&[anchor.span()]);
        let is_right = |alias: &Node| match alias.scalar() {
            Some(_) => following.contains(&alias.span()),
            None => !alias.target().span().contains(anchor.span()),
        };
        if !following.contains(&anchor.span()) && aliases.iter().all(is_right) {
            anchors.push((anchor.clone(), text.clone()));
        }
    }
    anchors
}
