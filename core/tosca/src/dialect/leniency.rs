//! The rules that the tools of a dialect do not enforce, and in which sections.

use crate::diagnostic::Rule;
use crate::grammar::Section;

/// How to report a breach of the specification that the tools accept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Treatment {
    /// The tools do not notice the breach. It may still be a mistake, so it is a warning.
    Overlooked,
    /// The dialect is meant to be written this way, so nothing is reported.
    Intended,
}

/// Some rules that a dialect does not enforce within some sections.
#[derive(Debug)]
pub(super) struct Leniency {
    rules: &'static [Rule],
    /// The leniency applies at any depth inside any of these sections.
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

    /// Whether the leniency applies to a breach of `rule` that is nested inside `sections`.
    pub(super) fn covers(&self, rule: Rule, sections: &[&Section]) -> bool {
        self.rules.contains(&rule) && self.sections.iter().any(|section| sections.contains(section))
    }
}
