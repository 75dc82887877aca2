//! Timestamps: those of RFC 3339 in 2.0 (section 9.1.2.1), and the looser ones of YAML 1.1 in 1.x (section 3.3.1).

use std::ops::RangeInclusive;

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time, date};

use crate::grammar::Version;

const EPOCH: DateTime = date(1970, 1, 1).at(0, 0, 0, 0);

/// An instant, as the time since the start of 1970 in UTC. The library's own type ends before the year 9999 does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Timestamp(SignedDuration);

impl Timestamp {
    /// A date alone means its midnight in UTC.
    pub fn parse(text: &str, version: Version) -> Option<Self> {
        let is_strict = version.is_2();
        let separator = text.find(|character| matches!(character, 'T' | 't') || (!is_strict && is_blank(character)));
        let Some(separator) = separator else {
            return Some(Self(day(text, 2..=2)?.at(0, 0, 0, 0).duration_since(EPOCH)));
        };
        let widths = if is_strict { 2..=2 } else { 1..=2 };
        let rest = text[separator + 1..].trim_start_matches(|character| !is_strict && is_blank(character));
        let (clock, zone) = rest.split_at(rest.find(['Z', 'z', '+', '-']).unwrap_or(rest.len()));
        let clock = clock.trim_end_matches(|character| !is_strict && is_blank(character));

        let local = day(&text[..separator], widths.clone())?.to_datetime(time(clock, widths, is_strict)?);
        Some(Self(local.duration_since(EPOCH) - offset(zone, is_strict)?))
    }

    /// As RFC 3339 writes it in UTC, if that is within the year 9999.
    pub fn in_utc(self) -> Option<String> {
        EPOCH.checked_add(self.0).ok().map(|instant| format!("{instant}Z"))
    }
}

fn is_blank(character: char) -> bool {
    matches!(character, ' ' | '\t')
}

fn digits<T: std::str::FromStr>(text: &str, widths: RangeInclusive<usize>) -> Option<T> {
    let is_number = widths.contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit());
    text.parse().ok().filter(|_| is_number)
}

fn day(text: &str, widths: RangeInclusive<usize>) -> Option<Date> {
    let (year, rest) = text.split_once('-')?;
    let (month, day) = rest.split_once('-')?;
    Date::new(
        digits(year, 4..=4)?,
        digits(month, widths.clone())?,
        digits(day, widths)?,
    )
    .ok()
}

fn time(text: &str, hour_widths: RangeInclusive<usize>, is_strict: bool) -> Option<Time> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, "0"));
    if (is_strict && fraction.is_empty()) || !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let (hour, rest) = whole.split_once(':')?;
    let (minute, second) = rest.split_once(':')?;
    let second: i8 = digits(second, 2..=2)?;
    // A leap second counts as the one before it.
    let second = if second == 60 { 59 } else { second };
    let nanoseconds = format!("{fraction:0<9.9}").parse().ok()?;
    Time::new(digits(hour, hour_widths)?, digits(minute, 2..=2)?, second, nanoseconds).ok()
}

/// How far a zone is ahead of UTC. In 1.x, its minutes or all of it may be left out.
fn offset(zone: &str, is_strict: bool) -> Option<SignedDuration> {
    if matches!(zone, "Z" | "z") || (zone.is_empty() && !is_strict) {
        return Some(SignedDuration::ZERO);
    }
    let amount = zone.strip_prefix(['+', '-'])?;
    let (hours, minutes) = match amount.split_once(':') {
        Some(parts) => parts,
        None if is_strict => return None,
        None if amount.len() == 4 => amount.split_at_checked(2)?,
        None => (amount, "00"),
    };
    let hours: i64 = digits(hours, if is_strict { 2..=2 } else { 1..=2 }).filter(|&hours| hours < 24)?;
    let minutes: i64 = digits(minutes, 2..=2).filter(|&minutes| minutes < 60)?;
    let ahead = SignedDuration::from_mins(60 * hours + minutes);
    Some(if zone.starts_with('-') { -ahead } else { ahead })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_version_has_its_notations() {
        // Each text, with whether 1.3 and 2.0 take it.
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
            let taken = [Version::V1_3, Version::V2_0].map(|version| Timestamp::parse(text, version).is_some());
            assert_eq!(taken, [in_1, in_2], "{text}");
        }
    }

    #[test]
    fn the_offset_is_applied() {
        let instant = Timestamp::parse("2031-2-3 22:05:06.5 -5", Version::V1_3).unwrap();
        assert_eq!(instant.in_utc().as_deref(), Some("2031-02-04T03:05:06.5Z"));
    }
}
