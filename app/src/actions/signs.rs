//! The icon of each kind of thing, with the word or the CSS class that goes with it.

use icondata_core::Icon;
use icondata_lu as lucide;
use tela_core::diff::Status;
use tela_core::rehearsal::{Mark, Outcome};
use tela_core::view::Family;

use super::{Action, MARK_CHANGED, MARK_FAILING, MARK_FAILING_REFRESH, MARK_UNSCHEDULED};

/// Each mark of a rehearsal, with the action that sets it.
pub static MARKS: [(Mark, &Action); 4] = [
    (Mark::Changed, &MARK_CHANGED),
    (Mark::Failing, &MARK_FAILING),
    (Mark::FailingRefresh, &MARK_FAILING_REFRESH),
    (Mark::Unscheduled, &MARK_UNSCHEDULED),
];

pub fn outcome_icon(outcome: Outcome) -> Icon {
    match outcome {
        Outcome::Applied => lucide::LuCheck,
        Outcome::Refreshed => lucide::LuRefreshCw,
        Outcome::Removed => lucide::LuTrash2,
        Outcome::Skipped => lucide::LuSkipForward,
        Outcome::Failed => lucide::LuX,
        _ => lucide::LuEqual,
    }
}

pub fn status_icon(status: Status) -> Icon {
    match status {
        Status::Added => lucide::LuPlus,
        Status::Removed => lucide::LuMinus,
        _ => lucide::LuPencil,
    }
}

/// A family's icon, and the CSS class that gives its colour.
pub fn family_icon(family: Family) -> (Icon, &'static str) {
    match family {
        Family::Compute => (lucide::LuServer, "compute"),
        Family::Container => (lucide::LuContainer, "container"),
        Family::Software => (lucide::LuCog, "software"),
        Family::Application => (lucide::LuAppWindow, "application"),
        Family::Database => (lucide::LuDatabase, "database"),
        Family::Storage => (lucide::LuHardDrive, "storage"),
        Family::Network => (lucide::LuNetwork, "network"),
        _ => (lucide::LuBox, "other"),
    }
}
