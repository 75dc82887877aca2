//! Declares every action with its label, its icon and its keys. Ctrl+K and the list of keys show them in this order.

use icondata_core::Icon;
use icondata_lu::*;

use super::chord::{Chord, key};
use crate::icons::{CHANGED, FAILING, FAILING_REFRESH, UNSCHEDULED};
use crate::menu_item::MenuItem;

macro_rules! actions {
    ($($name:ident: $label:expr, $icon:expr, [$($chord:expr),*];)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Action {
            $($name,)+
        }

        impl Action {
            pub const ALL: &[Self] = &[$(Self::$name),+];

            pub fn label(self) -> &'static str {
                match self {
                    $(Self::$name => $label,)+
                }
            }

            pub fn icon(self) -> Icon {
                match self {
                    $(Self::$name => $icon,)+
                }
            }

            /// The first chord is the one that is shown.
            pub fn chords(self) -> &'static [Chord] {
                match self {
                    $(Self::$name => const { &[$($chord),*] },)+
                }
            }
        }
    };
}

actions! {
    AddNode: "Add a node", LuPlus, [key("A").on_canvas()];
    Rename: "Rename", LuPencil, [key("F2").everywhere()];
    Group: "Group", LuGroup, [key("G").command()];
    Duplicate: "Duplicate", LuCopy, [key("D").command()];
    AnotherLike: "Another like this", LuCopyPlus, [key("D").command().shift()];
    Connect: "Connect…", LuSpline, [key("L").on_canvas()];
    Copy: "Copy", LuClipboardCopy, [key("C").command().clipboard_event()];
    Cut: "Cut", LuScissors, [key("X").command().clipboard_event()];
    Paste: "Paste", LuClipboardPaste, [key("V").command().clipboard_event()];
    Delete: "Delete", LuTrash2, [key("Delete").on_canvas(), key("Backspace").on_canvas()];
    EnterImplementation: "Enter the implementation", LuLogIn, [key("ArrowDown").command()];
    LeaveImplementation: "Back to the outer service", LuLogOut, [key("ArrowUp").command()];
    NewImplementation: "New implementation", LuFilePlus, [];
    Extract: "Extract as service…", LuPackagePlus, [key("E").command()];
    CompleteTopology: "Complete the topology…", LuWandSparkles, [];
    NewType: "New type…", LuPlus, [];
    DeriveType: "Derive a type…", LuGitBranchPlus, [];
    ChangeType: "Change type…", LuReplace, [];
    Upgrade: "Upgrade to TOSCA 2.0…", LuCircleArrowUp, [];
    Flatten: "Flatten", LuUngroup, [];
    DownloadFlattened: "Download the flattened service", LuDownload, [];
    KeepPreview: "Keep as a file", LuFilePlus, [];
    EndPreview: "Back to the design", LuX, [];

    Workflows: "Workflows", LuRoute, [key("W").on_canvas()];
    AddStep: "Add a step", LuPlus, [key("S").on_canvas()];
    MoveStepEarlier: "Run earlier", LuArrowUp, [key("PageUp").on_canvas()];
    MoveStepLater: "Run later", LuArrowDown, [key("PageDown").on_canvas()];
    DeleteWorkflow: "Delete the workflow", LuTrash2, [];
    CloseWorkflow: "Back to the topology", LuX, [];

    DesignMode: "Design", LuPencil, [key("1")];
    TypesMode: "Types", LuListTree, [key("T").on_canvas()];
    RehearseMode: "Rehearse", LuPlay, [key("2")];
    CompareMode: "Compare", LuGitCompare, [key("3")];
    RehearseEdits: "Rehearse my edits", LuPlay, [];
    MarkChanged: CHANGED.label, CHANGED.icon, [key("C")];
    MarkFailing: FAILING.label, FAILING.icon, [key("X")];
    MarkFailingRefresh: FAILING_REFRESH.label, FAILING_REFRESH.icon, [key("R")];
    MarkUnscheduled: UNSCHEDULED.label, UNSCHEDULED.icon, [key("U")];
    ClearMarks: "Clear all marks", LuEraser, [];
    PlayOrPause: "Play or pause", LuPlay, [key("P")];
    StepBack: "Step back", LuStepBack, [key(",")];
    StepOn: "Step on", LuStepForward, [key(".")];
    WritePlan: "Write as a workflow", LuFilePlus, [];

    SelectAll: "Select all", LuSquareDashed, [key("A").command()];
    Deselect: "Deselect", LuX, [key("Escape")];
    Undo: "Undo", LuUndo2, [key("Z").command().everywhere()];
    Redo: "Redo", LuRedo2, [key("Z").command().shift().everywhere(), key("Y").command().everywhere()];

    Arrange: "Arrange", LuWorkflow, [];
    ArrangeSelection: "Arrange these", LuWorkflow, [];
    Align: "Align or distribute…", LuAlignStartVertical, [];
    AddNote: "Add a note", LuStickyNote, [key("M").on_canvas()];
    AddFrame: "Add a frame", LuFrame, [key("M").shift().on_canvas()];
    ChooseCardValues: "Values on the cards…", LuTag, [];
    Nest: "Nest", LuPanelsTopLeft, [key("N").on_canvas()];
    Table: "Table", LuTable, [key("T").shift()];
    Fold: "Fold or unfold", LuChevronsDownUp, [key("H").on_canvas()];
    Focus: "Focus", LuFocus, [key("O").on_canvas()];
    EndFocus: "Show all", LuX, [key("O").shift().on_canvas()];
    Fit: "Fit", LuMaximize, [key("1").shift()];
    FitSelection: "Fit the selection", LuScan, [key("2").shift()];
    ZoomIn: "Zoom in", LuPlus, [key("+"), key("=")];
    ZoomOut: "Zoom out", LuMinus, [key("-")];
    ActualSize: "Zoom to 100%", LuSearch, [key("0").shift()];

    ShowYaml: "Show in YAML", LuCode, [];
    DataFlow: "Data flow", LuWaypoints, [key("F").on_canvas()];
    ToggleStrict: "Switch the style rules on or off", LuSpellCheck, [];
    ToggleLeftPane: "Show or hide palette and files", LuPanelLeft, [key("[")];
    ToggleRightPane: "Show or hide inspector and YAML", LuPanelRight, [key("]")];

    NewProject: "New project…", LuFilePlus, [];
    Projects: "Projects", LuLayers, [];
    Services: "Services of this project", LuLayoutList, [];
    HouseRules: "House rules…", LuScale, [];
    EditSettings: "Edit the settings in tela.yaml", LuSettings, [];
    OpenFiles: "Open files or an archive…", LuFileText, [key("O").command().everywhere()];
    OpenFolder: "Open a folder…", LuFolderOpen, [];
    OpenFolderCopy: "Open a copy of a folder…", LuFolders, [];
    NewFile: "New file…", LuFilePlus, [];
    AddFiles: "Add files…", LuFilePlus, [];
    AddFolder: "Add a folder…", LuFolderPlus, [];
    FindInFiles: "Find in files…", LuFilePlus, [];
    FindInFolder: "Find in a folder…", LuFolderPlus, [];
    LoadTrialValues: "Load trial values for the inputs…", LuSlidersHorizontal, [];
    Profiles: "My profiles", LuLibrary, [];
    FindInProfiles: "Find in my profiles", LuLibrary, [];
    Versions: "Earlier versions", LuHistory, [];
    CompareWithOpened: "Compare with the version that was opened", LuGitCompare, [];
    CompareWithFiles: "Compare with files or an archive…", LuFileText, [];
    CompareWithFolder: "Compare with a folder…", LuFolderOpen, [];
    CompareWithLink: "Compare with a link…", LuLink, [];
    MergeLink: "Merge a link…", LuGitMerge, [];
    ResolveConflicts: "Resolve conflicts", LuGitMerge, [];
    SwapCompared: "Swap older and newer", LuArrowUpDown, [];
    Download: "Download this file", LuDownload, [key("S").command().everywhere()];
    ExportForDeployment: "Export as TOSCA 1.3…", LuRocket, [];
    ExportCompose: "Export as Docker Compose…", LuContainer, [];
    DownloadCsar: "Download as a CSAR", LuPackage, [];
    DownloadCsarWithProfiles: "Download with the built-in profile", LuPackagePlus, [];
    DownloadAll: "Download all files as they are", LuFolderDown, [];
    DownloadForWinery: "Download this file with positions for Winery", LuLocateFixed, [];
    Save: "Save", LuSave, [key("S").command().shift().everywhere()];
    DownloadSvg: "Picture as SVG", LuImage, [];
    DownloadPng: "Picture as PNG", LuImage, [];
    DownloadDot: "Graph as DOT", LuNetwork, [];
    DownloadMermaid: "Graph as Mermaid", LuNetwork, [];
    DownloadHtml: "Document as HTML", LuBookOpenText, [];
    DownloadMarkdown: "Document as Markdown", LuBookOpenText, [];
    DownloadResolved: "Resolved service as JSON", LuBraces, [];
    CopyYaml: "Copy this file's YAML", LuClipboardCopy, [];
    Share: "Share", LuShare2, [];

    TryAgain: "Try again", LuRefreshCw, [];
    StopWaiting: "Stop waiting", LuCircleStop, [];

    Find: "Find a name, a value or a command", LuSearch, [key("K").command().everywhere(), key("/")];
    Keys: "Keys and gestures", LuKeyboard, [key("?")];
}

impl Action {
    /// The actions that set the marks of a rehearsal.
    pub const MARKS: [Self; 4] = [
        Self::MarkChanged,
        Self::MarkFailing,
        Self::MarkFailingRefresh,
        Self::MarkUnscheduled,
    ];

    /// Everything that a read-only view can do.
    pub const IN_READ_ONLY_VIEW: &[Self] = &[
        Self::EnterImplementation,
        Self::LeaveImplementation,
        Self::Deselect,
        Self::Fit,
        Self::FitSelection,
        Self::ZoomIn,
        Self::ZoomOut,
        Self::ActualSize,
        Self::ShowYaml,
        Self::DataFlow,
        Self::ToggleRightPane,
        Self::PlayOrPause,
        Self::StepBack,
        Self::StepOn,
        Self::Download,
        Self::Nest,
        Self::Fold,
        Self::Focus,
        Self::EndFocus,
        Self::Workflows,
        Self::CloseWorkflow,
        Self::Copy,
        Self::TryAgain,
        Self::StopWaiting,
    ];

    /// What the page leaves to an editor that it runs in: other projects, the files on the disk, and links to a site.
    pub const NOT_IN_EDITOR: &[Self] = &[
        Self::NewProject,
        Self::Projects,
        Self::Services,
        Self::OpenFiles,
        Self::OpenFolder,
        Self::OpenFolderCopy,
        Self::NewFile,
        Self::AddFiles,
        Self::AddFolder,
        Self::FindInFiles,
        Self::FindInFolder,
        Self::LoadTrialValues,
        Self::Profiles,
        Self::FindInProfiles,
        Self::Versions,
        Self::MergeLink,
        Self::Download,
        Self::ExportForDeployment,
        Self::DownloadCsar,
        Self::DownloadCsarWithProfiles,
        Self::DownloadAll,
        Self::Share,
    ];

    /// The first chord as the user reads it, such as `Ctrl+D`. It is empty if the action has no key.
    pub fn key_label(self) -> String {
        self.chords().first().map(Chord::to_string).unwrap_or_default()
    }

    /// A menu item that looks like this action, and runs `run`.
    pub fn menu_item(self, run: impl Fn() + Send + Sync + 'static) -> MenuItem {
        MenuItem::new(self.label(), run)
            .icon(self.icon())
            .detail(self.key_label())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_actions_share_a_chord() {
        let chords: Vec<&Chord> = Action::ALL.iter().flat_map(|action| action.chords()).collect();
        assert!(chords.len() > 30);
        for (index, chord) in chords.iter().enumerate() {
            assert!(!chords[..index].contains(chord), "{chord:?}");
        }
    }
}
