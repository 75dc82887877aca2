//! Works out what "Complete the topology" would do, with a picture of the nodes that it joins.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tela_core::diagram::{Appearance, Element, Graph, Sketch, SvgOptions, image_url};
use tela_core::{
    Analysis, Edit, EditError, Project, Proposal, ProposedTarget, Reach, TargetChoice, TopologyCompletion,
};

/// The width of the picture in the dialog, divided by its height.
const ASPECT: f64 = 2.4;

/// A completion that the user has yet to accept.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CompletionPreview {
    pub completion: TopologyCompletion,
    /// A URL that holds the picture. It is `None` if no requirement would get a target.
    pub picture: Option<String>,
}

impl CompletionPreview {
    pub(crate) fn new(
        project: &Project,
        analysis: &Analysis,
        choices: Vec<TargetChoice>,
        is_dark: bool,
    ) -> Result<Self, EditError> {
        let completion = analysis.topology_completion(&choices);
        if completion
            .proposals
            .iter()
            .all(|proposal| proposal.target_name.is_none())
        {
            return Ok(Self {
                completion,
                picture: None,
            });
        }

        let mut completed = project.clone();
        for (path, file) in analysis.edit(&Edit::Complete(choices), Reach::Here)?.files {
            completed.insert(&path, file.source());
        }
        let graph = completed
            .analyse(analysis.entry())
            .and_then(|analysis| analysis.graph());
        let picture = graph.and_then(|graph| draw(&graph, &completion.proposals, is_dark));
        Ok(Self { completion, picture })
    }
}

fn draw(completed: &Graph, proposals: &[Proposal], is_dark: bool) -> Option<String> {
    let mut names = Vec::new();
    for proposal in proposals {
        names.extend(
            proposal
                .target_name
                .iter()
                .flat_map(|target| [proposal.choice.node.clone(), target.clone()]),
        );
    }
    let mut graph = completed.subgraph(&names);
    graph.groups.clear();
    // The required values of a new node are still to be filled in, and here they would hide that it is new.
    for node in &mut graph.nodes {
        node.problems.clear();
    }

    let graph = Arc::new(graph);
    let picture = Sketch::flat(graph.clone(), &graph.arrange(ASPECT, None)).picture(None);
    let svg = picture.to_svg(SvgOptions {
        appearance: &Additions {
            graph: &graph,
            proposals,
        },
        is_dark,
        ..SvgOptions::default()
    });
    image_url("preview.svg", svg.as_bytes()).map(|url| url.to_string())
}

/// Marks the new nodes and the new relationships, as a comparison does.
struct Additions<'a> {
    graph: &'a Graph,
    proposals: &'a [Proposal],
}

impl Additions<'_> {
    fn adds(&self, proposal: &Proposal, element: &Element) -> bool {
        let Proposal {
            choice, target_name, ..
        } = proposal;
        match element {
            Element::Node(name) => {
                matches!(choice.target, ProposedTarget::NewNode(_)) && target_name.as_ref() == Some(name)
            }
            Element::Relationship { source, position } if *source == choice.node => {
                self.graph.edges.iter().any(|edge| {
                    (&edge.source, edge.position) == (source, *position)
                        && edge.requirement == choice.requirement
                        && target_name.as_ref() == Some(&edge.target)
                })
            }
            _ => false,
        }
    }
}

impl Appearance for Additions<'_> {
    fn classes(&self, element: &Element) -> String {
        let is_added = self.proposals.iter().any(|proposal| self.adds(proposal, element));
        if is_added { "judged added" } else { "" }.to_owned()
    }
}
