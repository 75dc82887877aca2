//! What a link says of how the design was being looked at. It is written as parameters before the design itself.

use tela_core::diagram::{Element, Point, Rect};
use tela_core::rehearsal::{Mark, Scenario, ScenarioKind};
use tela_core::{Subject, SubstitutionStep};

/// The parameter that makes the page a read-only view.
pub const EMBED_PARAMETER: &str = "embed";

const MARK_KEYS: [(Mark, &str); 4] = [
    (Mark::Changed, "changed"),
    (Mark::Failing, "fail"),
    (Mark::FailingRefresh, "fail-refresh"),
    (Mark::Unscheduled, "unscheduled"),
];
const SCENARIO_KIND_VALUES: [(ScenarioKind, &str); 3] = [
    (ScenarioKind::Deployment, "deployment"),
    (ScenarioKind::Update, "update"),
    (ScenarioKind::Removal, "removal"),
];

#[derive(Debug, Default, PartialEq)]
pub struct Viewpoint {
    pub substitution_path: Vec<SubstitutionStep>,
    /// The workflow that was open in place of the topology.
    pub open_workflow: Option<String>,
    pub selection: Vec<Subject>,
    /// The part of the canvas that was in view. `None` if the whole design was.
    pub area: Option<Rect>,
    pub rehearsal: Option<Scenario>,
    pub shows_yaml: bool,
    pub shows_data_flow: bool,
}

impl Viewpoint {
    pub fn to_parameters(&self) -> Vec<(&'static str, String)> {
        let mut parameters = Vec::new();
        for step in &self.substitution_path {
            parameters.push(("from", step.file.clone()));
            parameters.push(("through", step.node.clone()));
        }
        parameters.extend(self.open_workflow.clone().map(|name| ("steps", name)));
        for subject in &self.selection {
            match subject {
                Subject::Node(name) | Subject::Step { name, .. } => parameters.push(("node", name.clone())),
                Subject::Group(name) => parameters.push(("group", name.clone())),
                Subject::Policy(name) => parameters.push(("policy", name.clone())),
                _ => {}
            }
        }
        if let Some(Rect { min, max }) = self.area {
            let edges = [min.x, min.y, max.x, max.y].map(|edge| (edge.round() as i64).to_string());
            parameters.push(("area", edges.join("_")));
        }
        if let Some(scenario) = &self.rehearsal {
            parameters.extend(scenario_parameters(scenario));
        }
        if self.shows_yaml {
            parameters.push(("show", "yaml".to_owned()));
        }
        if self.shows_data_flow {
            parameters.push(("show", "flow".to_owned()));
        }
        parameters
    }

    /// Ignores the parameters that it does not understand. `entry` is the file at the end of the substitution path.
    pub fn from_parameters(parameters: &[(String, String)], entry: &str) -> Self {
        let values = |key| values(parameters, key);

        let implementations = values("from").skip(1).chain([entry.to_owned()]);
        let steps = values("from").zip(values("through")).zip(implementations);
        let substitution_path = steps.map(|((file, node), implementation)| SubstitutionStep {
            file,
            node,
            implementation,
        });

        let (open_workflow, rehearsal) = (values("steps").next(), parse_scenario(parameters));
        let drawn_workflow = values("workflow").next().or(open_workflow.clone());
        let card = |name| Subject::shown_by(Element::Node(name), drawn_workflow.clone());
        let mut selection: Vec<Subject> = values("node").map(card).collect();
        selection.extend(values("group").map(Subject::Group));
        selection.extend(values("policy").map(Subject::Policy));

        Self {
            substitution_path: substitution_path.collect(),
            open_workflow,
            selection,
            area: values("area").next().and_then(|area| parse_area(&area)),
            rehearsal,
            shows_yaml: values("show").any(|value| value == "yaml"),
            shows_data_flow: values("show").any(|value| value == "flow"),
        }
    }
}

fn scenario_parameters(scenario: &Scenario) -> Vec<(&'static str, String)> {
    let mut parameters = Vec::new();
    if let ScenarioKind::Workflow(name) = &scenario.kind {
        parameters.push(("workflow", name.clone()));
    } else if let Some((_, value)) = SCENARIO_KIND_VALUES
        .iter()
        .find(|(scenario_kind, _)| *scenario_kind == scenario.kind)
    {
        parameters.push(("rehearse", value.to_string()));
    }
    for (mark, key) in MARK_KEYS {
        let marked = scenario.marks.iter().filter(|(_, given)| *given == mark);
        parameters.extend(marked.map(|(name, _)| (key, name.clone())));
    }
    parameters
}

/// The values of all the parameters that have a key.
fn values(parameters: &[(String, String)], wanted: &'static str) -> impl Iterator<Item = String> {
    parameters
        .iter()
        .filter(move |(key, _)| key == wanted)
        .map(|(_, value)| value.clone())
}

/// Parses `left_top_right_bottom`.
fn parse_area(text: &str) -> Option<Rect> {
    let edges: Option<Vec<f64>> = text
        .split('_')
        .map(|edge| edge.parse::<i32>().ok().map(f64::from))
        .collect();
    match edges?[..] {
        [left, top, right, bottom] if left < right && top < bottom => {
            Some(Rect::spanning(Point::new(left, top), Point::new(right, bottom)))
        }
        _ => None,
    }
}

fn parse_scenario(parameters: &[(String, String)]) -> Option<Scenario> {
    let is_named = |name: &str| values(parameters, "rehearse").any(|value| value == name);
    let kind = match SCENARIO_KIND_VALUES.into_iter().find(|(_, name)| is_named(name)) {
        Some((scenario_kind, _)) => scenario_kind,
        None => ScenarioKind::Workflow(values(parameters, "workflow").next()?),
    };
    let mut scenario = Scenario {
        kind,
        ..Scenario::default()
    };
    for (mark, key) in MARK_KEYS {
        scenario.marks.extend(values(parameters, key).map(|name| (name, mark)));
    }
    Some(scenario)
}

/// A link that opens the same design as a read-only view.
pub fn embedded_link(link: &str) -> String {
    with_leading_parameter(link, Some(EMBED_PARAMETER))
}

/// A link that opens the same design in the full designer.
pub fn designer_link(link: &str) -> String {
    with_leading_parameter(link, None)
}

/// Removes the `embed` parameter from a link, and puts another parameter first.
fn with_leading_parameter(link: &str, first: Option<&str>) -> String {
    let (base, fragment) = link.split_once('#').unwrap_or((link, ""));
    let rest = fragment.split('&').filter(|parameter| *parameter != EMBED_PARAMETER);
    format!("{base}#{}", first.into_iter().chain(rest).collect::<Vec<_>>().join("&"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_parameter_that_was_released_is_read_and_written() {
        let written = "from=a.yaml&through=x&from=b.yaml&through=y&node=web&group=g&policy=p&area=-10_0_300_200\
            &rehearse=update&changed=web&fail=db&fail-refresh=app&unscheduled=log&show=yaml&show=flow";
        let pairs = written.split('&').filter_map(|pair| pair.split_once('='));
        let known: Vec<(&str, String)> = pairs.map(|(key, value)| (key, value.to_owned())).collect();
        let mut given: Vec<(String, String)> = known
            .iter()
            .map(|(key, value)| (key.to_string(), value.clone()))
            .collect();
        given.push(("later".to_owned(), "1".to_owned()));

        let viewpoint = Viewpoint::from_parameters(&given, "c.yaml");
        let implementations: Vec<_> = viewpoint
            .substitution_path
            .iter()
            .map(|step| &step.implementation)
            .collect();
        assert_eq!(implementations, ["b.yaml", "c.yaml"]);
        assert_eq!(viewpoint.to_parameters(), known);
    }

    #[test]
    fn a_selected_card_of_a_workflow_is_a_step() {
        for key in ["steps", "workflow"] {
            let given = [
                (key.to_owned(), "backup".to_owned()),
                ("node".to_owned(), "dump".to_owned()),
            ];
            let step = Subject::Step {
                workflow: "backup".to_owned(),
                name: "dump".to_owned(),
            };
            assert_eq!(Viewpoint::from_parameters(&given, "main.yaml").selection, [step]);
        }
    }

    #[test]
    fn a_link_switches_between_the_view_and_the_designer() {
        assert_eq!(embedded_link("/#node=a&d=1"), "/#embed&node=a&d=1");
        assert_eq!(designer_link("/#embed&node=a&d=1"), "/#node=a&d=1");
    }
}
