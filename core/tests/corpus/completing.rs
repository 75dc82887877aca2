//! Completing the topology of every real service.

use tela_core::{Edit, ProposedTarget, Reach};

use crate::cases::{errors, with_change};
use crate::services_in_use::all_entry_files;

#[test]
#[ignore = "needs the corpus"]
fn completing_adds_what_was_proposed_and_no_error_but_values_to_fill_in() {
    let (mut faults, mut completed_count) = (Vec::new(), 0);
    for (project, entry) in all_entry_files() {
        let before = project.analyse(&entry).unwrap();
        let mut proposals = before.topology_completion(&[]).proposals;
        proposals.retain(|proposal| proposal.choice.target != ProposedTarget::Nothing);
        if proposals.is_empty() {
            continue;
        }
        let change = before.edit(&Edit::Complete(Vec::new()), Reach::Here);
        let change = change.unwrap_or_else(|error| panic!("{entry}: {error}"));
        let after = with_change(project, change).analyse(&entry).unwrap();

        let edge_counts = [&before, &after].map(|analysis| analysis.graph().unwrap().edges.len());
        assert_eq!(edge_counts[1], edge_counts[0] + proposals.len(), "{entry}");
        let old_messages = Vec::from_iter(errors(&before).into_iter().map(|error| error.message));
        let mut added = errors(&after);
        added.retain(|error| error.rule != "missing-property" && !old_messages.contains(&error.message));
        faults.extend(added.iter().map(|error| format!("{entry}: {}", error.message)));
        completed_count += 1;
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(completed_count > 10, "only {completed_count} services were completed");
}
