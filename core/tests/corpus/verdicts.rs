//! Tela agrees with the corpus on which files are valid, except for a few where the specification decides otherwise.

use std::collections::BTreeMap;

use crate::cases::{Verdict, errors};
use crate::figures::SuccessRate;
use crate::{cases, figures};

/// The files on which Tela differs, each with the reason.
const DIFFERENCES: &[(&str, &str)] = &[
    (
        "requirement-assignment-alloc.yaml",
        "It allocates a property that the capability lacks (2.0 section 8.5.5).",
    ),
    (
        "requirement-assignment-filter.yaml",
        "`SELF` in a requirement's filter is the relationship (2.0 section 8.6), which has no attribute `host`.",
    ),
    ("requirement-assignment-full.yaml", "The same, with `database`."),
    (
        "s121.yaml",
        "It assigns properties that its artifact type does not define (2.0 sections 9.4 and 12.2).",
    ),
    (
        "s36.yaml",
        "It uses `my:k8s:Pod`, and the file imported as `k8s` defines no type (2.0 section 6.8.4).",
    ),
    (
        "s41.yaml",
        "It assigns an interface that its relationship type does not define (2.0 section 11.3).",
    ),
    (
        "s70.yaml",
        "A scalar type has `prefixes` and two units (2.0 section 9.1.2.2). The suite's own \
         `scalar-invalid-prefixes-with-multiple-units` is invalid for just that.",
    ),
    (
        "schema-definition-map-bad-entry-schema-inv.yaml",
        "A map's entries are integers. Only its keys must be strings (2.0 section 9.3).",
    ),
    (
        "test_attributes_inheritance.yaml",
        "`yes` is given to an integer (1.3 section 3.3.1).",
    ),
    (
        "test_custom_datatypes_nested_datatype_error.yaml",
        "A number is given to a string, which in 1.x is [a warning](tosca.md#what-is-only-a-warning).",
    ),
];

#[test]
#[ignore = "needs the corpus"]
fn the_verdicts_differ_only_where_the_specification_decides_otherwise() {
    let mut rates: BTreeMap<(&str, Verdict), SuccessRate> = BTreeMap::new();
    let mut differing = Vec::new();
    for case in cases::all() {
        let Some(expected) = case.expected else { continue };
        let actual = if errors(&case.analyse()).is_empty() {
            Verdict::Valid
        } else {
            Verdict::Invalid
        };
        rates.entry((&case.set, expected)).or_default().add(actual == expected);
        if actual != expected {
            let file_name = case.path.rsplit('/').next().unwrap();
            differing.push((file_name, expected));
        }
    }
    differing.sort_unstable();
    let names: Vec<&str> = differing.iter().map(|(name, _)| *name).collect();
    let explained_names: Vec<&str> = DIFFERENCES.iter().map(|(name, _)| *name).collect();
    assert_eq!(names, explained_names);

    let rows = rates
        .iter()
        .map(|((set, expected), rate)| vec![format!("`{set}`"), expected.word().to_owned(), rate.cell()]);
    figures::check_table("verdicts", &["Set", "Expected", "Tela agrees"], rows);

    let explained = differing.iter().zip(DIFFERENCES);
    let rows = explained.map(|((name, expected), (_, reason))| {
        vec![format!("`{name}`"), expected.word().to_owned(), reason.to_string()]
    });
    figures::check_table("differences", &["File", "Expected", "Why Tela says otherwise"], rows);
}
