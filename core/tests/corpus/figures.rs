//! Writes the tables of `docs/conformance.md` from the results of the tests.

use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::{env, fs};

/// Held while a test reads or writes the page, since tests run in parallel.
static PAGE_LOCK: Mutex<()> = Mutex::new(());

/// Asserts that the page has this table below `<!-- figures: NAME -->`. With `TELA_UPDATE_FIGURES` set, it writes the
/// table there instead.
#[track_caller]
pub fn check_table(name: &str, headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) {
    let mut table = format!("| {} |\n|{}\n", headings.join(" | "), "---|".repeat(headings.len()));
    for row in rows {
        table += &format!("| {} |\n", row.join(" | "));
    }

    let _lock = PAGE_LOCK.lock().unwrap_or_else(PoisonError::into_inner);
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

/// How many attempts succeeded, out of how many.
#[derive(Clone, Copy, Debug, Default)]
pub struct SuccessRate {
    succeeded: usize,
    tried: usize,
}

impl SuccessRate {
    pub fn add(&mut self, has_succeeded: bool) {
        self.succeeded += usize::from(has_succeeded);
        self.tried += 1;
    }

    /// It is false if nothing was tried.
    pub fn is_at_least(self, percent: usize) -> bool {
        self.tried > 0 && self.succeeded * 100 >= self.tried * percent
    }

    /// The text for a table, such as `9 of 10`.
    pub fn cell(self) -> String {
        format!("{} of {}", self.succeeded, self.tried)
    }
}

impl FromIterator<bool> for SuccessRate {
    fn from_iter<I: IntoIterator<Item = bool>>(results: I) -> Self {
        let mut rate = Self::default();
        for result in results {
            rate.add(result);
        }
        rate
    }
}
