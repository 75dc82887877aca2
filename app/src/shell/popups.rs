//! Draws the open popup, and hands each dialog the stores and services that it uses.

use leptos::prelude::*;

use super::app::App;
use crate::actions::Actions;
use crate::dialogs::{
    self, ChangedMeaningDialog, CompletionDialog, ComposeDialog, DeploymentDialog, FolderConflictsDialog,
    FolderRemovalsDialog, HouseRulesDialog, KeysDialog, LeftOutDialog, NewProjectDialog, ProfilesDialog,
    ProjectsDialog, PromptDialog, ReplaceFilesDialog, ServicesDialog, ShareDialog, SharedValueDialog, UpgradeDialog,
    VersionsDialog,
};
use crate::stores::popups::Popup;
use crate::widgets::{Menu, Picker};

pub(super) fn popup_layer(app: &'static App) -> impl IntoView {
    let on_close = Callback::new(move |()| dialogs::close(app.popups));
    // One popup may replace another of the same kind, and must not inherit its element. So each gets a new key.
    let numbered = Memo::new_with_compare(
        move |previous: Option<&(u64, _)>| (previous.map_or(0, |(number, _)| number + 1), app.popups.current()),
        |_, _| true,
    );
    let draw = move |(_, popup): (u64, Option<Popup>)| popup.map(|popup| popup_view(app, popup, on_close));
    view! { <For each=move || [numbered.get()] key=|(number, _)| *number children=draw /> }
}

fn popup_view(app: &'static App, popup: Popup, on_close: Callback<()>) -> AnyView {
    let &App {
        document,
        library,
        editor,
        projects,
        folder_sync,
        ..
    } = app;
    let refusals = app.form.refusals();
    match popup {
        Popup::Menu { at, groups } => view! { <Menu at groups on_close /> }.into_any(),
        Popup::Picker {
            at,
            placeholder,
            items,
            search,
        } => view! { <Picker at placeholder items search on_close /> }.into_any(),
        Popup::Prompt(prompt) => view! { <PromptDialog prompt on_close /> }.into_any(),
        Popup::SharedValue(request) => view! { <SharedValueDialog request editor on_close /> }.into_any(),
        Popup::ChangedMeaning(edit, planned_at) => {
            view! { <ChangedMeaningDialog edit planned_at editor on_close /> }.into_any()
        }
        Popup::FolderConflicts(question) => {
            view! { <FolderConflictsDialog question folder_sync on_close /> }.into_any()
        }
        Popup::FolderRemovals(question) => view! { <FolderRemovalsDialog question folder_sync on_close /> }.into_any(),
        Popup::LeftOut(files) => view! { <LeftOutDialog files on_close /> }.into_any(),
        Popup::Upgrade(preview, proposed_at) => {
            view! { <UpgradeDialog preview proposed_at upgrader=app.upgrader on_close /> }.into_any()
        }
        Popup::Share(snapshot, first_link) => {
            view! { <ShareDialog snapshot first_link sharer=app.sharer exporter=app.exporter on_close /> }.into_any()
        }
        Popup::ReplaceFiles(upload) => {
            view! { <ReplaceFilesDialog upload document uploads=app.uploads on_close /> }.into_any()
        }
        Popup::Deployment(preview) => {
            view! { <DeploymentDialog preview exporter=app.deployment_exporter on_close /> }.into_any()
        }
        Popup::Compose(export) => {
            view! { <ComposeDialog export exporter=app.deployment_exporter on_close /> }.into_any()
        }
        Popup::HouseRules(rules) => {
            view! { <HouseRulesDialog rules editor=app.house_rule_editor revealer=app.revealer on_close /> }.into_any()
        }
        Popup::Completion(preview, proposed_at) => {
            view! { <CompletionDialog preview proposed_at completer=app.completer on_close /> }.into_any()
        }
        Popup::NewProject => view! { <NewProjectDialog projects on_close /> }.into_any(),
        Popup::Services => {
            view! { <ServicesDialog inventory=app.inventory findings=app.findings navigator=app.navigator on_close /> }
                .into_any()
        }
        Popup::Projects => view! {
            <ProjectsDialog document library folder=app.folder projects actions=Actions::new(app) refusals on_close />
        }
        .into_any(),
        Popup::Versions => view! { <VersionsDialog library projects versions=app.versions on_close /> }.into_any(),
        Popup::Profiles => view! {
            <ProfilesDialog
                document
                library
                profiles=app.profiles
                libraries=app.profile_libraries
                supplier=app.profile_supplier
                projects
                editor
                refusals
                on_close
            />
        }
        .into_any(),
        Popup::Keys => view! { <KeysDialog on_close /> }.into_any(),
    }
}
