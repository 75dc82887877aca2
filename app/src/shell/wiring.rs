//! Says what follows each event of a store or a service. The emitters do not know their listeners, which is what keeps
//! the modules free of cycles.

use leptos::prelude::*;

use super::app::App;
use crate::platform::host_editor;
use crate::services::autosave::SaveEvent;
use crate::stores::document::DocumentEvent;
use crate::stores::mode::Mode;

/// Keeps the other stores in step with the document and the selection. This needs no browser.
pub(super) fn connect_stores(app: &'static App) {
    app.document.subscribe(move |event| match event {
        DocumentEvent::TextChanged { is_typing: true } => app.analyser.schedule_after_keystroke(),
        DocumentEvent::TextChanged { is_typing: false } => {
            // A node that is connected on the canvas must stay where it is.
            app.canvas.provisional_places.write_value().clear();
            app.analyser.schedule();
        }
        DocumentEvent::StepRecorded => {
            app.canvas.stop_fitting();
            app.notices.dismiss_transient();
        }
        DocumentEvent::FileOpened => {
            app.findings.clear();
            app.form.clear();
            app.mode.clear();
            app.rehearsal.clear();
            app.selection.clear();
            app.panes.close_side_file();
            app.canvas.provisional_places.write_value().clear();
            app.canvas.note_draft.set(None);
            app.canvas.fit_all();
            app.analyser.schedule();
        }
        DocumentEvent::PreviewToggled => {
            app.notices.dismiss_transient();
            app.panes.shows_welcome.set(false);
        }
        DocumentEvent::ProjectOpened => {
            app.notices.dismiss_transient();
            app.panes.shows_welcome.set(false);
            app.mode.set(Mode::Design);
            app.comparison.reset(app.document.snapshot());
            app.inventory.clear();
            app.conflicts.hide_list();
        }
        DocumentEvent::NeedsSaving(_) => {}
    });

    app.findings
        .subscribe(move |_| app.jobs.push(app.image_loader.reload()));

    let reload_form = move |_: &(), _: Option<&()>, _: Option<()>| app.jobs.push(app.form_loader.reload());
    // With nothing selected, the form is that of the service or of the workflow that is drawn.
    let whole_subject = Memo::new(move |_| app.diagram.whole_subject());
    let track_inspected = move || {
        app.selection.track();
        whole_subject.track();
    };
    Effect::watch(track_inspected, reload_form, false);
}

/// Connects the page to the editor that it runs in, which takes the place of the browser's storage.
pub(super) fn connect_editor(app: &'static App) {
    app.document.subscribe(move |event| app.editor_binding.follow(event));
    host_editor::listen(move |json| untrack(|| app.editor_binding.receive(&json)));
    // Regions of an older text would be wrong in this one.
    Effect::new(move || {
        if app.findings.is_analysed() && app.findings.is_readable() {
            let regions = app.selection.regions_in(&untrack(|| app.document.entry()));
            untrack(|| app.editor_binding.show_selection(regions));
        }
    });
}

/// Connects what needs the browser: its storage, and the address bar.
pub(super) fn connect_storage(app: &'static App) {
    app.document.subscribe(move |event| {
        if let DocumentEvent::NeedsSaving(kind) = event {
            app.autosave.save_open_design(kind);
        }
    });
    app.autosave.subscribe(move |event| match event {
        SaveEvent::Failed(cause) => app.exporter.offer_download_after(cause),
        SaveEvent::Outdated => app.tab_sync.catch_up(),
        SaveEvent::ContinuedAsCopy { original, name } => app.comparer.offer_comparison_with_other_tab(original, &name),
        SaveEvent::RecoveredAsCopy { copy, name } => app.projects.offer_recovered_copy(copy, &name),
    });
    app.findings
        .subscribe(move |_| app.profile_supplier.supply_missing_profiles());

    let is_worker_unavailable = Memo::new(move |_| app.findings.is_worker_unavailable());
    let resume = move |&is_unavailable: &bool, _: Option<&bool>, _: Option<()>| {
        if !is_unavailable {
            app.startup.resume_with_worker();
        }
    };
    Effect::watch(move || is_worker_unavailable.get(), resume, false);

    if !app.document.is_embedded() {
        app.edit_recovery.watch_open_file();
    }
}
