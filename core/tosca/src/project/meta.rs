//! `TOSCA.meta`, and manifests, which have the same blocks of keys and values (1.3 section 6.2, 2.0 section 17.2).

use std::ops::Range;

/// Where a package may have its `TOSCA.meta`.
pub const META_PATHS: [&str; 2] = ["TOSCA-Metadata/TOSCA.meta", "TOSCA.meta"];
pub const ENTRY: &str = "Entry-Definitions";
pub const OTHERS: &str = "Other-Definitions";

#[derive(Debug)]
pub struct Pair<'a> {
    pub key: &'a str,
    /// With its lines joined.
    pub value: String,
    /// Where the value is written.
    pub range: Range<usize>,
    pub line: usize,
}

#[derive(Debug, Default)]
pub struct Meta<'a>(pub Vec<Pair<'a>>);

impl<'a> Meta<'a> {
    /// A line that starts with a space goes on with the value before it.
    pub fn read(text: &'a str) -> Self {
        Self::read_lines(text, true)
    }

    /// The blocks of a manifest may be indented, so each line stands for itself.
    pub fn read_indented(text: &'a str) -> Self {
        Self::read_lines(text, false)
    }

    fn read_lines(text: &'a str, joins_lines: bool) -> Self {
        let (mut pairs, mut start, mut is_open): (Vec<Pair>, usize, bool) = (Vec::new(), 0, false);
        for (line, whole) in (1..).zip(text.split_inclusive('\n')) {
            let (content, end) = (whole.trim_end(), start + whole.trim_end().len());
            match (
                pairs.last_mut().filter(|_| is_open && content.starts_with([' ', '\t'])),
                content.split_once(':'),
            ) {
                (Some(last), _) => {
                    last.value = format!("{} {}", last.value, content.trim()).trim_start().to_owned();
                    last.range.end = end;
                }
                (None, Some((key, value))) => {
                    let value = value.trim_start();
                    pairs.push(Pair {
                        key: key.trim(),
                        value: value.to_owned(),
                        range: end - value.len()..end,
                        line,
                    });
                }
                (None, None) => {}
            }
            (start, is_open) = (start + whole.len(), joins_lines && !content.is_empty());
        }
        Self(pairs)
    }

    /// Packages differ in the case of their keys.
    pub fn get(&self, key: &str) -> Option<&Pair<'a>> {
        self.0.iter().find(|pair| pair.key.eq_ignore_ascii_case(key))
    }

    pub fn others(&self) -> Vec<String> {
        self.get(OTHERS).map(Pair::paths).unwrap_or_default()
    }
}

impl Pair<'_> {
    /// The value as one path from the root of the package.
    pub fn path(&self) -> String {
        tela_text::path::join("", self.value.trim_matches('"'))
    }

    /// The value as paths between spaces. One that has a space is in quotes.
    pub fn paths(&self) -> Vec<String> {
        let parts = self.value.split('"').enumerate();
        let words = parts.flat_map(|(index, part)| {
            if index % 2 == 1 {
                vec![part]
            } else {
                part.split_whitespace().collect()
            }
        });
        words.map(|word| tela_text::path::join("", word)).collect()
    }
}

/// The value of `Other-Definitions`.
pub fn listing<'p>(paths: impl IntoIterator<Item = &'p str>) -> String {
    let quoted = |path: &str| {
        if path.contains(' ') {
            format!("\"{path}\"")
        } else {
            path.to_owned()
        }
    };
    paths.into_iter().map(quoted).collect::<Vec<String>>().join(" ")
}
