//! The short syntax of a mount, `SOURCE:TARGET:MODE`.

/// The parts of a mount in the short syntax. They may contain variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShortMount<'a> {
    /// The name of a volume or a path on the host. An anonymous volume has none.
    pub source: Option<&'a str>,
    /// The path in the container.
    pub target: &'a str,
    /// The options, such as `ro,z`.
    pub mode: Option<&'a str>,
}

impl<'a> ShortMount<'a> {
    /// Splits a mount at its colons. Any text can be split, and joining the parts gives it again.
    pub fn parse(text: &'a str) -> Self {
        let Some((source, rest)) = split_at_colon(text) else {
            return Self {
                source: None,
                target: text,
                mode: None,
            };
        };
        let (target, mode) = split_at_colon(rest).map_or((rest, None), |(target, mode)| (target, Some(mode)));
        Self {
            source: Some(source),
            target,
            mode,
        }
    }
}

/// Whether the source of a mount names a volume, as opposed to a path on the host or a variable.
pub fn is_volume_name(source: &str) -> bool {
    super::is_valid_key(source) && !source.starts_with('.')
}

/// Splits at the first colon that is neither inside a variable nor after a drive letter, as in `C:\data`.
fn split_at_colon(text: &str) -> Option<(&str, &str)> {
    let mut open_braces = 0_usize;
    for (offset, character) in text.char_indices() {
        let follows_drive_letter = offset == 1 && text.starts_with(char::is_alphabetic);
        match character {
            '{' => open_braces += 1,
            '}' => open_braces = open_braces.saturating_sub(1),
            ':' if open_braces == 0 && !follows_drive_letter => return Some((&text[..offset], &text[offset + 1..])),
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_colon_in_a_variable_or_after_a_drive_letter_separates_nothing() {
        let parts = |text| {
            let mount = ShortMount::parse(text);
            (mount.source, mount.target, mount.mode)
        };
        assert_eq!(parts("/cache"), (None, "/cache", None));
        assert_eq!(parts("data:/data:ro,z"), (Some("data"), "/data", Some("ro,z")));
        assert_eq!(parts("${DIR:-./site}:/site"), (Some("${DIR:-./site}"), "/site", None));
        assert_eq!(parts(r"C:\site:D:\site:ro"), (Some(r"C:\site"), r"D:\site", Some("ro")));
    }
}
