//! Services as the users of particular tools write them.
//!
//! [`alien4cloud`], [`winery`] and [`parents`] each cover a dialect that differs much from the standard. [`others`] has
//! the rest, and what holds for all dialects.

mod alien4cloud;
mod others;
mod parents;
mod winery;

use tela_core::{Analysis, Edit, Reach};

/// Each problem as `FILE:LINE SEVERITY RULE: MESSAGE`.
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

/// The new text after an edit that must change exactly one file.
#[track_caller]
fn edited(analysis: &Analysis, edit: Edit) -> String {
    let change = analysis.edit(&edit, Reach::Ask).unwrap();
    assert_eq!(change.files.len(), 1, "{edit:?}");
    change.files[0].1.text()
}
