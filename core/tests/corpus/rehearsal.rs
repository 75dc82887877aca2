//! Comparing and rehearsing real services.

use tela_core::rehearsal::{Course, Outcome, Scenario};
use tela_core::{Edit, Reach};

use crate::cases::{all, errors};

#[test]
#[ignore = "needs the corpus"]
fn each_valid_service_deploys_whole_and_its_written_plan_does_too() {
    let cases = all();
    let mut planned = 0;
    for case in cases.iter().filter(|case| case.expect == "valid") {
        let analysis = case.analyse();
        if !errors(&analysis).is_empty() {
            continue;
        }
        let commented = case.analyse_as(&format!("# A header.\n{}", case.text()));
        assert_eq!(commented.diff(&analysis).differences, [], "{}", case.path);
        let rehearsal = analysis.rehearse(&Scenario::default(), None);
        assert!(
            rehearsal
                .node_outcomes
                .iter()
                .all(|node_outcome| node_outcome.outcome == Outcome::Applied),
            "{}",
            case.path
        );

        let Ok(change) = analysis.edit(
            &Edit::WritePlan {
                is_removal: false,
                unscheduled: Vec::new(),
            },
            Reach::Ask,
        ) else {
            continue;
        };
        let written = case.analyse_as(&change.files[0].1.text());
        assert_eq!(errors(&written), [], "{}", case.path);
        let mut scenario = Scenario::default();
        scenario.course = Course::Workflow(written.graph().unwrap().workflows.pop().unwrap());
        assert!(
            written
                .rehearse(&scenario, None)
                .node_outcomes
                .iter()
                .all(|node_outcome| node_outcome.outcome == Outcome::Applied),
            "{}",
            case.path
        );
        planned += 1;
    }
    assert!(planned > 100, "{planned}");
}
