//! Previews "Complete the topology": a picture of the result, and the target of each open requirement, which can be changed.

use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use tela_core::{Proposal, ProposedTarget, TargetChoice};
use tela_worker::CompletionPreview;

use super::sheet::{Answers, Sheet};
use crate::services::completer::Completer;
use crate::stores::document::Revision;
use crate::widgets::{Options, keyed, select};
use crate::wording::counted;

#[component]
pub fn CompletionDialog(
    preview: Arc<CompletionPreview>,
    proposed_at: Revision,
    completer: &'static Completer,
    on_close: Callback<()>,
) -> impl IntoView {
    let preview = RwSignal::new(preview);
    let choices = StoredValue::new(Vec::<TargetChoice>::new());
    let choose = Callback::new(move |choice: TargetChoice| {
        choices.write_value().push(choice);
        let reply = completer.preview(choices.get_value());
        spawn_local(async move {
            if let Some(next) = reply.await {
                preview.try_set(Arc::new(next));
            }
        });
    });
    let on_answer = move |is_accepted: bool| {
        if is_accepted {
            completer.accept(choices.get_value(), proposed_at);
        }
        on_close.run(());
    };
    let rows = keyed(
        move || preview.read().completion.proposals.clone(),
        |proposal| format!("{} {}", requirement_name(&proposal.choice), proposal.choice.occurrence),
        move |proposal| row(proposal, choose),
    );
    view! {
        <Sheet title="Complete the topology" on_close>
            <p role="status">{move || summary(&preview.read())}</p>
            <img
                class="completion"
                alt="The nodes that are joined. What is new is green."
                hidden=move || preview.read().picture.is_none()
                src=move || preview.read().picture.clone()
            />
            <ul class="listing proposals">{rows}</ul>
            <Answers secondary=("Cancel", false) primary=("Complete", true) on_answer />
        </Sheet>
    }
}

fn summary(preview: &CompletionPreview) -> String {
    let proposals = &preview.completion.proposals;
    let new_nodes = proposals
        .iter()
        .filter(|proposal| matches!(proposal.choice.target, ProposedTarget::NewNode(_)));
    let relationships = proposals.iter().filter(|proposal| proposal.target_name.is_some());
    let rest = if preview.completion.is_cut_short {
        " More requirements are open; repeat it for those."
    } else {
        ""
    };
    format!(
        "This adds {} and {}, as one step to undo.{rest}",
        counted(new_nodes.count(), "node"),
        counted(relationships.count(), "relationship")
    )
}

fn requirement_name(choice: &TargetChoice) -> String {
    format!("{} › {}", choice.node, choice.requirement)
}

fn row(proposal: Memo<Proposal>, choose: Callback<TargetChoice>) -> AnyView {
    let name = requirement_name(&proposal.read_untracked().choice);
    let options = move || {
        let Proposal { choice, options, .. } = &*proposal.read();
        Options {
            labels: options.iter().map(target_label).collect(),
            chosen: options
                .iter()
                .position(|option| *option == choice.target)
                .unwrap_or_default(),
        }
    };
    let on_choose = move |index: usize| {
        let Proposal { choice, options, .. } = proposal.get_untracked();
        if let Some(target) = options.into_iter().nth(index) {
            choose.run(TargetChoice { target, ..choice });
        }
    };
    view! {
        <li>
            <span class="label">{name.clone()}</span>
            <div class="choice">{select(name, options, on_choose)}</div>
        </li>
    }
    .into_any()
}

fn target_label(target: &ProposedTarget) -> String {
    match target {
        ProposedTarget::Node(name) => name.clone(),
        ProposedTarget::NewNode(node_type) => format!("A new {node_type}"),
        ProposedTarget::Nothing => "Leave it open".to_owned(),
    }
}
