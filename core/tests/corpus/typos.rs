//! One typo gives one error, on its line, that suggests the right word and whose fix restores the file.

use std::collections::BTreeMap;
use std::ops::Range;

use proptest::prelude::RngExt;
use regex::Regex;
use tela_core::{Edit, Reach};

use crate::cases::{self, Case};
use crate::figures::{self, Share};

/// The kind and the place of each word of a service template that can be misspelt. They are found from the text
/// and the graph alone, so that the checker has no say in what it is tested on.
fn words(case: &Case) -> Vec<(&'static str, Range<usize>)> {
    let (text, graph) = (case.text(), case.analyse().graph().unwrap_or_default());
    let mut words = Vec::new();
    let mut find = |kind: &'static str, pattern: &str, within: Range<usize>| {
        let found = Regex::new(pattern)
            .unwrap()
            .captures_iter(&text[within.clone()])
            .filter_map(|captures| captures.get(1))
            .collect::<Vec<_>>();
        let is_commented = |at: usize| text[..at].rsplit('\n').next().unwrap().contains('#');
        let ranges = found
            .into_iter()
            .map(|word| within.start + word.start()..within.start + word.end());
        words.extend(
            ranges
                .filter(|range| !is_commented(range.start))
                .map(|range| (kind, range)),
        );
    };
    for node in &graph.nodes {
        let range = node.region.start.offset..node.region.end.offset;
        let body = text[range.clone()]
            .lines()
            .skip(1)
            .find(|line| !line.trim().is_empty() && !line.trim().starts_with('#'))
            .unwrap_or_default();
        let indent = body.len() - body.trim_start().len();
        find("type", &format!(r"(?m)^ {{{indent}}}type: +([\w.:]+)"), range.clone());
        find(
            "keyname",
            &format!(r"(?m)^ {{{indent}}}(\w+):"),
            range.start + node.name.len()..range.end,
        );
        find("property", r"(?m)^ +properties: *\r?\n +([\w-]+):", range.clone());
        find("input", r"get_input: +([\w-]+)", range);
    }
    for edge in &graph.edges {
        find(
            "target",
            &format!(r"(?m)\A[^\n]*: +({0}) *\r?$", regex::escape(&edge.target)),
            edge.region.start.offset..edge.region.end.offset,
        );
        find(
            "target",
            &format!(r"(?m)^ +node: +({0}) *\r?$", regex::escape(&edge.target)),
            edge.region.start.offset..edge.region.end.offset,
        );
    }
    words
}

/// Drops, doubles, changes or swaps letters.
fn misspell(word: &str, at: usize, slip: usize) -> String {
    let mut letters: Vec<char> = word.chars().collect();
    let at = at % (letters.len() - 1);
    match slip {
        0 => _ = letters.remove(at),
        1 => letters.insert(at, letters[at]),
        2 => letters[at] = 'x',
        _ => letters.swap(at, at + 1),
    }
    letters.into_iter().collect()
}

#[test]
#[ignore = "needs the corpus"]
fn at_least_95_in_100_typos_give_one_error_with_the_right_word() {
    let all = cases::all();
    let mut dice = cases::dice();
    let mut shares: BTreeMap<&str, Share> = BTreeMap::new();
    for case in all
        .iter()
        .filter(|case| case.expect == "valid" && cases::errors(&case.analyse()).is_empty())
    {
        let text = case.text();
        for (kind, range) in words(case).into_iter().filter(|(_, range)| range.len() > 2) {
            let word = &text[range.clone()];
            let typo = misspell(word, dice.random_range(0..100), dice.random_range(0..4));
            // A slip that gives another word of the file, or breaks the YAML, is not a typo of this kind.
            if text
                .split(|character: char| !character.is_alphanumeric() && !"_-.".contains(character))
                .any(|other| other == typo)
                || typo.ends_with(':')
            {
                continue;
            }
            let analysis = case.analyse_as(&[&text[..range.start], &typo, &text[range.end..]].concat());
            let errors = cases::errors(&analysis);
            let is_right = matches!(errors.as_slice(), [error] if {
                let fixed = error.fix.clone().and_then(|fix| analysis.edit(&Edit::Fix(fix), Reach::All).ok());
                error.region.start.line == text[..range.start].matches('\n').count() + 1
                    && error.help == Some(format!("did you mean `{word}`?"))
                    && fixed.is_some_and(|change| change.files[0].1.text() == text)
            });
            shares.entry(kind).or_default().add(is_right);
            if !is_right {
                println!(
                    "{}: {word} as {typo}: {:?}",
                    case.path,
                    errors
                        .iter()
                        .map(|error| (&error.message, &error.help))
                        .collect::<Vec<_>>()
                );
            }
        }
    }
    assert_eq!(shares.len(), 5);
    assert!(shares.values().all(|share| share.is_at_least(95)), "{shares:?}");
    figures::table(
        "typos",
        &["Word", "Caught"],
        shares.iter().map(|(kind, share)| vec![kind.to_string(), share.cell()]),
    );
}
