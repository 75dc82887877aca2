//! Constructs every store and service once, each from those that it depends on.

use futures::channel::mpsc::UnboundedReceiver;
use leptos::prelude::Set;
use tela_worker::{Transport, WorkerEvent};

use crate::pickers::{CardValuePicker, Finder, Pickers, Prompts, WorkflowEditor};
use crate::services::analyser::Analyser;
use crate::services::annotations::Annotator;
use crate::services::assistance::Assistance;
use crate::services::auto_layout::AutoLayout;
use crate::services::autosave::Autosave;
use crate::services::bookmarks::Bookmarks;
use crate::services::change_applier::ChangeApplier;
use crate::services::clipboard::Clipboard;
use crate::services::comparer::Comparer;
use crate::services::completer::Completer;
use crate::services::conflict_resolver::ConflictResolver;
use crate::services::deployment_exporter::DeploymentExporter;
use crate::services::edit_backup::EditBackup;
use crate::services::edit_planner::EditPlanner;
use crate::services::edit_recovery::EditRecovery;
use crate::services::editor::Editor;
use crate::services::editor_binding::EditorBinding;
use crate::services::empty_states::EmptyStates;
use crate::services::exporter::Exporter;
use crate::services::flattener::Flattener;
use crate::services::folder_sync::FolderSync;
use crate::services::form_loader::FormLoader;
use crate::services::house_rule_editor::HouseRuleEditor;
use crate::services::image_loader::ImageLoader;
use crate::services::importer::Importer;
use crate::services::jobs::Jobs;
use crate::services::link_opener::LinkOpener;
use crate::services::locator::Locator;
use crate::services::merger::Merger;
use crate::services::mode_results::ModeResults;
use crate::services::mode_switcher::ModeSwitcher;
use crate::services::mover::Mover;
use crate::services::navigator::Navigator;
use crate::services::nesting::Nesting;
use crate::services::note_editor::NoteEditor;
use crate::services::picture_exporter::PictureExporter;
use crate::services::profile_catalog::ProfileCatalog;
use crate::services::profile_libraries::ProfileLibraries;
use crate::services::profile_supplier::ProfileSupplier;
use crate::services::project_files::ProjectFiles;
use crate::services::project_storage::ProjectStorage;
use crate::services::projects::Projects;
use crate::services::rename_follower::RenameFollower;
use crate::services::revealer::Revealer;
use crate::services::service_list::ServiceList;
use crate::services::sharer::Sharer;
use crate::services::startup::Startup;
use crate::services::tab_sync::TabSync;
use crate::services::undo::UndoRedo;
use crate::services::unsent_files::UnsentFiles;
use crate::services::upgrader::Upgrader;
use crate::services::upload_reader::UploadReader;
use crate::services::uploads::Uploads;
use crate::services::versions::Versions;
use crate::services::viewpoints::Viewpoints;
use crate::services::worker::Worker;
use crate::stores::canvas::CanvasStore;
use crate::stores::comparison::ComparisonStore;
use crate::stores::conflicts::ConflictStore;
use crate::stores::diagram::DiagramStore;
use crate::stores::document::DocumentStore;
use crate::stores::findings::FindingStore;
use crate::stores::folder::FolderStore;
use crate::stores::form::FormStore;
use crate::stores::inventory::InventoryStore;
use crate::stores::library::LibraryStore;
use crate::stores::mode::ModeStore;
use crate::stores::notices::NoticeStore;
use crate::stores::panes::PaneStore;
use crate::stores::popups::PopupStore;
use crate::stores::profiles::ProfileStore;
use crate::stores::rehearsal::RehearsalStore;
use crate::stores::selection::SelectionStore;

/// What the page needs from the browser in order to be constructed. A native test supplies its own.
pub(super) struct Environment {
    /// Whether the page is a read-only view of a link.
    pub is_embedded: bool,
    /// Sends a message to the editor that the page runs in, if it runs in one.
    pub post_to_editor: Option<fn(String)>,
    /// Whether the window has no room for the side panes.
    pub is_narrow: bool,
    /// A random word that tells this tab from others.
    pub tab_id: String,
    pub transport: Box<dyn Transport>,
    pub worker_events: UnboundedReceiver<WorkerEvent>,
}

/// The stores, and the services that the shell uses or hands to panes. No module outside the shell can name this type.
pub(super) struct App {
    pub document: &'static DocumentStore,
    pub findings: &'static FindingStore,
    pub mode: &'static ModeStore,
    pub panes: &'static PaneStore,
    pub diagram: &'static DiagramStore,
    pub selection: &'static SelectionStore,
    pub rehearsal: &'static RehearsalStore,
    pub comparison: &'static ComparisonStore,
    pub canvas: &'static CanvasStore,
    pub form: &'static FormStore,
    pub conflicts: &'static ConflictStore,
    pub inventory: &'static InventoryStore,
    pub library: &'static LibraryStore,
    pub folder: &'static FolderStore,
    pub profiles: &'static ProfileStore,
    pub notices: &'static NoticeStore,
    pub popups: &'static PopupStore,

    pub worker: &'static Worker,
    pub jobs: &'static Jobs,
    pub form_loader: &'static FormLoader,
    pub service_list: &'static ServiceList,
    pub analyser: &'static Analyser,
    pub annotator: &'static Annotator,
    pub empty_states: &'static EmptyStates,
    pub mode_switcher: &'static ModeSwitcher,
    pub nesting: &'static Nesting,
    pub revealer: &'static Revealer,
    pub navigator: &'static Navigator,
    pub storage: &'static ProjectStorage,
    pub image_loader: &'static ImageLoader,
    pub autosave: &'static Autosave,
    pub profile_supplier: &'static ProfileSupplier,
    pub projects: &'static Projects,
    pub tab_sync: &'static TabSync,
    pub versions: &'static Versions,
    pub bookmarks: &'static Bookmarks,
    pub exporter: &'static Exporter,
    pub picture_exporter: &'static PictureExporter,
    pub deployment_exporter: &'static DeploymentExporter,
    pub flattener: &'static Flattener,
    pub project_files: &'static ProjectFiles,
    pub house_rule_editor: &'static HouseRuleEditor,
    pub locator: &'static Locator,
    pub assistance: &'static Assistance,
    pub edit_backup: &'static EditBackup,
    pub editor: &'static Editor,
    pub editor_binding: &'static EditorBinding,
    pub edit_recovery: &'static EditRecovery,
    pub mover: &'static Mover,
    pub note_editor: &'static NoteEditor,
    pub completer: &'static Completer,
    pub clipboard: &'static Clipboard,
    pub conflict_resolver: &'static ConflictResolver,
    pub upgrader: &'static Upgrader,
    pub unsent_files: &'static UnsentFiles,
    pub importer: &'static Importer,
    pub uploads: &'static Uploads,
    pub folder_sync: &'static FolderSync,
    pub undo_redo: &'static UndoRedo,
    pub profile_libraries: &'static ProfileLibraries,
    pub comparer: &'static Comparer,
    pub sharer: &'static Sharer,
    pub link_opener: &'static LinkOpener,
    pub startup: &'static Startup,
    pub prompts: &'static Prompts,
    pub pickers: &'static Pickers,
    pub finder: &'static Finder,
    pub workflow_editor: &'static WorkflowEditor,
    pub card_value_picker: &'static CardValuePicker,
}

impl App {
    pub fn new(environment: Environment) -> &'static Self {
        let starts_open = !environment.is_narrow && !environment.is_embedded;
        let document = DocumentStore::new(environment.is_embedded);
        let findings = FindingStore::new(document);
        let mode = ModeStore::new();
        let panes = PaneStore::new(document, starts_open);
        // Beside the text there is room for the canvas and one pane.
        if environment.post_to_editor.is_some() {
            panes.left.set(None);
        }
        let diagram = DiagramStore::new(document, findings, mode, panes);
        let selection = SelectionStore::new(findings, diagram);
        let rehearsal = RehearsalStore::new(mode);
        let comparison = ComparisonStore::new();
        let canvas = CanvasStore::new();
        let form = FormStore::new();
        let conflicts = ConflictStore::new(document);
        let inventory = InventoryStore::new();
        let library = LibraryStore::new(environment.tab_id);
        let folder = FolderStore::new();
        let profiles = ProfileStore::new();
        let notices = NoticeStore::new();
        let popups = PopupStore::new();

        let worker = Worker::new(document, findings, environment.transport, environment.worker_events);
        let jobs = Jobs::new(notices, worker);
        let auto_layout = AutoLayout::new(document, findings, canvas, worker, jobs);
        let rename_follower = RenameFollower::new(document, findings, selection, mode, rehearsal);
        let form_loader = FormLoader::new(findings, selection, form, worker);
        let mode_results = ModeResults::new(
            document,
            findings,
            mode,
            rehearsal,
            comparison,
            canvas,
            worker,
            jobs,
            auto_layout,
            rename_follower,
        );
        let service_list = ServiceList::new(document, inventory, popups, worker, jobs);
        let analyser = Analyser::new(
            document,
            findings,
            canvas,
            panes,
            worker,
            jobs,
            auto_layout,
            rename_follower,
            mode_results,
            form_loader,
            service_list,
        );
        let annotator = Annotator::new(document, mode, rehearsal, comparison, diagram, selection, canvas);
        let empty_states = EmptyStates::new(findings, conflicts, jobs);

        let mode_switcher = ModeSwitcher::new(mode, rehearsal, comparison, selection, panes, jobs, mode_results);
        let nesting = Nesting::new(
            document,
            findings,
            diagram,
            selection,
            canvas,
            jobs,
            auto_layout,
            mode_results,
        );
        let revealer = Revealer::new(
            findings,
            diagram,
            selection,
            mode,
            canvas,
            jobs,
            mode_results,
            mode_switcher,
            nesting,
        );
        let navigator = Navigator::new(document, selection, panes, jobs, analyser);

        let storage = ProjectStorage::new(library, jobs);
        let image_loader = ImageLoader::new(document, findings, canvas, storage);
        let autosave = Autosave::new(document, library, folder, notices, storage);
        let profile_catalog = ProfileCatalog::new(library, profiles, worker, storage);
        let profile_supplier = ProfileSupplier::new(
            document,
            findings,
            profiles,
            notices,
            popups,
            worker,
            jobs,
            auto_layout,
            analyser,
            profile_catalog,
        );
        let projects = Projects::new(
            document,
            library,
            folder,
            notices,
            jobs,
            storage,
            autosave,
            profile_catalog,
            profile_supplier,
        );
        let tab_sync = TabSync::new(
            document,
            library,
            folder,
            notices,
            storage,
            autosave,
            profile_catalog,
            profile_supplier,
        );
        let versions = Versions::new(
            document,
            library,
            notices,
            worker,
            jobs,
            storage,
            mode_switcher,
            tab_sync,
        );
        let bookmarks = Bookmarks::new(document, library, comparison, notices);

        let exporter = Exporter::new(document, findings, panes, notices, worker, jobs, analyser, storage);
        let deployment_exporter = DeploymentExporter::new(document, findings, popups, worker, jobs, analyser, exporter);
        let picture_exporter =
            PictureExporter::new(document, findings, diagram, canvas, worker, jobs, analyser, annotator);
        let flattener = Flattener::new(document, panes, notices, worker, jobs, revealer);
        let project_files = ProjectFiles::new(document, notices, worker, jobs, navigator, exporter);
        let house_rule_editor = HouseRuleEditor::new(popups, worker, jobs, project_files);
        let locator = Locator::new(
            document,
            panes,
            form,
            worker,
            jobs,
            form_loader,
            analyser,
            mode_switcher,
            revealer,
            navigator,
            project_files,
        );
        let assistance = Assistance::new(diagram, notices, worker, jobs, locator);

        let edit_planner = EditPlanner::new(document, findings, notices, popups, worker, jobs);
        let change_applier = ChangeApplier::new(document, diagram, selection, mode, canvas, panes, notices, navigator);
        let edit_backup = EditBackup::new(document, library, notices);
        let editor = Editor::new(
            document,
            selection,
            panes,
            form,
            popups,
            jobs,
            analyser,
            revealer,
            edit_planner,
            change_applier,
            edit_backup,
        );
        let editor_binding = EditorBinding::new(document, worker, jobs, revealer, environment.post_to_editor);
        let edit_recovery = EditRecovery::new(
            document,
            notices,
            worker,
            jobs,
            storage,
            navigator,
            edit_backup,
            editor,
            tab_sync,
        );
        let mover = Mover::new(
            document,
            diagram,
            selection,
            canvas,
            notices,
            jobs,
            auto_layout,
            analyser,
            edit_planner,
            editor,
        );
        let note_editor = NoteEditor::new(document, diagram, selection, canvas);
        let completer = Completer::new(document, popups, worker, jobs, analyser, edit_planner, editor);
        let clipboard = Clipboard::new(diagram, notices, worker, jobs, editor);
        let conflict_resolver = ConflictResolver::new(document, conflicts, canvas, jobs, project_files);
        let upgrader = Upgrader::new(document, notices, popups, worker, jobs);

        let upload_reader = UploadReader::new(notices, popups, worker, jobs, storage);
        let unsent_files = UnsentFiles::new(document, panes, notices, jobs);
        let importer = Importer::new(
            document,
            library,
            panes,
            notices,
            jobs,
            auto_layout,
            service_list,
            projects,
            unsent_files,
            upload_reader,
        );
        let uploads = Uploads::new(
            document,
            findings,
            inventory,
            selection,
            popups,
            worker,
            jobs,
            project_files,
            upload_reader,
            importer,
        );
        let folder_sync = FolderSync::new(
            document,
            library,
            folder,
            notices,
            popups,
            worker,
            jobs,
            storage,
            tab_sync,
            upload_reader,
            uploads,
            exporter,
        );
        let undo_redo = UndoRedo::new(document, notices, jobs, analyser, navigator, folder_sync);
        let profile_libraries = ProfileLibraries::new(
            document,
            library,
            profiles,
            form,
            notices,
            jobs,
            analyser,
            storage,
            autosave,
            profile_catalog,
            profile_supplier,
            projects,
            upload_reader,
        );

        let comparer = Comparer::new(
            document,
            comparison,
            notices,
            worker,
            jobs,
            mode_switcher,
            storage,
            upload_reader,
        );
        let merger = Merger::new(
            document,
            library,
            conflicts,
            canvas,
            panes,
            notices,
            worker,
            mode_switcher,
            storage,
            projects,
            comparer,
        );
        let viewpoints = Viewpoints::new(
            document,
            findings,
            diagram,
            selection,
            mode,
            rehearsal,
            canvas,
            panes,
            analyser,
            mode_switcher,
        );
        let sharer = Sharer::new(document, findings, popups, worker, jobs, analyser, storage, viewpoints);
        let link_opener = LinkOpener::new(
            document,
            findings,
            notices,
            worker,
            jobs,
            projects,
            unsent_files,
            viewpoints,
            merger,
        );
        let startup = Startup::new(
            document,
            library,
            panes,
            notices,
            jobs,
            analyser,
            storage,
            autosave,
            profile_catalog,
            projects,
            bookmarks,
            link_opener,
        );

        let prompts = Prompts::new(
            document,
            panes,
            notices,
            popups,
            analyser,
            assistance,
            editor,
            project_files,
            comparer,
            merger,
        );
        let workflow_editor = WorkflowEditor::new(document, findings, diagram, popups, mode_switcher, editor, prompts);
        let card_value_picker = CardValuePicker::new(document, findings, notices, popups, analyser, assistance);
        let pickers = Pickers::new(
            document,
            findings,
            diagram,
            selection,
            popups,
            analyser,
            navigator,
            locator,
            assistance,
            editor,
            mover,
            prompts,
            workflow_editor,
        );
        let finder = Finder::new(
            document,
            findings,
            diagram,
            selection,
            popups,
            revealer,
            locator,
            assistance,
            project_files,
            projects,
        );

        Box::leak(Box::new(Self {
            document,
            findings,
            mode,
            panes,
            diagram,
            selection,
            rehearsal,
            comparison,
            canvas,
            form,
            conflicts,
            inventory,
            library,
            folder,
            profiles,
            notices,
            popups,
            worker,
            jobs,
            form_loader,
            service_list,
            analyser,
            annotator,
            empty_states,
            mode_switcher,
            nesting,
            revealer,
            navigator,
            storage,
            image_loader,
            autosave,
            profile_supplier,
            projects,
            tab_sync,
            versions,
            bookmarks,
            exporter,
            picture_exporter,
            deployment_exporter,
            flattener,
            project_files,
            house_rule_editor,
            locator,
            assistance,
            edit_backup,
            editor,
            editor_binding,
            edit_recovery,
            mover,
            note_editor,
            completer,
            clipboard,
            conflict_resolver,
            upgrader,
            unsent_files,
            importer,
            uploads,
            folder_sync,
            undo_redo,
            profile_libraries,
            comparer,
            sharer,
            link_opener,
            startup,
            prompts,
            pickers,
            finder,
            workflow_editor,
            card_value_picker,
        }))
    }
}
