//! What a link says of how the design was being looked at, as parameters before the design itself.

use tela_core::Subject;
use tela_core::picture::{Point, Rect};
use tela_core::rehearsal::{Course, Mark, Scenario};
use tela_worker::Visit;

const MARKS: [(Mark, &str); 4] = [
    (Mark::Changed, "changed"),
    (Mark::Failing, "fail"),
    (Mark::FailingRefresh, "fail-refresh"),
    (Mark::Unscheduled, "unscheduled"),
];
const COURSES: [(Course, &str); 3] = [
    (Course::Deployment, "deployment"),
    (Course::Update, "update"),
    (Course::Removal, "removal"),
];

#[derive(Debug, Default, PartialEq)]
pub(super) struct Viewpoint {
    pub trail: Vec<Visit>,
    pub selection: Vec<Subject>,
    /// The part of the canvas in view, unless all is.
    pub area: Option<Rect>,
    pub rehearsal: Option<Scenario>,
    pub shows_yaml: bool,
    pub shows_flow: bool,
}

impl Viewpoint {
    pub fn pairs(&self) -> Vec<(&'static str, String)> {
        let mut pairs = Vec::new();
        for Visit { file, node, .. } in &self.trail {
            pairs.extend([("from", file.clone()), ("through", node.clone())]);
        }
        pairs.extend(self.selection.iter().filter_map(|subject| match subject {
            Subject::Node(name) => Some(("node", name.clone())),
            Subject::Group(name) => Some(("group", name.clone())),
            Subject::Policy(name) => Some(("policy", name.clone())),
            _ => None,
        }));
        pairs.extend(self.area.map(|Rect { min, max }| {
            (
                "area",
                [min.x, min.y, max.x, max.y]
                    .map(|edge| (edge.round() as i64).to_string())
                    .join("_"),
            )
        }));
        if let Some(Scenario { course, marks, .. }) = &self.rehearsal {
            pairs.extend(
                COURSES
                    .iter()
                    .find(|(known, _)| known == course)
                    .map(|&(_, word)| ("rehearse", word.to_owned())),
            );
            pairs.extend(if let Course::Workflow(name) = course {
                Some(("workflow", name.clone()))
            } else {
                None
            });
            for (mark, key) in MARKS {
                pairs.extend(
                    marks
                        .iter()
                        .filter(|(_, given)| *given == mark)
                        .map(|(name, _)| (key, name.clone())),
                );
            }
        }
        let shown = [(self.shows_yaml, "yaml"), (self.shows_flow, "flow")];
        pairs.extend(
            shown
                .into_iter()
                .filter(|(is_shown, _)| *is_shown)
                .map(|(_, word)| ("show", word.to_owned())),
        );
        pairs
    }

    /// What it does not understand is passed over. `entry` is the file that the trail ends in.
    pub fn read(pairs: &[(String, String)], entry: &str) -> Self {
        let all = |key: &'static str| {
            pairs
                .iter()
                .filter(move |(other_key, _)| other_key == key)
                .map(|(_, value)| value.clone())
        };
        let inner = all("from").skip(1).chain([entry.to_owned()]);
        let visit = |((file, node), implementation)| Visit {
            file,
            node,
            implementation,
        };
        let edges = |area: String| {
            area.split('_')
                .map(|edge| edge.parse::<i32>().ok().map(f64::from))
                .collect::<Option<Vec<f64>>>()
        };
        let area = match all("area").next().and_then(edges).as_deref() {
            Some(&[left, top, right, bottom]) if left < right && top < bottom => {
                Some(Rect::spanning(Point::new(left, top), Point::new(right, bottom)))
            }
            _ => None,
        };
        let course = COURSES
            .into_iter()
            .find(|(_, word)| all("rehearse").any(|value| value == *word))
            .map(|(course, _)| course);
        let scenario = |course: Course| {
            let mut scenario = Scenario::default();
            scenario.course = course;
            scenario.marks.extend(
                MARKS
                    .into_iter()
                    .flat_map(|(mark, key)| all(key).map(move |name| (name, mark))),
            );
            scenario
        };
        Self {
            trail: all("from").zip(all("through")).zip(inner).map(visit).collect(),
            selection: all("node")
                .map(Subject::Node)
                .chain(all("group").map(Subject::Group))
                .chain(all("policy").map(Subject::Policy))
                .collect(),
            area,
            rehearsal: course.or(all("workflow").next().map(Course::Workflow)).map(scenario),
            shows_yaml: all("show").any(|word| word == "yaml"),
            shows_flow: all("show").any(|word| word == "flow"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_parameter_that_was_released_is_read_and_written() {
        let written = "from=a.yaml&through=x&from=b.yaml&through=y&node=web&group=g&policy=p&area=-10_0_300_200\
            &rehearse=update&changed=web&fail=db&fail-refresh=app&unscheduled=log&show=yaml&show=flow";
        let pairs: Vec<(&str, String)> = written
            .split('&')
            .filter_map(|pair| pair.split_once('='))
            .map(|(key, value)| (key, value.into()))
            .collect();
        let unknown = [("later".to_owned(), "1".to_owned())];
        let viewpoint = Viewpoint::read(
            &Vec::from_iter(
                pairs
                    .iter()
                    .map(|(key, value)| (key.to_string(), value.clone()))
                    .chain(unknown),
            ),
            "c.yaml",
        );
        assert_eq!(
            Vec::from_iter(viewpoint.trail.iter().map(|visit| &visit.implementation)),
            ["b.yaml", "c.yaml"]
        );
        assert_eq!(viewpoint.pairs(), pairs);
    }
}
