//! Timestamps: those of RFC 3339 in 2.0 (section 9.1.2.1), and the looser ones of YAML 1.1 in 1.x (section 3.3.1).

use std::ops::RangeInclusive;

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time, date};

use crate::grammar::Version;

const EPOCH: DateTime = date(1970, 1, 1).at(0, 0, 0, 0);

/// An instant in time.
///
/// It is stored as the time since the start of 1970 in UTC, because `jiff::Timestamp` ends before the year 9999 does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Timestamp(SignedDuration);

impl Timestamp {
    /// Parses a timestamp in the notation of a version of TOSCA. A date alone means its midnight in UTC.
    pub fn parse(text: &str, version: Version) -> Option<Self> {
        let notation = if version.is_2() {
            Notation::Rfc3339
        } else {
            Notation::Yaml
        };
        let is_padding = |character: char| notation == Notation::Yaml && matches!(character, ' ' | '\t');

        let Some(separator) = text.find(|character| matches!(character, 'T' | 't') || is_padding(character)) else {
            // With no time, YAML too needs two digits for the month and the day.
            let midnight = parse_date(text, Notation::Rfc3339)?.at(0, 0, 0, 0);
            return Some(Self(midnight.duration_since(EPOCH)));
        };
        let rest = text[separator + 1..].trim_start_matches(is_padding);
        let (time, zone) = rest.split_at(rest.find(['Z', 'z', '+', '-']).unwrap_or(rest.len()));

        let date = parse_date(&text[..separator], notation)?;
        let time = parse_time(time.trim_end_matches(is_padding), notation)?;
        Some(Self(
            date.to_datetime(time).duration_since(EPOCH) - parse_offset(zone, notation)?,
        ))
    }

    /// The instant in the notation of RFC 3339, in UTC. Returns `None` if that is after the year 9999.
    pub fn in_utc(self) -> Option<String> {
        EPOCH.checked_add(self.0).ok().map(|instant| format!("{instant}Z"))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Notation {
    /// `2031-02-03T04:05:06-05:00`
    Rfc3339,
    /// Also `2031-2-3 4:05:06 -5`.
    Yaml,
}

impl Notation {
    /// How many digits a month, a day or an hour may have.
    fn widths(self) -> RangeInclusive<usize> {
        match self {
            Self::Rfc3339 => 2..=2,
            Self::Yaml => 1..=2,
        }
    }
}

fn parse_digits<T: std::str::FromStr>(text: &str, widths: RangeInclusive<usize>) -> Option<T> {
    let is_number = widths.contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit());
    if is_number { text.parse().ok() } else { None }
}

fn parse_date(text: &str, notation: Notation) -> Option<Date> {
    let (year, rest) = text.split_once('-')?;
    let (month, day) = rest.split_once('-')?;

    let year = parse_digits(year, 4..=4)?;
    let month = parse_digits(month, notation.widths())?;
    let day = parse_digits(day, notation.widths())?;
    Date::new(year, month, day).ok()
}

fn parse_time(text: &str, notation: Notation) -> Option<Time> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, "0"));
    if (notation == Notation::Rfc3339 && fraction.is_empty()) || !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let (hour, rest) = whole.split_once(':')?;
    let (minute, second) = rest.split_once(':')?;

    let hour = parse_digits(hour, notation.widths())?;
    let minute = parse_digits(minute, 2..=2)?;
    let second = match parse_digits(second, 2..=2)? {
        // A leap second counts as the second before it.
        60 => 59,
        second => second,
    };
    let nanoseconds = format!("{fraction:0<9.9}").parse().ok()?;
    Time::new(hour, minute, second, nanoseconds).ok()
}

/// How far a time zone is ahead of UTC. In YAML, the minutes or the whole zone may be left out.
fn parse_offset(zone: &str, notation: Notation) -> Option<SignedDuration> {
    if matches!(zone, "Z" | "z") || (zone.is_empty() && notation == Notation::Yaml) {
        return Some(SignedDuration::ZERO);
    }
    let amount = zone.strip_prefix(['+', '-'])?;
    let (hours, minutes) = match amount.split_once(':') {
        Some(parts) => parts,
        None if notation == Notation::Rfc3339 => return None,
        None if amount.len() == 4 => amount.split_at_checked(2)?,
        None => (amount, "00"),
    };

    let hours: i64 = parse_digits(hours, notation.widths()).filter(|&hours| hours < 24)?;
    let minutes: i64 = parse_digits(minutes, 2..=2).filter(|&minutes| minutes < 60)?;
    let offset = SignedDuration::from_mins(60 * hours + minutes);
    Some(if zone.starts_with('-') { -offset } else { offset })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_version_has_its_notations() {
        // Each text, with whether 1.3 and 2.0 accept it.
        let cases = [
            ("2031-02-03", true, true),
            ("9999-12-31T23:59:59-23:59", true, true),
            ("0000-01-01t00:00:00.123456789012z", true, true),
            ("2016-12-31T23:59:60Z", true, true),
            ("2031-2-3 4:05:06", true, false),
            ("2031-02-03T04:05:06", true, false),
            ("2031-02-03T04:05:06+0530", true, false),
            ("2031-02-03  04:05:06.10 -5", true, false),
            ("2031-2-3", false, false),
            ("2031-02-29", false, false),
            ("2031-02-03T24:00:00Z", false, false),
            ("2031-02-03T04:05Z", false, false),
            ("2031-02-03T04:05:06+24:00", false, false),
        ];
        for (text, in_1, in_2) in cases {
            let accepted = [Version::V1_3, Version::V2_0].map(|version| Timestamp::parse(text, version).is_some());
            assert_eq!(accepted, [in_1, in_2], "{text}");
        }
    }

    #[test]
    fn the_offset_is_applied() {
        let instant = Timestamp::parse("2031-2-3 22:05:06.5 -5", Version::V1_3).unwrap();
        assert_eq!(instant.in_utc().as_deref(), Some("2031-02-04T03:05:06.5Z"));
    }
}
