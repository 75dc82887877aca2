//! Writes the tables of `docs/conformance.md` from the results of the tests.

use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::{env, fs};

/// Tests run in parallel, and all of them share the one page.
static PAGE: Mutex<()> = Mutex::new(());

/// Compares a table with the one below `<!-- figures: NAME -->` on the page. With `TELA_UPDATE_FIGURES` set, it takes
/// the place of that.
#[track_caller]
pub fn table(name: &str, headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) {
    let mut table = format!("| {} |\n|{}\n", headings.join(" | "), "---|".repeat(headings.len()));
    for row in rows {
        table += &format!("| {} |\n", row.join(" | "));
    }

    let _lock = PAGE.lock().unwrap_or_else(PoisonError::into_inner);
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/conformance.md");
    let mut page = fs::read_to_string(&path).unwrap();
    let marker = format!("<!-- figures: {name} -->\n");
    let start = page.find(&marker).unwrap_or_else(|| panic!("the page lacks {marker}")) + marker.len();
    let length: usize = page[start..]
        .split_inclusive('\n')
        .take_while(|line| line.starts_with('|'))
        .map(str::len)
        .sum();
    if env::var_os("TELA_UPDATE_FIGURES").is_some() {
        page.replace_range(start..start + length, &table);
        fs::write(path, page).unwrap();
    } else {
        assert!(
            page[start..start + length] == table,
            "set TELA_UPDATE_FIGURES to write the new figures:\n{table}"
        );
    }
}

/// How many of some trials succeeded.
#[derive(Clone, Copy, Debug, Default)]
pub struct Share {
    succeeded: usize,
    tried: usize,
}

impl Share {
    pub fn add(&mut self, has_succeeded: bool) {
        self.succeeded += usize::from(has_succeeded);
        self.tried += 1;
    }

    pub fn is_at_least(self, percent: usize) -> bool {
        self.tried > 0 && self.succeeded * 100 >= self.tried * percent
    }

    pub fn cell(self) -> String {
        format!("{} of {}", self.succeeded, self.tried)
    }
}

impl FromIterator<bool> for Share {
    fn from_iter<I: IntoIterator<Item = bool>>(results: I) -> Self {
        let mut share = Self::default();
        for result in results {
            share.add(result);
        }
        share
    }
}
