//! The rules that the tools of a dialect do not enforce, and where.

use crate::diagnostic::Rule;
use crate::grammar::Section;

/// What becomes of a breach of the specification that the tools let pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Treatment {
    /// The tools do not notice it. It may still be a mistake, so it is a warning.
    Overlooked,
    /// It is how the dialect is meant to be written, so it is not reported.
    Intended,
}

#[derive(Debug)]
pub struct Leniency {
    rules: &'static [Rule],
    /// It holds at any depth inside one of these.
    sections: &'static [&'static Section],
    pub treatment: Treatment,
}

impl Leniency {
    pub(super) const fn overlooks(rules: &'static [Rule], sections: &'static [&'static Section]) -> Self {
        Self {
            rules,
            sections,
            treatment: Treatment::Overlooked,
        }
    }

    pub(super) const fn intends(rules: &'static [Rule], sections: &'static [&'static Section]) -> Self {
        Self {
            rules,
            sections,
            treatment: Treatment::Intended,
        }
    }

    pub(super) fn covers(&self, rule: Rule, sections: &[&Section]) -> bool {
        self.rules.contains(&rule) && self.sections.iter().any(|section| sections.contains(section))
    }
}
