//! The flows that involve several stores, the worker or the browser's storage.
//!
//! A service privately holds the stores and the services that it needs, and nothing else. `shell/app.rs` constructs them
//! in the order of their dependencies. Most flows run as jobs in one queue (`jobs`), so that each sees the result of the
//! one before. A plain method pushes its job and returns, and an `async` method is for use inside a job.

// What every flow builds on.
pub mod jobs;
pub mod worker;

// Keeping the findings up to date.
pub mod analyser;
pub mod auto_layout;
pub mod form_loader;
pub mod image_loader;
pub mod mode_results;
pub mod rename_follower;
pub mod service_list;

// What the panes show besides the stores.
pub mod annotations;
pub mod empty_states;

// Going to a mode, a subject or a file.
pub mod assistance;
pub mod locator;
pub mod mode_switcher;
pub mod navigator;
pub mod nesting;
pub mod revealer;

// Changing the design.
pub mod change_applier;
pub mod clipboard;
pub mod completer;
pub mod conflict_resolver;
pub mod edit_backup;
pub mod edit_planner;
pub mod editor;
pub mod flattener;
pub mod house_rule_editor;
pub mod mover;
pub mod note_editor;
pub mod project_files;
pub mod undo;
pub mod upgrader;

// Keeping projects in the browser and on disk.
pub mod autosave;
pub mod bookmarks;
pub mod edit_recovery;
pub mod folder_sync;
pub mod project_storage;
pub mod projects;
pub mod tab_sync;
pub mod versions;

// Running inside an editor.
pub mod editor_binding;

// My profiles.
pub mod profile_catalog;
pub mod profile_libraries;
pub mod profile_supplier;

// What comes in and what goes out.
pub mod comparer;
pub mod deployment_exporter;
pub mod exporter;
pub mod importer;
pub mod link_opener;
pub mod merger;
pub mod picture_exporter;
pub mod sharer;
pub mod unsent_files;
pub mod upload_reader;
pub mod uploads;
pub mod viewpoints;

// Starting, and starting again once the worker has recovered.
pub mod startup;

/// Declares a service that has no state of its own. Each field becomes a `&'static` reference to the type that it
/// names, and `new` takes those references in the same order.
macro_rules! service {
    ($(#[$doc:meta])* $visibility:vis struct $name:ident { $($field:ident: $dependency:ty,)+ }) => {
        $(#[$doc])*
        $visibility struct $name {
            $($field: &'static $dependency,)+
        }

        impl $name {
            #[allow(clippy::too_many_arguments)]
            pub fn new($($field: &'static $dependency),+) -> &'static Self {
                Box::leak(Box::new(Self { $($field),+ }))
            }
        }
    };
}
pub(crate) use service;
