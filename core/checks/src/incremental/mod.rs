//! Checks a service again after an edit, by reading and checking only the node templates that the edit can reach.
//!
//! A full check leaves a [`Baseline`]: where each template is in the text (`outline`), and which templates look at which
//! others (`graph`). For a new text, those give an [`Excerpt`] with three kinds of template:
//!
//! - The ones that are edited, and all whose checks look at those.
//! - The ones that had a diagnostic. No diagnostic is kept, so none has to be moved with the text.
//! - The ones that these refer to. They are read but not checked.
//!
//! The excerpt is then loaded and checked like any service. Every other template had no diagnostic and still has none. If
//! the edited templates turn out to refer to something new, the excerpt is widened and checked again.
//!
//! In any case of doubt, as after an edit of a type, there is no result, and the caller checks the whole service.

mod graph;
mod outline;

use graph::{NameGraph, Selection, Treatment};
use outline::{EditedOutline, Outline};
use tela_text::collections::HashSet;
use tela_text::{Source, TextEdit};
use tela_tosca::diagnostic::{Diagnostic, DiagnosticId, Rule};
use tela_tosca::dialect::{DetectionInput, Dialect};
use tela_tosca::project::{Excerpt, OmittedTemplate, ProjectFiles};
use tela_tosca::service::LoadedService;
use tela_tosca::topology::SemanticModel;
use tela_yaml::TextExcerpt;

use crate::findings::ServiceDiagnostics;
use crate::summary;

/// How often an excerpt is checked before it is given up. A chain of new references takes one round for each link.
const MAX_ROUNDS: usize = 4;

/// An excerpt with more templates than this, and with more than half of them all, is not worth its rounds.
const ALWAYS_SMALL: usize = 100;

/// What is kept of a full check of a service, to check later texts of its entry file against.
#[derive(Debug)]
pub struct Baseline {
    entry: String,
    source: Source,
    dialect: &'static Dialect,
    outline: Outline,
    graph: NameGraph,
    /// The problems in other files. One in a library is a problem only while some template relies on the faulty part.
    problems_elsewhere: HashSet<DiagnosticId>,
}

/// A service of which only an excerpt is read, with the diagnostics of the whole.
#[derive(Debug)]
pub struct CheckedExcerpt {
    /// The excerpt, without its entries that have syntax errors. It is only good for presenting the diagnostics.
    pub service: LoadedService,
    /// The same as a full check gives.
    pub diagnostics: ServiceDiagnostics,
}

impl Baseline {
    /// Returns `None` if no edit of the service could be checked on its own.
    pub fn of(model: SemanticModel, diagnostics: &ServiceDiagnostics) -> Option<Self> {
        let entry = model.entry();
        let document = entry.document();
        if model.topology.service.is_incomplete || !document.skipped.is_empty() || has_untracked_dependencies(model) {
            return None;
        }
        let outline = Outline::of(model)?;
        let mut graph = NameGraph::with_names(outline.template_names());
        graph.add(model, diagnostics)?;
        graph.always_check_cycles();

        let in_entry = diagnostics
            .unadjusted
            .iter()
            .filter(|diagnostic| diagnostic.span.file == entry.id);
        for offset in in_entry.map(|diagnostic| diagnostic.span.start()) {
            outline.template_at(offset).inspect(|name| graph.always_check(name));
        }
        // An alias may need any anchor, and the dialect may show in one template only.
        let anchors = document.anchored.iter().map(|span| span.start());
        for offset in anchors.chain(sign_of_dialect(model)) {
            outline.template_at(offset).inspect(|name| graph.always_read(name));
        }

        Some(Self {
            entry: entry.path.clone(),
            source: entry.source.clone(),
            dialect: document.dialect,
            outline,
            graph,
            problems_elsewhere: problems_elsewhere(model, diagnostics),
        })
    }

    /// Checks the service in a project that differs only in the text of the entry file. Returns `None` if that takes a
    /// full check.
    pub fn check_edit(&self, project: &ProjectFiles) -> Option<CheckedExcerpt> {
        let text = project.source(&self.entry)?.text();
        let edit = TextEdit::between(self.source.text(), text)?;
        let outline = self.outline.edited(self.source.text(), &edit)?;

        let mut graph = self.graph.clone();
        for name in outline.edited_names() {
            graph.mark_edited(name);
        }
        for name in outline.names_to_read() {
            graph.always_read(name);
        }

        let mut selection = graph.select();
        for _ in 0..MAX_ROUNDS {
            let excerpt = excerpt_of(text, &outline, &selection)?;
            let service = project.with_excerpt(&self.entry, excerpt)?.load_service(&self.entry)?;
            let service = service.recovered().unwrap_or(service);
            let model = service.model();
            if model.entry().document().dialect != self.dialect || has_untracked_dependencies(model) {
                return None;
            }
            for name in outline.new_names(model)? {
                graph.mark_edited(name);
            }

            let diagnostics = ServiceDiagnostics::of(model);
            graph.add(model, &diagnostics)?;
            let needed = graph.select();
            if outline
                .unedited_templates()
                .all(|template| needed.of(template.position) <= selection.of(template.position))
            {
                let is_complete = problems_elsewhere(model, &diagnostics).is_superset(&self.problems_elsewhere)
                    && has_all_syntax_errors_near(model, edit.range.start);
                return is_complete.then_some(CheckedExcerpt { service, diagnostics });
            }
            selection = needed;
        }
        None
    }
}

/// Returns `None` if the excerpt would have most of a large service.
fn excerpt_of(text: &str, outline: &EditedOutline, selection: &Selection) -> Option<Excerpt> {
    let mut omitted = Vec::new();
    let mut unchecked = HashSet::default();
    for template in outline.unedited_templates() {
        let name = template.name.clone();
        match selection.of(template.position) {
            Treatment::Omitted => omitted.push(OmittedTemplate {
                name,
                lines: template.lines,
            }),
            Treatment::Read => _ = unchecked.insert(name),
            Treatment::Checked => {}
        }
    }
    let read_count = outline.template_count() - omitted.len();
    if read_count > ALWAYS_SMALL.max(omitted.len()) {
        return None;
    }
    Some(Excerpt {
        text: TextExcerpt::without(text, omitted.iter().map(|template| template.lines.clone())),
        omitted,
        unchecked,
    })
}

/// Whether templates can affect each other, or the diagnostics, in a way that the log of accesses does not show.
fn has_untracked_dependencies(model: SemanticModel) -> bool {
    let document = model.entry().document();
    // The reader reports a mistake in shared text for each template that uses it, but does not say for which.
    let is_in_shared_text = |diagnostic: &Diagnostic| {
        document
            .anchored
            .iter()
            .any(|anchored| anchored.contains(diagnostic.span))
    };

    // The functions in the value of an input belong to the service, so the log does not tell who reads through them.
    let inputs = document.service_node().and_then(|service| service.get("inputs"));
    let trial_values = model.topology.trial_values.iter().map(|(_, value)| value);
    let mut values_of_inputs = inputs.into_iter().chain(trial_values);

    // Any two services of a Compose design may clash over a port.
    model.types.scope.has_compose_profile()
        || document.diagnostics.iter().any(is_in_shared_text)
        || values_of_inputs.any(|value| !model.getter_calls_in(value).is_empty())
}

/// The offset of the first node template that shows the dialect of the file by itself.
fn sign_of_dialect(model: SemanticModel) -> Option<usize> {
    let entry = model.entry();
    let dialect = Some(entry.document().dialect).filter(|dialect| !dialect.is_standard())?;
    let mut bodies = model.topology.nodes.values().map(|node| &node.template.body);
    let body = bodies.find(|root| {
        let text = &entry.source.text()[root.span().range()];
        dialect.is_shown_by(DetectionInput { path: "", text, root })
    })?;
    Some(body.span().start())
}

fn problems_elsewhere(model: SemanticModel, diagnostics: &ServiceDiagnostics) -> HashSet<DiagnosticId> {
    let entry = model.entry().id;
    let is_elsewhere = |diagnostic: &&Diagnostic| diagnostic.span.file != entry;
    let elsewhere: Vec<Diagnostic> = diagnostics.shown().iter().filter(is_elsewhere).cloned().collect();
    let groups = summary::summarise(model, &elsewhere);
    let kept = groups
        .iter()
        .flat_map(|group| std::iter::once(&group.first).chain(&group.repeats));
    kept.filter(is_elsewhere).map(Diagnostic::id).collect()
}

/// Whether the parser has noticed each syntax error before it came to a gap. Otherwise it would have stopped elsewhere
/// in the whole text.
fn has_all_syntax_errors_near(model: SemanticModel, edit_offset: usize) -> bool {
    let entry = model.entry();
    let is_near = |error: &Diagnostic| {
        let excerpt = entry.excerpt.as_ref();
        excerpt.is_none_or(|excerpt| excerpt.text.is_contiguous(edit_offset, error.span.start()))
    };
    let diagnostics = entry.document().diagnostics.iter();
    diagnostics
        .filter(|diagnostic| diagnostic.rule == Rule::YamlSyntax)
        .all(is_near)
}
