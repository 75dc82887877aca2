//! A typo gives one error, on its line. The error suggests the right word, and its fix restores the file.

use std::collections::BTreeMap;
use std::ops::Range;

use proptest::prelude::RngExt;
use proptest::test_runner::TestRng;
use regex::Regex;
use tela_core::{Edit, Reach};

use crate::cases::{Case, errors};
use crate::figures::SuccessRate;
use crate::{cases, figures};

/// A word of a service template that can be misspelt.
struct Word {
    /// The row of the table that it counts for.
    kind: &'static str,
    range: Range<usize>,
}

/// The words of a file. They are found from the text and the graph alone, so that the checks have no say in what they
/// are tested on.
fn words(case: &Case) -> Vec<Word> {
    let text = case.text();
    let graph = case.analyse().graph().unwrap_or_default();
    let is_in_comment = |offset: usize| text[..offset].rsplit('\n').next().unwrap().contains('#');

    let mut words = Vec::new();
    // Adds the first group of each match of a pattern in a part of the text.
    let mut find = |kind: &'static str, pattern: &str, within: Range<usize>| {
        let pattern = Regex::new(pattern).unwrap();
        for captures in pattern.captures_iter(&text[within.clone()]) {
            let found = captures.get(1).unwrap();
            let range = within.start + found.start()..within.start + found.end();
            if !is_in_comment(range.start) {
                words.push(Word { kind, range });
            }
        }
    };
    for node in &graph.nodes {
        let range = node.region.start.offset..node.region.end.offset;
        let mut body = text[range.clone()].lines().skip(1);
        let first_line = body
            .find(|line| !line.trim().is_empty() && !line.trim().starts_with('#'))
            .unwrap_or_default();
        let indent = first_line.len() - first_line.trim_start().len();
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
        let range = edge.region.start.offset..edge.region.end.offset;
        let target = regex::escape(&edge.target);
        find("target", &format!(r"(?m)\A[^\n]*: +({target}) *\r?$"), range.clone());
        find("target", &format!(r"(?m)^ +node: +({target}) *\r?$"), range);
    }
    words
}

/// The word with a random letter dropped, doubled, changed, or swapped with the next.
fn misspell(word: &str, rng: &mut TestRng) -> String {
    let mut letters: Vec<char> = word.chars().collect();
    let index = rng.random_range(0..100_usize) % (letters.len() - 1);
    match rng.random_range(0..4_usize) {
        0 => {
            letters.remove(index);
        }
        1 => letters.insert(index, letters[index]),
        2 => letters[index] = 'x',
        _ => letters.swap(index, index + 1),
    }
    letters.into_iter().collect()
}

/// A typo that gives another word of the file, or breaks the YAML, cannot be expected to get a suggestion.
fn is_fair_typo(text: &str, typo: &str) -> bool {
    let is_separator = |character: char| !character.is_alphanumeric() && !"_-.".contains(character);
    !typo.ends_with(':') && !text.split(is_separator).any(|word| word == typo)
}

/// Puts a typo in place of a word, and says what is wrong if it is not caught as this module promises.
fn check_typo(case: &Case, range: Range<usize>, typo: &str) -> Result<(), String> {
    let text = case.text();
    let (before, word, after) = (&text[..range.start], &text[range.clone()], &text[range.end..]);
    let analysis = case.analyse_with_text(&format!("{before}{typo}{after}"));

    let found = errors(&analysis);
    let [error] = found.as_slice() else {
        return Err(format!("there are {} errors: {found:?}", found.len()));
    };
    if error.region.start.line != before.matches('\n').count() + 1 {
        return Err(format!("the error is on another line: {error:?}"));
    }
    if error.help != Some(format!("did you mean `{word}`?")) {
        return Err(format!("the help is {:?}", error.help));
    }

    let fix = error.fix.clone().ok_or("there is no fix")?;
    let change = analysis
        .edit(&Edit::Fix(fix), Reach::All)
        .map_err(|refusal| refusal.to_string())?;
    if change.files[0].1.text() != text {
        return Err("the fix does not restore the file".to_owned());
    }
    Ok(())
}

#[test]
#[ignore = "needs the corpus"]
fn at_least_95_in_100_typos_give_one_error_with_the_right_word() {
    let mut rng = cases::seeded_rng();
    let mut rates: BTreeMap<&str, SuccessRate> = BTreeMap::new();
    for case in cases::valid_without_errors() {
        for Word { kind, range } in words(case).into_iter().filter(|word| word.range.len() > 2) {
            let word = &case.text()[range.clone()];
            let typo = misspell(word, &mut rng);
            if !is_fair_typo(case.text(), &typo) {
                continue;
            }
            let result = check_typo(case, range, &typo);
            rates.entry(kind).or_default().add(result.is_ok());
            if let Err(reason) = result {
                println!("{}: {word} as {typo}: {reason}", case.path);
            }
        }
    }
    assert_eq!(rates.len(), 5, "a kind of word was never tried: {rates:?}");
    assert!(rates.values().all(|rate| rate.is_at_least(95)), "{rates:?}");
    let rows = rates.iter().map(|(kind, rate)| vec![kind.to_string(), rate.cell()]);
    figures::check_table("typos", &["Word", "Caught"], rows);
}
