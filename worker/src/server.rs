//! The worker's end of the protocol. It applies the file changes of a message, and dispatches its request.

use std::sync::Arc;

use tela_core::diff::Revision;
use tela_core::{BlobStore, Design, LibraryCopyError, MemoryStore, Project, Region, RestoreError, Source, merge};

use crate::completion_preview::CompletionPreview;
use crate::protocol::{
    AnyRequest, CopiedNodes, FileChange, Files, Location, Message, NoSuchFile, ReplyMessage, Request, RequestId,
    RequestMessage, apply_edit, request,
};
use crate::session::Session;
use crate::upgrade_preview::UpgradePreview;

/// A message that the worker cannot act on. The worker ends, and the page sends whole files to a new one.
#[derive(Debug, thiserror::Error)]
pub enum ProtocolError {
    #[error("a message is malformed: {0}")]
    Malformed(#[from] bincode::Error),
    #[error("the copy of `{0}` is out of step")]
    OutOfStep(String),
}

/// Answers the messages of one [`Client`](crate::Client), in order.
#[derive(Debug)]
pub struct Server {
    /// The files exactly as the page has sent them. Text edits apply to these.
    files: Files,
    session: Session,
    store: Box<dyn BlobStore>,
}

impl Default for Server {
    fn default() -> Self {
        Self::new(Box::new(MemoryStore))
    }
}

impl Server {
    /// The large files of uploads, and the archives that are exported, go into `store`.
    pub fn new(store: Box<dyn BlobStore>) -> Self {
        Self {
            files: Files::new(),
            session: Session::default(),
            store,
        }
    }

    /// Turns an encoded request into an encoded reply.
    pub fn respond(&mut self, encoded: Message) -> Result<Message, ProtocolError> {
        let message: RequestMessage<AnyRequest> = encoded.decode()?;
        // An upload can be hundreds of megabytes.
        drop(encoded);

        // Keys may follow each other so closely that the worker is never idle, and each would then take a full check.
        if message
            .file_changes
            .iter()
            .any(|(_, change)| matches!(change, FileChange::Edited(_)))
        {
            self.tidy_up();
        }

        let mut changed_files = Vec::new();
        for (path, change) in message.file_changes {
            let source = self.apply_change(&path, change)?;
            changed_files.push((path, source));
        }
        self.session.update(changed_files, message.options);
        Ok(dispatch(
            &mut self.session,
            self.store.as_ref(),
            message.id,
            message.request,
        )?)
    }

    /// Does the work that no reply has to wait for. The worker calls this when it is idle.
    pub fn tidy_up(&mut self) {
        self.session.tidy_up();
    }

    /// Returns the new content of the file, or `None` if it was removed.
    fn apply_change(&mut self, path: &str, change: FileChange) -> Result<Option<Source>, ProtocolError> {
        let old = self.files.remove(path);
        let new = match change {
            FileChange::Removed => return Ok(None),
            FileChange::Whole(source) => source,
            FileChange::Edited(edit) => old
                .and_then(|old| apply_edit(&old, edit))
                .ok_or_else(|| ProtocolError::OutOfStep(path.to_owned()))?,
        };
        self.files.insert(path.to_owned(), new.clone());
        Ok(Some(new))
    }
}

/// Runs a handler and encodes its reply. The signature ties the type of the reply to that of the request.
fn reply<R: Request>(
    id: RequestId,
    request: R,
    handler: impl FnOnce(R) -> Result<R::Reply, NoSuchFile>,
) -> bincode::Result<Message> {
    let reply = handler(request);
    Message::encode(&ReplyMessage { id, reply })
}

fn dispatch(
    session: &mut Session,
    store: &dyn BlobStore,
    id: RequestId,
    request: AnyRequest,
) -> bincode::Result<Message> {
    match request {
        AnyRequest::Ping(request) => reply(id, request, |_| Ok(())),

        // The analysis of the open file.
        AnyRequest::Problems(request) => reply(id, request, |_| Ok(session.check()?.problems)),
        AnyRequest::Report(request) => reply(id, request, |request| session.report(id, request.previous)),
        AnyRequest::Form(request) => reply(id, request, |request| Ok(session.analysis()?.form(&request.subject))),
        AnyRequest::CommonFields(request) => reply(id, request, |request| {
            Ok(session.analysis()?.common_fields(&request.nodes))
        }),
        AnyRequest::Table(request) => reply(id, request, |request| Ok(session.analysis()?.table(&request.query))),
        AnyRequest::Search(request) => reply(id, request, |request| Ok(session.analysis()?.search(&request.query))),
        AnyRequest::Targets(request) => reply(id, request, |request| {
            let analysis = session.analysis()?;
            Ok(match &request.workflow {
                Some(workflow) => analysis.step_targets(workflow, &request.origin),
                None => analysis.targets(&request.origin),
            })
        }),
        AnyRequest::WorkflowGraph(request) => reply(id, request, |request| session.workflow_graph(&request.name)),
        AnyRequest::CardValues(request) => reply(id, request, |request| session.card_values(&request.node)),
        AnyRequest::Document(request) => reply(id, request, |request| {
            Ok(session.analysis()?.document(&request.title, &request.format))
        }),
        AnyRequest::ProposeCompletion(request) => reply(id, request, |request| {
            let analysis = session.analysis()?;
            Ok(CompletionPreview::new(
                session.project(),
                &analysis,
                request.choices,
                request.is_dark,
            ))
        }),
        AnyRequest::References(request) => {
            reply(id, request, |request| Ok(session.analysis()?.references(&request.slot)))
        }
        AnyRequest::DataFlow(request) => reply(id, request, |_| Ok(session.analysis()?.data_flow())),
        AnyRequest::HouseRules(request) => reply(id, request, |_| Ok(session.analysis()?.house_rules())),
        AnyRequest::Arrange(request) => reply(id, request, |request| {
            let Some(mut graph) = session.graph()? else {
                return Ok(None);
            };
            if let Some(names) = &request.only {
                graph = graph.subgraph(names).into();
            }
            if !request.together.is_empty() {
                graph = Arc::unwrap_or_clone(graph).with_groups_of(request.together).into();
            }
            Ok(Some(graph.arrange(request.aspect, request.folded.as_ref())))
        }),
        AnyRequest::CopyNodes(request) => reply(id, request, |request| {
            let analysis = session.analysis()?;
            Ok(CopiedNodes {
                yaml: analysis.copy(&request.nodes),
                incoming: analysis.incoming_references(&request.nodes),
            })
        }),
        AnyRequest::Flatten(request) => reply(id, request, |_| Ok(session.analysis()?.flatten_standalone())),
        AnyRequest::Downgrade(request) => reply(id, request, |_| Ok(session.analysis()?.downgrade())),
        AnyRequest::ExportCompose(request) => reply(id, request, |_| Ok(session.analysis()?.export_compose())),
        AnyRequest::Resolve(request) => reply(id, request, |_| Ok(session.analysis()?.resolve().to_json())),
        AnyRequest::Rehearse(request) => reply(id, request, |request| {
            session.rehearse(&request.scenario, request.baseline)
        }),
        AnyRequest::Compare(request) => reply(id, request, |request| Ok(request.comparison.run(&*session.analysis()?))),
        AnyRequest::PlanEdit(request) => reply(id, request, |request| session.plan_edit(&request.edit, request.reach)),

        // Assistance in the text pane.
        AnyRequest::Definition(request) => reply(id, request, |request| {
            Ok(session.analysis()?.definition(&request.cursor).map(locate))
        }),
        AnyRequest::Locate(request) => reply(id, request, |request| Ok(locate(request.region))),
        AnyRequest::Usages(request) => reply(id, request, |request| Ok(session.analysis()?.usages(&request.cursor))),
        AnyRequest::Hover(request) => reply(id, request, |request| Ok(session.analysis()?.hover(&request.cursor))),
        AnyRequest::Completions(request) => reply(id, request, |request| {
            Ok(session.analysis()?.completions(&request.cursor))
        }),

        // The whole project.
        AnyRequest::Inventory(request) => reply(id, request, |_| Ok(session.project().inventory(""))),
        AnyRequest::CountProblems(request) => reply(id, request, |request| {
            session.count_problems(&request.file, request.trial_values)
        }),
        AnyRequest::Upgrade(request) => reply(id, request, |request| {
            Ok(UpgradePreview::new(session.project(), &request.paths))
        }),
        AnyRequest::UnpackUpload(request) => reply(id, request, |request| {
            let services = session.services();
            Ok(request
                .upload
                .unpack(request.purpose, session.project(), &services, store))
        }),

        // Requests that bring all their data with them.
        AnyRequest::ReadEdits(request) => reply(id, request, |request| Ok(serde_json::from_str(&request.json).ok())),
        AnyRequest::Decode(request) => reply(id, request, |request| Ok(request.files.into_texts())),
        AnyRequest::NamedPaths(request) => reply(id, request, |request| {
            Ok(request
                .files
                .into_package(&MemoryStore)
                .map(|package| package.named_paths()))
        }),
        AnyRequest::FindDestinations(request) => reply(id, request, |request| {
            let [added, missing] =
                [&request.added, &request.missing].map(|paths| Vec::from_iter(paths.iter().map(String::as_str)));
            Ok(request.design.possible_destinations(&added, &missing))
        }),
        AnyRequest::ApplyFileOperation(request) => reply(id, request, |request| {
            Ok(request
                .operation
                .apply(request.design)
                .map_err(|error| error.to_string()))
        }),
        AnyRequest::Differences(request) => reply(id, request, |request| {
            Ok(Revision::of_design(&request.new)
                .diff(&Revision::of_design(&request.old))
                .differences)
        }),
        AnyRequest::TakeDifference(request) => {
            reply(id, request, |request| Ok(request.comparison.take(&request.difference)))
        }
        AnyRequest::Export(request) => reply(id, request, |request| {
            Ok(request.scope.export(request.design, &request.blobs, store))
        }),
        AnyRequest::IntegrityNotes(request) => reply(id, request, |request| Ok(request.design.integrity_notes())),
        AnyRequest::PlanFolderSync(request) => {
            reply(id, request, |request| Ok(request.scan.plan(request.design, store)))
        }
        AnyRequest::DeclaredProfiles(request) => reply(id, request, |request| Ok(request.design.profiles())),
        AnyRequest::SupplyImports(request) => reply(id, request, |request| Ok(supply_imports(request))),
        AnyRequest::MakeLink(request) => reply(id, request, |request| {
            Ok(request.design.share(&request.base_address, &request.extras))
        }),
        AnyRequest::ReadLink(request) => reply(id, request, |request| {
            Ok(read_link(&request.link).map_err(|error| error.to_string()))
        }),
        AnyRequest::Merge(request) => reply(id, request, |request| {
            Ok(merge::merge_designs(&request.ours, &request.base, &request.theirs))
        }),
    }
}

fn locate(region: Region) -> Location {
    // An empty project has only the built-in files.
    let built_in_source = Project::new().source(&region.file).cloned();
    Location {
        region,
        built_in_source,
    }
}

fn supply_imports(request: request::SupplyImports) -> Result<Option<Design>, String> {
    match request.design.with_copies_from(&request.library, &request.wanted) {
        Ok(design) => Ok(Some(design)),
        Err(LibraryCopyError::NothingToCopy) => Ok(None),
        Err(error) => Err(error.to_string()),
    }
}

fn read_link(link: &str) -> Result<Design, RestoreError> {
    let mut design = Design::from_link(link).ok_or(RestoreError::Damaged)??;
    design.record_link_received();
    Ok(design)
}
