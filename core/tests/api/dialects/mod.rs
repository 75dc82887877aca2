//! Services as the users of particular tools write them.

mod alien4cloud;
mod others;
mod parents;
mod winery;

use tela_core::{Analysis, Edit, Origin, Reach};

use crate::files::project;

fn analyse(files: &[(&str, &str)]) -> Analysis {
    project(files).analyse(files[0].0).unwrap()
}

fn problems(analysis: &Analysis) -> Vec<String> {
    let mut lines = Vec::new();
    for problem in analysis.problems() {
        let (file, line) = (&problem.region.file, problem.region.start.line);
        lines.push(format!(
            "{file}:{line} {:?} {}: {}",
            problem.severity, problem.rule, problem.message
        ));
    }
    lines
}

fn edited(analysis: &Analysis, edit: Edit) -> String {
    analysis.edit(&edit, Reach::Ask).unwrap().files[0].1.text().to_owned()
}

fn connect(source: &str, requirement: &str, target: &str) -> Edit {
    let origin = Origin::Requirement {
        node: source.to_owned(),
        name: requirement.to_owned(),
    };
    Edit::Connect {
        origin,
        node: target.to_owned(),
        port: None,
    }
}

fn edges(analysis: &Analysis) -> Vec<String> {
    let edges = analysis.graph().unwrap().edges;
    edges
        .iter()
        .map(|edge| format!("{} {} {}", edge.source, edge.requirement, edge.target))
        .collect()
}
