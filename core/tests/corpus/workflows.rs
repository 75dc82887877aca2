//! Editing the steps of every real workflow.

use std::collections::BTreeSet;

use tela_core::{Analysis, ConnectionStart, Edit, EditError, Project, Reach, Subject, WorkflowEdit};

use crate::cases::{errors, with_change};
use crate::services_in_use::all_entry_files;

/// Each workflow is edited at this many of its steps.
const STEPS_PER_WORKFLOW: usize = 2;

struct EditedWorkflow<'a> {
    project: Project,
    entry: &'a str,
    name: &'a str,
}

impl EditedWorkflow<'_> {
    fn analyse(&self) -> Analysis {
        self.project.analyse(self.entry).unwrap()
    }

    fn apply(&mut self, edit: &Edit) -> Result<Vec<Subject>, EditError> {
        let change = self.analyse().edit(edit, Reach::Here)?;
        let created = change.created.clone();
        self.project = with_change(&self.project, change);
        Ok(created)
    }

    fn change(&mut self, edit: WorkflowEdit) -> Result<Vec<Subject>, EditError> {
        self.apply(&Edit::Workflow(self.name.to_owned(), edit))
    }

    fn transitions(&self) -> BTreeSet<[String; 3]> {
        let edges = self.analyse().workflow_graph(self.name).unwrap().edges;
        edges
            .into_iter()
            .map(|edge| [edge.source, edge.requirement, edge.target])
            .collect()
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_step_is_inserted_without_an_error_and_moving_it_and_deleting_it_restores_the_order() {
    let mut inserted_count = 0;
    for (project, entry) in all_entry_files() {
        let analysis = project.analyse(&entry).unwrap();
        let topology = analysis.graph().unwrap_or_default();
        for name in &topology.workflows {
            let graph = analysis.workflow_graph(name).unwrap();
            assert!(
                analysis.form(&Subject::Workflow(name.clone())).is_some(),
                "{entry}: {name}"
            );

            for edge in graph.edges.iter().take(STEPS_PER_WORKFLOW) {
                let mut workflow = EditedWorkflow {
                    project: project.clone(),
                    entry: &entry,
                    name,
                };
                let before = workflow.transitions();
                let after = Some(ConnectionStart::Relationship {
                    source: edge.source.clone(),
                    position: edge.position,
                });
                let created = workflow.change(WorkflowEdit::AddStep {
                    target: topology.nodes[0].name.clone(),
                    after,
                });
                let created = created.unwrap_or_else(|error| panic!("{entry}: {name}: {error}"));
                let [Subject::Step { name: step, .. }] = &created[..] else {
                    panic!("{entry}: {created:?}")
                };
                assert!(workflow.analyse().form(&created[0]).is_some(), "{entry}: {name}");
                assert_eq!(
                    errors(&workflow.analyse()).len(),
                    errors(&analysis).len(),
                    "{entry}: {name}"
                );

                // The next step may wait for others too, and then cannot change places.
                if workflow.change(WorkflowEdit::MoveLater(step.clone())).is_ok() {
                    assert!(workflow.transitions().contains(&[
                        edge.target.clone(),
                        "on_success".to_owned(),
                        step.clone()
                    ]));
                }
                workflow.apply(&Edit::Delete(created)).unwrap();
                assert_eq!(workflow.transitions(), before, "{entry}: {name}");
                inserted_count += 1;
            }
        }
    }
    assert!(inserted_count > 30, "only {inserted_count} steps were inserted");
}
