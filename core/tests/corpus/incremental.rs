//! After edits of a real file, a workspace reports the same as a fresh analysis.

#[path = "../api/harness/random.rs"]
#[expect(dead_code, reason = "only the generator is needed here")]
mod random;
#[path = "../api/harness/typing.rs"]
mod typing;

use crate::{cases, services_in_use};

#[test]
#[ignore = "needs the corpus"]
fn after_any_run_of_edits_the_report_is_that_of_a_fresh_analysis() {
    let mut rng = random::SeededRng::new();
    let mut tally = typing::Tally::default();
    let single_files = cases::all().iter().map(|case| (&case.project, case.path.clone()));
    for (project, entry) in single_files.chain(services_in_use::entry_files()) {
        // A smaller service is read as a whole anyway.
        if project.analyse(&entry).unwrap().model().topology.nodes.len() > 4 {
            typing::compare_runs_of_edits(project, &entry, 2, &mut rng, &mut tally);
        }
    }
    assert!(tally.incremental > 100, "{tally:?}");
}
