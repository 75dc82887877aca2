//! Tela agrees with the corpus on which files are valid, but for a few where the specification decides otherwise.

use std::collections::BTreeMap;

use crate::cases::{self, MANUAL};

#[test]
fn the_verdicts_are_those_that_the_manual_gives() {
    let Some(all) = cases::all() else { return };
    let mut counts: BTreeMap<(&str, &str), (usize, usize)> = BTreeMap::new();
    let mut differing = Vec::new();
    for case in all.iter().filter(|case| case.expect != "none") {
        let agrees = cases::errors(&case.analyse()).is_empty() == (case.expect == "valid");
        let (agreed, tried) = counts.entry((&case.set, &case.expect)).or_default();
        (*agreed, *tried) = (*agreed + usize::from(agrees), *tried + 1);
        differing.extend((!agrees).then(|| case.path.rsplit('/').next().unwrap()));
    }
    let mut named: Vec<&str> = MANUAL
        .lines()
        .filter_map(|row| row.strip_prefix("| `")?.split_once(".yaml` |"))
        .map(|(stem, _)| stem)
        .collect();
    let mut differing: Vec<&str> = differing.into_iter().map(|name| name.trim_end_matches(".yaml")).collect();
    named.sort_unstable();
    differing.sort_unstable();
    assert_eq!(differing, named);
    for ((set, expect), (agreed, tried)) in counts {
        // A copy of the corpus may lack a file, so it is the disagreements that must add up.
        let start = format!("| `{set}` | {expect} | ");
        let figures = MANUAL.lines().find_map(|row| row.strip_prefix(&start)?.strip_suffix(" |")?.split_once(" of "));
        let misses = figures.map(|(agreed, tried)| tried.parse::<usize>().unwrap() - agreed.parse::<usize>().unwrap());
        assert_eq!(misses, Some(tried - agreed), "the manual should have {start}{agreed} of {tried} |");
    }
}
