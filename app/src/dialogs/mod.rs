//! The modal dialogs. `shell/popups.rs` draws the one that is open, and gives it the stores and services that it uses.

mod completion;
mod compose;
mod confirm_edit;
mod deployment;
mod folder_sync;
mod house_rules;
mod keys;
mod left_out;
mod new_project;
mod profiles;
mod projects;
mod prompt;
mod replace_files;
mod services;
mod share;
mod sheet;
mod upgrade;
mod versions;

pub use completion::CompletionDialog;
pub use compose::ComposeDialog;
pub use confirm_edit::{ChangedMeaningDialog, SharedValueDialog};
pub use deployment::DeploymentDialog;
pub use folder_sync::{FolderConflictsDialog, FolderRemovalsDialog};
pub use house_rules::HouseRulesDialog;
pub use keys::KeysDialog;
pub use left_out::LeftOutDialog;
pub use new_project::NewProjectDialog;
pub use profiles::ProfilesDialog;
pub use projects::ProjectsDialog;
pub use prompt::PromptDialog;
pub use replace_files::ReplaceFilesDialog;
pub use services::ServicesDialog;
pub use share::ShareDialog;
pub use upgrade::UpgradeDialog;
pub use versions::VersionsDialog;

use crate::stores::popups::PopupStore;
use crate::widgets::close_open_dialog;

/// Closes the open dialog, menu or picker, and gives the focus back to the element that had it before.
pub fn close(popups: &PopupStore) {
    close_open_dialog();
    popups.clear();
}
