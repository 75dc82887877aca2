//! The upgrade of one file: what is decided from the model ahead of the walk, and what is noted during it.

use std::collections::{HashMap, HashSet};

use tela_text::collections::{IndexMap, IndexSet};
use tela_text::{FileId, Span};
use tela_tosca::project::File;
use tela_tosca::topology::{Owner, SemanticModel, Site};
use tela_yaml::{Name, Node, Path, Value};

use super::imports::parents;
use super::names::Names;
use super::written_out::WrittenOut;

/// What becomes of an entry.
#[derive(Clone)]
pub(super) enum EntryAction {
    Kept(Value),
    /// It is kept below other keynames than the counterpart that the grammar gives.
    Moved(&'static [&'static str], Value),
    /// It says nothing that 2.0 needs to be told.
    Dropped,
    /// It has no 2.0 form and no effect, and moves into the `metadata` beside it.
    Shelved,
    /// It has no 2.0 form. It moves into the `metadata` too, where it no longer has its effect.
    Lost,
}

/// A place in the text, as one template sees it. Through aliases, several templates may share the same text.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Place {
    /// The name of the node template, policy, workflow or step. None elsewhere.
    template: Option<Span>,
    span: Span,
}

/// Something to say about a place in the old text.
pub(super) struct Finding {
    pub span: Span,
    pub message: String,
    pub changes_meaning: bool,
    /// The keyname that loses its effect, if that is the change.
    pub keyname: Option<String>,
}

pub(super) struct Upgrader<'a> {
    pub model: SemanticModel<'a>,
    pub file: &'a File,
    /// The files whose text goes into the result: the file, and the services that it extends.
    pub sources: IndexSet<FileId>,
    pub written_out: &'a WrittenOut,
    pub names: Names,
    /// The name of the node template, policy, workflow or step that is being worked on.
    pub template: Option<Span>,
    /// The values of TOSCA, by their places.
    sites: HashMap<Span, Vec<&'a Site>>,
    /// What becomes of the values of some keynames.
    settled: HashMap<Place, EntryAction>,
    /// The entries that a named thing gains, by the place of its name.
    gains: HashMap<Place, Vec<(Path, Value)>>,
    /// The tests for each constraint, by the place of its operand. None if 2.0 cannot say it.
    pub constraints: HashMap<Span, Option<Vec<Value>>>,
    /// The places of the names of definitions that have to say `required: true` for their default to count.
    pub required_by_default: HashSet<Span>,
    /// Keys and strings that only change their text, and so keep their place, quotes and anchors.
    pub spellings: IndexMap<Span, (Node, String)>,
    /// The new form that each anchored node has where an alias first uses it.
    pub uses: HashMap<Span, Value>,
    /// The outputs that mappings of attributes need.
    pub outputs: Vec<(String, Value)>,
    /// The inputs that take the place of a dialect's input artifacts.
    pub inputs: Vec<(String, Value)>,
    pub findings: Vec<Finding>,
}

impl<'a> Upgrader<'a> {
    pub fn new(model: SemanticModel<'a>, file: &'a File, written_out: &'a WrittenOut) -> Self {
        let mut sources = if file.id == model.entry().id {
            parents(model)
        } else {
            IndexSet::default()
        };
        sources.insert(file.id);
        let mut sites: HashMap<Span, Vec<&Site>> = HashMap::new();
        for site in model
            .topology
            .sites
            .iter()
            .filter(|site| sources.contains(&site.value.span().file))
        {
            sites.entry(site.value.span()).or_default().push(site);
            if site.value.target().span() != site.value.span() {
                sites.entry(site.value.target().span()).or_default().push(site);
            }
        }
        Self {
            model,
            file,
            written_out,
            names: Names::new(model, file, &sources, written_out),
            sources,
            template: None,
            sites,
            settled: HashMap::new(),
            gains: HashMap::new(),
            constraints: HashMap::new(),
            required_by_default: HashSet::new(),
            spellings: IndexMap::default(),
            uses: HashMap::new(),
            outputs: Vec::new(),
            inputs: Vec::new(),
            findings: Vec::new(),
        }
    }

    /// Does some work on behalf of a template.
    pub fn within<T>(&mut self, template: Span, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.template.replace(template);
        let result = work(self);
        self.template = outer;
        result
    }

    /// Whether an owner is the node template that is being worked on, or one of its relationships.
    pub fn is_current(&self, owner: Owner) -> bool {
        let topology = self.model.topology;
        let node = match owner {
            Owner::Node(id) => id,
            Owner::Relationship(id) => topology.relationships[id.0].source,
            _ => return self.template.is_none(),
        };
        self.template == Some(topology.name(node).span())
    }

    pub fn site(&self, value: &Node) -> Option<&'a Site> {
        let sites = self.sites.get(&value.span())?;
        sites
            .iter()
            .find(|site| self.is_current(site.owner))
            .or(sites.first())
            .copied()
    }

    fn place(&self, node: &Node) -> Place {
        Place {
            template: self.template,
            span: node.span(),
        }
    }

    pub fn settle(&mut self, value: &Node, action: EntryAction) {
        self.settled.insert(self.place(value), action);
    }

    pub fn settled(&self, value: &Node) -> Option<EntryAction> {
        self.settled.get(&self.place(value)).cloned()
    }

    pub fn gain(&mut self, name: &Name, keys: &[&str], value: Value) {
        self.gains
            .entry(self.place(name.node()))
            .or_default()
            .push((Path::of(keys), value));
    }

    pub fn gains(&self, name: &Node) -> Vec<(Path, Value)> {
        self.gains.get(&self.place(name)).cloned().unwrap_or_default()
    }

    /// Notes something that leaves the meaning as it is.
    pub fn remark(&mut self, node: &Node, message: impl Into<String>) {
        self.findings.push(Finding {
            span: node.span(),
            message: message.into(),
            changes_meaning: false,
            keyname: None,
        });
    }

    /// Notes a change of meaning.
    pub fn lose(&mut self, node: &Node, message: impl Into<String>) {
        self.findings.push(Finding {
            span: node.span(),
            message: message.into(),
            changes_meaning: true,
            keyname: None,
        });
    }

    pub fn note_use(&mut self, node: &Node, new: &Value) {
        if node.target().span() != node.span() {
            self.uses.entry(node.target().span()).or_insert_with(|| new.clone());
        }
    }

    pub fn respell(&mut self, node: &Node, new: &str) -> Value {
        if node.text() != Some(new) && node.span().file == self.file.id {
            for spelt in [node, node.target()] {
                self.spellings.insert(spelt.span(), (spelt.clone(), new.to_owned()));
            }
        }
        Value::text(new)
    }
}
