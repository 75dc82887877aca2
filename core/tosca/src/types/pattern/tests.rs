//! What patterns mean, with Python's `re` and Java's `Pattern` as the reference.

use proptest::prelude::*;

use super::*;

fn matches_whole(pattern: &str, text: &str) -> Option<bool> {
    PatternMatcher::default().matches(pattern, text, MatchExtent::Whole)
}

#[test]
fn a_pattern_means_what_it_does_in_python_or_java() {
    // Each pattern, with a text that it matches and one that it does not.
    let cases = [
        (r"\<[a-z]+\>", "<tag>", "tag"),
        (r"\A\d+\Z", "12", "12a"),
        (r"\p{Latin}+", "Zoë", "Зоя"),
        (r"\p{IsCyrillic}+", "Зоя", "Zoë"),
        (r"\p{Alnum}\P{Upper}", "1a", "1A"),
        (r"\w+", "né_1", "n e"),
        (r"(?a)\w+", "ne", "né"),
        (r"(?!-)[a-z-]{1,63}(?<!-)", "a-b", "ab-"),
        (r"(?=.*\d)(?=.*[A-Z]).{4,}", "abC1", "abc1"),
        (r"(?P<quote>['`]).*(?P=quote)", "'a'", "'a`"),
        (r"(a|b)\1", "bb", "ab"),
        (r"[\w-.]+", "a-.", "a,"),
        (r"[][]+", "[]", "a"),
        (r"[a-z&&[^x]]+", "ab", "ax"),
        (r"[+--~~]+", ",~", "a"),
        (r"[[:alpha:]]+", "xy", "x1"),
        (r"\Q1+1\E", "1+1", "11"),
        (r"a{,2}\{x}{", "a{x}{", "aaa{x}{"),
        (r"\h\101\x42\u0043", " ABC", "aABC"),
        ("(?ix) a b  # a comment with a (", "AB", "a b"),
        (r"a*+b|c", "aab", "ac"),
    ];
    for (pattern, matching, not_matching) in cases {
        assert_eq!(PatternMatcher::error(pattern), None, "{pattern}");
        assert_eq!(matches_whole(pattern, matching), Some(true), "{pattern}");
        assert_eq!(matches_whole(pattern, not_matching), Some(false), "{pattern}");
    }
}

#[test]
fn a_dollar_matches_before_a_final_line_break_unless_the_whole_text_must_match() {
    assert_eq!(
        PatternMatcher::default().matches("^a$", "a\n", MatchExtent::AnyPart),
        Some(true)
    );
    assert_eq!(matches_whole("^a$", "a\n"), Some(false));
}

#[test]
fn long_repetitions_are_counted_exactly() {
    for letter in ["a", "é"] {
        assert_eq!(matches_whole(r"[\w.-]{1,512}", &letter.repeat(512)), Some(true));
        assert_eq!(matches_whole(r"[\w.-]{1,512}", &letter.repeat(513)), Some(false));
    }
    assert_eq!(
        matches_whole(r"(?!-)[\w.-]{1,512}(?<!-)", &"a".repeat(513)),
        Some(false)
    );
    assert_eq!(matches_whole(".{1,65535}", "short"), Some(true));
}

#[test]
fn a_match_that_would_take_too_long_is_unknown() {
    let text = "a".repeat(60);
    assert_eq!(matches_whole("(a+)+b", &text), Some(false));
    assert_eq!(matches_whole(r"(a|aa|(?=a)a)+\1b", &text), None);
    assert_eq!(matches_whole("(?:(?=.*a).)*", &"a".repeat(100_000)), None);
    assert_eq!(matches_whole("(?:(?=.*a{1,2000}$).)*b", &"a".repeat(4000)), None);
    assert_eq!(
        PatternMatcher::error("((a{999}){999}){999}"),
        Some(PatternError::Unsupported)
    );
}

#[test]
fn a_pattern_is_malformed_only_if_neither_language_reads_it() {
    for pattern in ["[a-", "(a", "a)(b", "*a", "a**", "[z-a]", "a{3,2}", "a\\"] {
        assert!(
            matches!(PatternMatcher::error(pattern), Some(PatternError::Malformed(_))),
            "{pattern}"
        );
    }
    assert_eq!(PatternMatcher::error(r"\p{InGreek}\X"), Some(PatternError::Unsupported));
}

proptest! {
    #[test]
    fn a_pattern_with_an_error_gives_no_result(pattern in r"[\\\[\](){}?*+|^$.,&:<>=!#P0-3abpxQEé-]{0,12}") {
        let result = matches_whole(&pattern, "ab");
        prop_assert!(PatternMatcher::error(&pattern).is_none() || result.is_none());
    }
}
