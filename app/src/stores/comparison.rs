//! The version that the design is compared with, and the differences.

use std::sync::Arc;

use leptos::prelude::*;
use tela_core::diff::{Diff, DiffItem, Difference};
use tela_core::resolved::DefinitionKind;
use tela_core::view::Problem;
use tela_core::{Design, Region};
use tela_worker::Comparison;

use super::leak;

/// The version that the design is compared with.
#[derive(Clone)]
pub struct Baseline {
    /// Words that can follow "compared with".
    pub title: String,
    pub design: Design,
}

/// Which side of a comparison the open project is on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OurSide {
    #[default]
    Newer,
    /// The differences lead from the project to the baseline, as for a link that has come back.
    Older,
}

impl OurSide {
    pub fn opposite(self) -> Self {
        match self {
            Self::Newer => Self::Older,
            Self::Older => Self::Newer,
        }
    }

    /// The path of a difference's file in the open project.
    pub fn file(self, difference: &Difference) -> Option<&String> {
        match self {
            Self::Newer => difference.new_file.as_ref(),
            Self::Older => difference.old_file.as_ref(),
        }
    }

    /// The text of a difference in the open project.
    pub fn region(self, difference: &Difference) -> Option<&Region> {
        match self {
            Self::Newer => difference.new_region.as_ref(),
            Self::Older => difference.old_region.as_ref(),
        }
    }

    /// The name of a difference's item in the open project.
    pub fn name(self, difference: &Difference) -> &str {
        match (self, &difference.old_name) {
            (Self::Older, Some(old_name)) => old_name,
            _ => &difference.name,
        }
    }

    /// The node that a difference is in, if it is in one.
    pub fn node(self, difference: &Difference) -> Option<&str> {
        match &difference.item {
            DiffItem::Definition(DefinitionKind::Node) => Some(self.name(difference)),
            DiffItem::Relationship { source, .. } => Some(source),
            _ => None,
        }
    }
}

#[derive(Default)]
pub struct ComparisonStore {
    /// The project as it was when it was opened.
    opened: StoredValue<Option<Design>>,
    baseline: RwSignal<Option<Baseline>>,
    our_side: RwSignal<OurSide>,
    diff: RwSignal<Arc<Diff>>,
    parse_error: RwSignal<Option<Problem>>,
}

impl ComparisonStore {
    pub fn new() -> &'static Self {
        leak(Self::default())
    }

    /// The project as it was when it was opened. `None` until one has been.
    pub fn opened_version(&self) -> Option<Baseline> {
        Some(Baseline {
            title: "the version that was opened".to_owned(),
            design: self.opened.get_value()?,
        })
    }

    pub fn baseline(&self) -> Option<Baseline> {
        self.baseline.get()
    }

    pub fn baseline_title(&self) -> Option<String> {
        self.baseline.read().as_ref().map(|baseline| baseline.title.clone())
    }

    pub fn our_side(&self) -> OurSide {
        self.our_side.get()
    }

    /// A design and the baseline, as the worker takes them.
    pub fn against(&self, ours: Design) -> Option<Box<Comparison>> {
        Some(Box::new(Comparison {
            ours,
            other: self.baseline()?.design,
            is_other_newer: self.our_side() == OurSide::Older,
        }))
    }

    pub fn diff(&self) -> Arc<Diff> {
        self.diff.get()
    }

    /// Why the baseline's version of the open file cannot be parsed, if it cannot.
    pub fn parse_error(&self) -> Option<Problem> {
        self.parse_error.get()
    }

    /// Makes a project that has just been opened its own baseline.
    pub fn reset(&self, opened: Design) {
        self.set_opened_version(opened);
        self.set_baseline(self.opened_version(), OurSide::Newer);
    }

    pub fn set_opened_version(&self, design: Design) {
        self.opened.set_value(Some(design));
    }

    pub fn set_baseline(&self, baseline: Option<Baseline>, our_side: OurSide) {
        self.baseline.set(baseline);
        self.our_side.set(our_side);
    }

    pub fn set_result(&self, diff: Diff, parse_error: Option<Problem>) {
        self.diff.set(Arc::new(diff));
        self.parse_error.set(parse_error);
    }
}
