//! The messages that the page sends until a first visit is drawn and checked.
//!
//! The build runs them through the worker to learn which functions they need, and makes a small module of only those.
//! See `scripts/reduce-worker`. A request that is missing here still gets its reply, but waits for the whole worker.

use tela_core::{Design, Subject};

use crate::protocol::{
    AnalysisOptions, AnyRequest, Files, Message, RequestId, RequestMessage, changes_between, request,
};

/// The shapes of the canvas for which the layout is tried, from a phone to a wide screen.
const ASPECTS: [f64; 4] = [0.4, 1.0, 1.6, 4.0];

/// The messages for a new worker, when the page opens a project of one file.
pub fn first_visit_messages(path: &str, text: &str) -> bincode::Result<Vec<Message>> {
    let mut design = Design::new(path, [(path.to_owned(), text.into())].into());
    design.contents.has_all_files = true;

    let mut requests: Vec<AnyRequest> = vec![
        request::Problems.into(),
        request::Report { previous: None }.into(),
        request::Form {
            subject: Subject::Service,
        }
        .into(),
        request::Inventory.into(),
    ];
    requests.extend(ASPECTS.map(|aspect| {
        request::Arrange {
            aspect,
            folded: None,
            only: None,
            together: Vec::new(),
        }
        .into()
    }));

    let mut messages = Vec::new();
    let mut sent_files = &Files::new();
    for request in requests {
        messages.push(encode(&design, sent_files, request)?);
        sent_files = &design.contents.texts;
    }
    Ok(messages)
}

fn encode(design: &Design, sent_files: &Files, request: AnyRequest) -> bincode::Result<Message> {
    Message::encode(&RequestMessage {
        id: RequestId::default(),
        file_changes: changes_between(sent_files, &design.contents.texts),
        options: AnalysisOptions::new(design, &[]),
        request,
    })
}
