//! Values of the primitive type `version`, and their order (1.3 section 3.3.2).

use std::cmp::Ordering;

/// `major.minor[.fix[.qualifier[-build]]]`
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct VersionNumber {
    /// The major, minor and fix numbers.
    numbers: [u64; 3],
    qualifier: Option<String>,
    build: u64,
}

impl VersionNumber {
    pub fn parse(text: &str) -> Option<Self> {
        let mut parts = text.splitn(4, '.');
        let major = parse_number(parts.next()?)?;
        let minor = parse_number(parts.next()?)?;
        let fix = parts.next().map_or(Some(0), parse_number)?;
        let numbers = [major, minor, fix];
        let Some(rest) = parts.next() else {
            return Some(Self {
                numbers,
                qualifier: None,
                build: 0,
            });
        };

        // The qualifier can be any string, so only a number after the last dash is a build.
        let with_build = rest
            .rsplit_once('-')
            .and_then(|(qualifier, build)| Some((qualifier, parse_number(build)?)));
        let (qualifier, build) = with_build.unwrap_or((rest, 0));
        if qualifier.is_empty() || qualifier.ends_with('-') || qualifier.contains(char::is_whitespace) {
            return None;
        }
        Some(Self {
            numbers,
            qualifier: Some(qualifier.to_owned()),
            build,
        })
    }
}

fn parse_number(digits: &str) -> Option<u64> {
    if digits.starts_with('+') {
        None
    } else {
        digits.parse().ok()
    }
}

/// A version with a qualifier is older than the same version without one. Different qualifiers name different branches,
/// which have no order.
impl PartialOrd for VersionNumber {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        let release = |version: &Self| (version.numbers, version.qualifier.is_none());
        match release(self).cmp(&release(other)) {
            Ordering::Equal => (self.qualifier == other.qualifier).then(|| self.build.cmp(&other.build)),
            order => Some(order),
        }
    }
}
