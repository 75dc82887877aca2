//! Gives one spelling to the regular expressions that must match a whole string.
//!
//! A 1.x `pattern` always must, whereas `$matches` in 2.0 needs `^` and `$` for that.

/// The canonical form of a pattern that must match a whole string: `^(?:pattern)$`.
pub(super) fn anchored(mut pattern: &str) -> String {
    while let Some(inner) = without_anchors(pattern) {
        pattern = inner;
    }
    // This is how 1.x says that the pattern may match anywhere.
    if let Some(group) = pattern
        .strip_prefix(r"[\s\S]*")
        .and_then(|rest| rest.strip_suffix(r"[\s\S]*"))
        && let Some(inner) = group.strip_prefix("(?:").and_then(|rest| rest.strip_suffix(')'))
        && top_level_characters(group).as_deref() == Some("()")
    {
        return inner.to_owned();
    }
    format!("^(?:{pattern})$")
}

/// The part between the anchors of a pattern. Returns `None` if the pattern can match less than a whole string, as
/// `^a|b$` can.
pub(super) fn without_anchors(pattern: &str) -> Option<&str> {
    let inner = pattern.strip_prefix('^')?.strip_suffix('$')?;
    let top_level = top_level_characters(inner)?;
    match inner.strip_prefix("(?:").and_then(|rest| rest.strip_suffix(')')) {
        Some(grouped) if top_level == "()" => Some(grouped),
        _ => (!top_level.contains('|')).then_some(inner),
    }
}

/// A pattern without the contents of its groups and classes, and without the characters that are escaped: `a(b|c)\.`
/// gives `a()\`. Returns `None` if the pattern ends in a lone backslash.
fn top_level_characters(pattern: &str) -> Option<String> {
    let mut top_level = String::new();
    let mut depth = 0;
    let mut is_in_class = false;
    let mut characters = pattern.chars();
    while let Some(character) = characters.next() {
        match character {
            '\\' => {
                characters.next()?;
            }
            '[' | ']' => is_in_class = character == '[',
            _ if is_in_class => continue,
            ')' => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            top_level.push(character);
        }
        if character == '(' {
            depth += 1;
        }
    }
    Some(top_level)
}
