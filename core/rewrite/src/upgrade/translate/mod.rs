//! Works out one 1.x file as 2.0 data.
//!
//! A [`Translator`] makes two passes:
//!
//! 1. [`plan`] goes through the semantic model, for all that the YAML alone does not tell. For example, a 1.x condition
//!    does not say which node it tests. The pass records an [`EntryAction`] for such an entry, by its span.
//! 2. [`keynames`] walks the YAML along the grammar. It uses the planned action where there is one, and otherwise gives
//!    the entry its 2.0 keyname and translates its value.
//!
//! | Module | Translates |
//! |---|---|
//! | [`values`], [`functions`], [`paths`] | Values, the calls in them, and the paths in those calls |
//! | [`constraints`], [`filters`] | Constraints and node filters, which become boolean expressions |
//! | [`type_names`], [`copied_types`] | Names of types, and the definitions of the types that are copied |
//! | [`imports`], [`parent_services`] | What a file takes from other files |
//! | [`substitution_mappings`] | The section of that name |
//! | [`dialects`], [`unsupported_keynames`] | Keynames that 2.0 does not have |

mod constraints;
mod copied_types;
mod dialects;
mod filters;
mod functions;
mod imports;
mod keynames;
mod parent_services;
mod paths;
mod plan;
mod service_names;
mod substitution_mappings;
mod type_names;
mod unsupported_keynames;
mod values;

use std::collections::{HashMap, HashSet};

use tela_text::collections::{IndexMap, IndexSet};
use tela_text::{FileId, Region, Span};
use tela_tosca::ast::condition::join_conditions;
use tela_tosca::grammar::Version;
use tela_tosca::grammar::sections::FILE;
use tela_tosca::project::File;
use tela_tosca::topology::{Owner, SemanticModel, ValueSite};
use tela_yaml::{Entry, Name, Node, Path, Value};

pub(super) use self::copied_types::CopiedTypes;
use self::parent_services::parent_files;
pub(super) use self::service_names::ServiceNames;
use self::type_names::TypeNames;
use super::types_to_copy::TypesToCopy;

/// One file as 2.0 data. The copied types and the extra imports are not in the data yet.
pub(super) struct TranslatedFile {
    pub path: String,
    pub data: Value,
    /// The scalars of the old text that only get a new text.
    pub spellings: Vec<(Node, String)>,
    pub findings: Vec<Finding<Region>>,
    /// The namespace under which the file names types of the 2.0 profile, if it names any.
    pub profile_namespace: Option<String>,
    /// The paths of the files that it has to import, besides those that it imports already.
    pub extra_imports: Vec<String>,
    pub copied_types: CopiedTypes,
}

/// Something to tell the user about a place in the old text. The place is a [`Span`] or a [`Region`].
pub(super) struct Finding<Place = Span> {
    pub place: Place,
    pub message: String,
    pub kind: FindingKind,
}

/// Whether and how a [`Finding`] changes the meaning.
pub(super) enum FindingKind {
    /// Something is written differently, and means the same.
    Remark,
    /// This keyname no longer has its effect.
    LostKeyname(String),
    /// The meaning changes in another way.
    MeaningChange,
}

impl FindingKind {
    pub fn changes_meaning(&self) -> bool {
        !matches!(self, Self::Remark)
    }
}

/// Translates `file`, whose YAML is `root`. `model` is that of the file itself, or of a service that imports it.
pub(super) fn translate_file(
    model: SemanticModel,
    file: &File,
    root: &Node,
    types_to_copy: &TypesToCopy,
    service_names: &ServiceNames,
) -> TranslatedFile {
    let mut translator = Translator::new(model, file, types_to_copy, service_names);
    let data = translator.translate_root(root);
    let copied_types = translator.translate_copied_types();

    let with_region = |Finding { place, message, kind }| Finding {
        place: model.region(place),
        message,
        kind,
    };
    TranslatedFile {
        path: file.path.clone(),
        data,
        spellings: translator.spellings.into_values().collect(),
        findings: translator.findings.into_iter().map(with_region).collect(),
        profile_namespace: translator.type_names.used_profile_namespace(),
        extra_imports: translator.type_names.extra_imports.into_iter().collect(),
        copied_types,
    }
}

/// What becomes of an entry of a map that has keynames.
#[derive(Clone)]
enum EntryAction {
    /// The entry gets this value, under the 2.0 name of its keyname.
    Keep(Value),
    /// The entry gets this value, under other keys than the grammar's 2.0 name for it.
    MoveTo(&'static [&'static str], Value),
    /// The entry is left out, since it says nothing that 2.0 needs to be told.
    Drop,
    /// The entry has no 2.0 form, and had no effect. It moves into the `metadata` beside it.
    KeepAsMetadata,
    /// The entry has no 2.0 form, and had an effect. It moves into `metadata` too, which changes the meaning.
    LoseEffect,
}

impl EntryAction {
    /// Keeps the entry as the `$and` of some conditions, or drops it if there are none.
    fn all_of(conditions: Vec<Value>) -> Self {
        join_conditions("and", conditions).map_or(Self::Drop, Self::Keep)
    }
}

/// A span as one template sees it. Templates that share a span through aliases may need different plans for it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct PlanKey {
    /// See [`Translator::current_template`].
    template: Option<Span>,
    span: Span,
}

/// The state of the translation of one file.
struct Translator<'a> {
    model: SemanticModel<'a>,
    file: &'a File,
    types_to_copy: &'a TypesToCopy,
    service_names: &'a ServiceNames,
    /// The files whose text goes into the result: `file`, and its parent services.
    source_files: IndexSet<FileId>,
    /// The sites of the model, by the span of their value. A site gives the schema and the owner of a value.
    sites: HashMap<Span, Vec<&'a ValueSite>>,
    type_names: TypeNames,
    /// The span of the name of the node template, policy, workflow or step that is being planned or translated.
    current_template: Option<Span>,

    /// The planned action for an entry, by the span of its value.
    planned_actions: HashMap<PlanKey, EntryAction>,
    /// The values to add to a named entity, each with its path in the entity, by the span of the name.
    planned_additions: HashMap<PlanKey, Vec<(Path, Value)>>,
    /// The conditions that replace each constraint, by the span of its operand. `None` means that 2.0 cannot say it.
    planned_constraints: HashMap<Span, Option<Vec<Value>>>,
    /// The spans of the names of the definitions that need `required: true` for their default to apply.
    needs_required_for_default: HashSet<Span>,

    /// The keys and strings that only get a new text, and so keep their position, their quotes and their anchors.
    spellings: IndexMap<Span, (Node, String)>,
    /// The translation of each anchored node at its first alias, by the span of the anchored node.
    alias_translations: HashMap<Span, Value>,
    /// The name and the definition of each input that replaces an input artifact of a dialect.
    new_inputs: Vec<(String, Value)>,
    /// The name and the value of each output that the mapping of an attribute needs.
    new_outputs: Vec<(String, Value)>,
    findings: Vec<Finding>,
}

impl<'a> Translator<'a> {
    fn new(
        model: SemanticModel<'a>,
        file: &'a File,
        types_to_copy: &'a TypesToCopy,
        service_names: &'a ServiceNames,
    ) -> Self {
        let mut source_files = if file.id == model.entry().id {
            parent_files(model)
        } else {
            IndexSet::default()
        };
        source_files.insert(file.id);

        let mut sites: HashMap<Span, Vec<&ValueSite>> = HashMap::new();
        for site in &model.topology.sites {
            let span = site.value.span();
            if !source_files.contains(&span.file) {
                continue;
            }
            sites.entry(span).or_default().push(site);
            let anchored_span = site.value.resolve_alias().span();
            if anchored_span != span {
                sites.entry(anchored_span).or_default().push(site);
            }
        }

        Self {
            model,
            file,
            types_to_copy,
            type_names: TypeNames::new(model, file, &source_files, types_to_copy, service_names),
            service_names,
            source_files,
            sites,
            current_template: None,
            planned_actions: HashMap::new(),
            planned_additions: HashMap::new(),
            planned_constraints: HashMap::new(),
            needs_required_for_default: HashSet::new(),
            spellings: IndexMap::default(),
            alias_translations: HashMap::new(),
            new_inputs: Vec::new(),
            new_outputs: Vec::new(),
            findings: Vec::new(),
        }
    }

    /// Runs both passes over the whole file.
    fn translate_root(&mut self, root: &Node) -> Value {
        let is_entry_file = self.file.id == self.model.entry().id;
        self.plan_types();
        if is_entry_file {
            self.plan_service();
        }

        let mut data = self.translate_section(&FILE, None, root);
        if is_entry_file {
            self.copy_from_parent_services(root, &mut data);
        }

        let service = Version::V2_0.service_keyname();
        for (name, definition) in std::mem::take(&mut self.new_inputs) {
            data.set_at_keys(&[service, "inputs", &name], definition);
        }
        for (name, value) in std::mem::take(&mut self.new_outputs) {
            data.set_at_keys(&[service, "outputs", &name, "value"], value);
        }
        // An entry of `dsl_definitions` has no grammar of its own, so it is translated as its first alias was.
        for Entry { key, value } in root.get("dsl_definitions").map(Node::entries).unwrap_or_default() {
            if let Some((name, translation)) = key.text().zip(self.alias_translations.remove(&value.span())) {
                data.set_at_keys(&["dsl_definitions", name], translation);
            }
        }
        data
    }

    /// Runs `work` with [`Self::current_template`] set to `template`.
    fn in_template<T>(&mut self, template: Span, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.current_template.replace(template);
        let result = work(self);
        self.current_template = outer;
        result
    }

    /// Whether `owner` is the current node template or one of its relationships. Any other kind of owner is current
    /// outside all templates.
    fn is_current_owner(&self, owner: Owner) -> bool {
        let topology = self.model.topology;
        let node = match owner {
            Owner::Node(id) => id,
            Owner::Relationship(id) => topology.relationships[id.0].source,
            _ => return self.current_template.is_none(),
        };
        self.current_template == Some(topology.name(node).span())
    }

    /// The site of a node that is a TOSCA value. If aliases share the node, the current template's site is preferred.
    fn site_of(&self, value: &Node) -> Option<&'a ValueSite> {
        let sites = self.sites.get(&value.span())?;
        sites
            .iter()
            .find(|site| self.is_current_owner(site.owner))
            .or(sites.first())
            .copied()
    }

    fn plan_key(&self, node: &Node) -> PlanKey {
        PlanKey {
            template: self.current_template,
            span: node.span(),
        }
    }

    /// Decides what becomes of the entry whose value is `value`.
    fn plan_action(&mut self, value: &Node, action: EntryAction) {
        self.planned_actions.insert(self.plan_key(value), action);
    }

    fn planned_action(&self, value: &Node) -> Option<EntryAction> {
        self.planned_actions.get(&self.plan_key(value)).cloned()
    }

    /// Decides that the entity which is defined under `name` gets `value` below `keys`.
    fn plan_addition(&mut self, name: &Name, keys: &[&str], value: Value) {
        let additions = self.planned_additions.entry(self.plan_key(name.node())).or_default();
        additions.push((Path::of(keys), value));
    }

    fn planned_additions(&self, name: &Node) -> Vec<(Path, Value)> {
        self.planned_additions
            .get(&self.plan_key(name))
            .cloned()
            .unwrap_or_default()
    }

    fn report(&mut self, node: &Node, kind: FindingKind, message: impl Into<String>) {
        self.findings.push(Finding {
            place: node.span(),
            message: message.into(),
            kind,
        });
    }

    /// Tells the user of something that is written differently and means the same.
    fn remark(&mut self, node: &Node, message: impl Into<String>) {
        self.report(node, FindingKind::Remark, message);
    }

    fn report_meaning_change(&mut self, node: &Node, message: impl Into<String>) {
        self.report(node, FindingKind::MeaningChange, message);
    }

    /// If `node` is the first alias of its anchor, records its translation for the anchor.
    fn record_if_alias(&mut self, node: &Node, translation: &Value) {
        let anchored_span = node.resolve_alias().span();
        if anchored_span != node.span() {
            self.alias_translations
                .entry(anchored_span)
                .or_insert_with(|| translation.clone());
        }
    }

    /// Records that a scalar only gets a new text, and returns that text as a value.
    fn rename_scalar(&mut self, scalar: &Node, new_text: &str) -> Value {
        if scalar.text() != Some(new_text) && scalar.span().file == self.file.id {
            for node in [scalar, scalar.resolve_alias()] {
                self.spellings.insert(node.span(), (node.clone(), new_text.to_owned()));
            }
        }
        Value::text(new_text)
    }

    /// Whether a bare value in place of a property definition, as in `port: 80`, is a default. From 1.3 on it is fixed.
    fn has_bare_defaults(&self) -> bool {
        !self.file.document().version.language().has_fixed_values
    }
}

/// A list that is written on one line if `original` is.
fn list_like(original: &Node, items: Vec<Value>) -> Value {
    Value::List {
        items,
        flow: original.is_flow(),
    }
}

/// Turns `{ a: 1, b: 2 }` into the items of `[a: 1, b: 2]`.
fn entries_as_items(map: &Value) -> Vec<Value> {
    let as_item = |entry: &(Value, Value)| Value::Map {
        entries: vec![entry.clone()],
        flow: false,
    };
    map.entries().iter().map(as_item).collect()
}
