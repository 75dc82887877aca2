//! The forms of the places that a node leaves open, with what could fill each.

use tela_rewrite::edit::{Edit, Holder, Place};
use tela_tosca::ast::TypeKind;
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::project::{Need, Pick};
use tela_tosca::substitution;
use tela_tosca::substitution::{FilterSubject, Fit, RankedCandidates};
use tela_tosca::topology::{Member, NodeId, Relationship};
use tela_tosca::types::{Demand, Requirement, Wanted};
use tela_yaml::{Node, Path};

use crate::value_form::Builder;
use crate::{Candidate, Choice, Control, Field};

const MOST_CANDIDATES: usize = 50;

impl Builder<'_> {
    pub fn implementation(&self, node: NodeId) -> Field {
        let mut rows = Vec::new();
        if substitution::is_abstract(self.model, node) {
            let ranked = substitution::implementations(self.model, node);
            let start = Edit::Implement(self.model.topology.name(node).to_string());
            rows.push(
                self.candidates(node, Need::Implementation, &ranked)
                    .or_else("No file of this project implements it. Start one, or add yours in the Files tab."),
            );
            rows.push(Field::new("New implementation", Place::Nowhere, Control::Action(start)));
        }
        let name = self.model.topology.name(node).span();
        let is_endless = |candidate_problem: &&Diagnostic| candidate_problem.rule == Rule::EndlessSubstitution;
        Field::group("Implementation", rows).marked(self.within(name).filter(is_endless))
    }

    pub fn selection(&self, node: NodeId) -> Field {
        let (model, template) = (self.model, &self.model.topology[node].template);
        if !template.is_selected() {
            return Field::group("Selection", Vec::new());
        }
        let holder = Holder::Node(template.name.to_string());
        let filter = self.filter(
            &holder,
            &Path::of(&["node_filter"]),
            template.node_filter.as_ref(),
            &Member::all(model.type_of(node)),
            FilterSubject::Node,
        );
        if let Some(route) = model
            .topology
            .routes()
            .iter()
            .find(|route| route.port() == Some((node, None)))
        {
            let note = format!(
                "The target of the outer requirement `{}` takes its place.",
                route.outer.first().map_or("", |name| name)
            );
            return Field::group("Selection", vec![filter]).described(Some(&note));
        }
        let candidates = self.candidates(node, Need::Selection, &substitution::selections(model, node));
        Field::group(
            "Selection",
            vec![
                candidates.or_else("No other node of this project is of this type."),
                filter,
            ],
        )
    }

    /// A group for each requirement whose target is left to deployment.
    pub fn dangling(&self, node: NodeId) -> Field {
        let (model, topology) = (self.model, self.model.topology);
        let open = |requirement: &Requirement| {
            topology
                .assignments(node, &requirement.name)
                .find(|relationship| relationship.target.node().is_none())
        };
        let requirements = model
            .type_of(node)
            .into_iter()
            .flat_map(|of| of.requirements.values().rev());
        let dangling = requirements.filter(|requirement| {
            (open(requirement).is_some() || model.needs_target(node, &requirement.name))
                && !topology.is_mapped(node, &requirement.name)
        });
        let group = |requirement: &Requirement| {
            let need = Need::Target(requirement.name.to_string());
            let candidates = self.candidates(node, need, &substitution::targets(model, node, requirement));
            let head = [
                candidates.or_else("No node of this project fits."),
                self.target_type(node, requirement, open(requirement)),
            ];
            Field::group(
                &requirement.name,
                head.into_iter()
                    .chain(self.terms(node, requirement, open(requirement)))
                    .collect(),
            )
        };
        Field::group(
            "Found at deployment",
            dangling.map(|requirement| group(requirement)).collect(),
        )
    }

    fn holder(&self, node: NodeId, requirement: &Requirement, assigned: Option<&Relationship>) -> Holder {
        let source = self.model.topology.name(node).to_string();
        match assigned {
            Some(own) => Holder::Requirement {
                source,
                position: own.position,
            },
            None => Holder::Dangling {
                source,
                name: requirement.name.to_string(),
            },
        }
    }

    fn target_type(&self, node: NodeId, requirement: &Requirement, assigned: Option<&Relationship>) -> Field {
        let demand = Demand::open(self.model.topology[node].type_id, requirement);
        let fitting = self
            .model
            .visible(TypeKind::Node)
            .into_iter()
            .filter(|&(id, _)| self.model.types.fit(demand, id).is_ok());
        let present = assigned
            .and_then(|relationship| relationship.assignment.node.as_deref())
            .map(Choice::text);
        let place = Place::Keyname(self.holder(node, requirement, assigned), Path::of(&["node"]));
        Field::new(
            "of type",
            place,
            Control::choice(fitting.map(|(_, name)| Choice::text(&name)).collect(), present),
        )
        .or_else("any that fits")
    }

    /// How many targets an assignment asks for, and what they must be like.
    pub fn terms(&self, node: NodeId, requirement: &Requirement, assigned: Option<&Relationship>) -> Vec<Field> {
        let (types, language) = (self.model.types, self.model.language());
        let (holder, body): (Holder, Option<&Node>) = (
            self.holder(node, requirement, assigned),
            assigned.map(|relationship| relationship.assignment.body()),
        );
        let mut rows = vec![if language.has_count {
            self.count(&holder, "count", body)
        } else {
            self.occurrences(&holder, body)
        }];
        if language.has_count {
            let switch = Control::Switch(assigned.is_some_and(|relationship| relationship.assignment.is_optional));
            let optional = Field::new(
                "optional",
                Place::Keyname(holder.clone(), Path::of(&["optional"])),
                switch,
            );
            rows.push(optional.described(Some("The service is deployed even if no target is found.")));
        }
        let of = assigned
            .and_then(|relationship| self.model.topology.target_type(relationship.target))
            .or(requirement.node);
        let mut testable = Member::all(of.map(|id| &types[id]));
        let fitting = of.and_then(|of| {
            types
                .fit(Demand::open(None, requirement), of)
                .ok()?
                .first()
                .map(|capability| capability.name.to_string())
        });
        // With no node type, the capability's type is all that is known of the target. 1.x names it by that type.
        let capability = match (&requirement.capability, of) {
            (Wanted::OfType(id), None) => {
                let name = if language.has_traversal_paths {
                    Some("capability".to_owned())
                } else {
                    self.model.visible(TypeKind::Capability).swap_remove(id)
                };
                testable.extend(name.iter().flat_map(|name| {
                    types[*id]
                        .members
                        .properties
                        .values()
                        .map(|property| (Member::of(Some(name), property.name()), &**property))
                }));
                name
            }
            _ => fitting,
        };
        let filter = assigned.and_then(|relationship| relationship.assignment.node_filter.as_ref());
        rows.push(self.filter(
            &holder,
            &Path::of(&["node_filter"]),
            filter,
            &testable,
            FilterSubject::Relationship(capability.as_deref()),
        ));
        rows
    }

    fn candidates<T>(&self, node: NodeId, need: Need, ranked: &RankedCandidates<T>) -> Field {
        let taken: Option<&Pick> = if let [only] = ranked.remaining()[..] {
            Some(&only.pick)
        } else {
            None
        };
        let candidates = ranked
            .candidates
            .iter()
            .take(MOST_CANDIDATES)
            .map(|candidate| Candidate {
                file: candidate.pick.file.clone(),
                node: candidate.pick.node.clone(),
                fit: candidate.match_result.fit,
                reason: candidate.match_result.reason.clone(),
                is_chosen: ranked.choice.as_ref() == Some(&candidate.pick),
                is_taken: taken == Some(&candidate.pick),
            });
        let place = Place::Choice(self.model.topology.name(node).to_string(), need);
        let note = match ranked.candidates.len().saturating_sub(MOST_CANDIDATES) {
            0 if taken.is_none()
                && ranked
                    .candidates
                    .iter()
                    .any(|candidate| candidate.match_result.fit == Fit::Undecided) =>
            {
                "Choose one, or let trial values for the service's inputs decide.".to_owned()
            }
            0 => String::new(),
            hidden => format!("And {hidden} more."),
        };
        Field::new("candidates", place, Control::Candidates(candidates.collect())).described(Some(&note))
    }
}
