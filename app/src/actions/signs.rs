//! The icon of each kind of thing, with the word or the CSS class that goes with it.

use icondata_core::Icon;
use icondata_lu as lucide;
use tela_core::TypeKind;
use tela_core::diff::Status;
use tela_core::picture::Alignment;
use tela_core::rehearsal::{Mark, Outcome};

use super::{Action, MARK_CHANGED, MARK_FAILING, MARK_FAILING_REFRESH, MARK_UNSCHEDULED};

/// Each mark of a rehearsal, with the action that sets it.
pub static MARKS: [(Mark, &Action); 4] = [
    (Mark::Changed, &MARK_CHANGED),
    (Mark::Failing, &MARK_FAILING),
    (Mark::FailingRefresh, &MARK_FAILING_REFRESH),
    (Mark::Unscheduled, &MARK_UNSCHEDULED),
];

pub static ALIGNMENTS: [(Alignment, &str, Icon); 8] = [
    (Alignment::Left, "Align left edges", lucide::LuAlignStartVertical),
    (Alignment::Centre, "Align centres", lucide::LuAlignCenterVertical),
    (Alignment::Right, "Align right edges", lucide::LuAlignEndVertical),
    (Alignment::Top, "Align top edges", lucide::LuAlignStartHorizontal),
    (Alignment::Middle, "Align middles", lucide::LuAlignCenterHorizontal),
    (Alignment::Bottom, "Align bottom edges", lucide::LuAlignEndHorizontal),
    (
        Alignment::Across,
        "Distribute across",
        lucide::LuAlignHorizontalDistributeCenter,
    ),
    (
        Alignment::Down,
        "Distribute down",
        lucide::LuAlignVerticalDistributeCenter,
    ),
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
        Status::Renamed => lucide::LuTextCursorInput,
        _ => lucide::LuPencil,
    }
}

pub fn type_icon(kind: TypeKind) -> Icon {
    match kind {
        TypeKind::Capability => lucide::LuPlug,
        TypeKind::Relationship => lucide::LuSpline,
        TypeKind::Data => lucide::LuBraces,
        TypeKind::Interface => lucide::LuWrench,
        TypeKind::Artifact => lucide::LuFileTerminal,
        TypeKind::Group => lucide::LuGroup,
        TypeKind::Policy => lucide::LuShield,
        _ => lucide::LuBox,
    }
}
