//! The icons of the core's enums, and the labels that go with some of them.

use icondata_core::Icon;
use icondata_lu as lucide;
use tela_core::TypeKind;
use tela_core::diagram::Alignment;
use tela_core::diff::ChangeStatus;
use tela_core::rehearsal::{Mark, Outcome};

/// How a mark of a rehearsal is shown, both on a card and on the button that sets it.
pub struct MarkStyle {
    pub mark: Mark,
    pub label: &'static str,
    pub icon: Icon,
}

pub static CHANGED: MarkStyle = MarkStyle {
    mark: Mark::Changed,
    label: "Changed",
    icon: lucide::LuPencil,
};
pub static FAILING: MarkStyle = MarkStyle {
    mark: Mark::Failing,
    label: "Failing",
    icon: lucide::LuZap,
};
pub static FAILING_REFRESH: MarkStyle = MarkStyle {
    mark: Mark::FailingRefresh,
    label: "Failing on refresh",
    icon: lucide::LuRefreshCwOff,
};
pub static UNSCHEDULED: MarkStyle = MarkStyle {
    mark: Mark::Unscheduled,
    label: "Unscheduled",
    icon: lucide::LuCalendarOff,
};
pub static MARK_STYLES: [&MarkStyle; 4] = [&CHANGED, &FAILING, &FAILING_REFRESH, &UNSCHEDULED];

/// Each way to align nodes, with its label and its icon.
pub static ALIGNMENTS: [(Alignment, &str, Icon); 8] = [
    (Alignment::Left, "Align left edges", lucide::LuAlignStartVertical),
    (Alignment::Centre, "Align centres", lucide::LuAlignCenterVertical),
    (Alignment::Right, "Align right edges", lucide::LuAlignEndVertical),
    (Alignment::Top, "Align top edges", lucide::LuAlignStartHorizontal),
    (Alignment::Middle, "Align middles", lucide::LuAlignCenterHorizontal),
    (Alignment::Bottom, "Align bottom edges", lucide::LuAlignEndHorizontal),
    (
        Alignment::DistributeHorizontally,
        "Distribute across",
        lucide::LuAlignHorizontalDistributeCenter,
    ),
    (
        Alignment::DistributeVertically,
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

pub fn status_icon(status: ChangeStatus) -> Icon {
    match status {
        ChangeStatus::Added => lucide::LuPlus,
        ChangeStatus::Removed => lucide::LuMinus,
        ChangeStatus::Renamed => lucide::LuTextCursorInput,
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
