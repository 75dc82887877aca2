//! A whole file: its version, its imports, and what it defines.

use std::sync::Arc;

use super::reader::{Fields, Reader};
use super::service::entry_of;
use super::{FunctionDefinition, ServiceTemplate, SubstitutionMappings, TypeDefinition, TypeKind};
use crate::diagnostic::{Diagnostic, Rule, closest};
use crate::grammar::{Dialect, VERSION, Version, sections};
use crate::tables::IndexMap;
use crate::text::{FileId, Span};
use crate::yaml::{self, Entry, Name, Node, Tree};

#[derive(Debug)]
pub(crate) struct Document {
    /// None if the file is not well-formed YAML, or not TOSCA.
    pub root: Option<Node>,
    /// Whether the root can be [revised](Tree::revised).
    pub is_plain: bool,
    pub version: Version,
    pub profile: Option<Name>,
    pub imports: Vec<Import>,
    /// Each repository with its URL.
    pub repositories: Vec<(Name, Option<Name>)>,
    pub types: Vec<Arc<TypeDefinition>>,
    type_index: IndexMap<TypeKind, IndexMap<Name, usize>>,
    pub functions: Vec<FunctionDefinition>,
    pub service: Option<Arc<ServiceTemplate>>,
    /// Whether part of the file could not be read, so that it may define more than it seems to.
    pub is_flawed: bool,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Debug)]
pub(crate) struct Import {
    /// None if the import is malformed.
    pub source: Option<ImportSource>,
    pub prefix: Option<Name>,
}

#[derive(Clone, Debug)]
pub(crate) enum ImportSource {
    File { url: Name, repository: Option<Name> },
    Profile(Name),
}

impl Document {
    pub fn read(file: FileId, text: &str) -> Self {
        Self::of_tree(file, yaml::parse(file, text))
    }

    pub fn of_tree(file: FileId, tree: Result<Tree, Box<Diagnostic>>) -> Self {
        let tree = match tree {
            Ok(tree) => tree,
            Err(diagnostic) => return Self::empty(vec![*diagnostic]),
        };
        let mut reader = match Reader::for_file(file, &tree.root) {
            Ok(reader) => reader,
            Err(diagnostic) => return Self::empty(vec![*diagnostic]),
        };
        let is_plain = tree.is_plain();
        reader.diagnostics.extend(tree.diagnostics);
        Self { is_plain, ..reader.document(Span::new(file, 0..0), &tree.root, &tree.anchored) }
    }

    /// A file of values for a service's inputs, which is plain YAML.
    pub fn of_values(file: FileId, text: &str, version: Version) -> Self {
        match yaml::parse(file, text) {
            Ok(tree) => Self { root: Some(tree.root), version, ..Self::empty(tree.diagnostics) },
            Err(diagnostic) => Self::empty(vec![*diagnostic]),
        }
    }

    fn empty(diagnostics: Vec<Diagnostic>) -> Self {
        Self {
            root: None,
            is_plain: false,
            version: Version::V2_0,
            profile: None,
            imports: Vec::new(),
            repositories: Vec::new(),
            types: Vec::new(),
            type_index: IndexMap::default(),
            functions: Vec::new(),
            service: None,
            is_flawed: true,
            diagnostics,
        }
    }

    /// The functions that it defines, with those that its service adds.
    pub fn all_functions(&self) -> impl Iterator<Item = &FunctionDefinition> {
        self.functions.iter().chain(self.service.iter().flat_map(|service| &service.functions))
    }

    pub fn substitution_mappings(&self) -> Option<&SubstitutionMappings> {
        self.service.as_ref()?.substitution_mappings.as_ref()
    }

    /// The YAML of the service template.
    pub fn service_node(&self) -> Option<&Node> {
        self.root.as_ref()?.get(self.version.service_keyname())
    }

    /// The position of a type in [`Self::types`].
    pub fn type_position(&self, kind: TypeKind, name: &str) -> Option<usize> {
        self.type_index.get(&kind)?.get(name).copied()
    }
}

impl Reader {
    /// A reader for the file's version. Where that is in doubt, the keynames decide, and the doubt is reported.
    fn for_file(file: FileId, root: &Node) -> Result<Self, Box<Diagnostic>> {
        let error = |span: Span, message: String| Diagnostic::error(Rule::ToscaVersion, span, message);
        let keys = || root.entries().iter().filter_map(|entry| entry.key.text());
        let entry = root.entry(VERSION).or_else(|| root.entry(closest(VERSION, keys())?));
        let likely = if root.get("service_template").is_some() || root.get("profile").is_some() {
            Version::V2_0
        } else {
            Version::V1_3
        };
        let reader = |version: Version, diagnostic: Option<Diagnostic>| Self {
            version,
            is_vendor: false,
            diagnostics: diagnostic.into_iter().collect(),
        };
        let Some(Entry { key, value }) = entry else {
            let span = root.entries().first().map_or(Span::new(file, 0..0), |first| first.key.span());
            let help = format!("a TOSCA file starts with a line such as `{VERSION}: {}`", likely.alias());
            let is_tosca = keys().any(|key| key.ends_with("_types") || key.ends_with("_template") || key == "imports");
            return match is_tosca {
                true => Ok(reader(likely, Some(error(span, format!("the file has no `{VERSION}`")).help(help)))),
                false if root.is_null() => Err(error(span, "the file is empty".to_owned()).help(help).into()),
                false => Err(error(span, "this YAML is not TOSCA".to_owned()).help(help).into()),
            };
        };
        let name = value.text().unwrap_or_default();
        let span = if value.span().is_empty() { key.span() } else { value.span() };
        match Dialect::named(name) {
            Some(Dialect::Standard(version)) => Ok(reader(version, None)),
            Some(Dialect::Vendor(version)) => {
                let message =
                    format!("`{name}` is a vendor's dialect, which is read as Simple Profile {}", version.number());
                Ok(Self { is_vendor: true, ..reader(version, Some(error(span, message).tolerated_if(true))) })
            }
            Some(Dialect::Cloudify) => {
                Err(error(span, "this is a Cloudify blueprint, whose language is not TOSCA".to_owned()).into())
            }
            None => {
                let aliases = Version::ALL.map(Version::alias);
                let meant = closest(name, aliases)
                    .and_then(|alias| Version::ALL.into_iter().find(|version| version.alias() == alias));
                let diagnostic = error(span, format!("`{name}` is not a version of TOSCA")).choices(name, aliases);
                Ok(reader(meant.unwrap_or(likely), Some(diagnostic)))
            }
        }
    }

    fn document(mut self, start: Span, root: &Node, anchored: &[Span]) -> Document {
        let fields = self.fields(&sections::FILE, start, root);
        let repository = |reader: &mut Self, name: Name, node: &Node| {
            let (url, _) = reader.short_or_fields(&sections::REPOSITORY, &name, node, "url");
            (name, url)
        };
        self.check_header(root, &fields, anchored);
        let types: Vec<Arc<TypeDefinition>> = self.types(&fields).into_iter().map(Arc::new).collect();
        let mut type_index: IndexMap<TypeKind, IndexMap<Name, usize>> = IndexMap::default();
        for (position, definition) in types.iter().enumerate() {
            type_index.entry(definition.kind).or_default().insert(definition.name.clone(), position);
        }
        let service = fields.node(self.version.service_keyname()).and_then(|value| entry_of(root, value));
        Document {
            root: Some(root.clone()),
            is_plain: false,
            version: self.version,
            profile: fields.name("profile"),
            imports: fields.items("imports").iter().map(|item| self.import(item)).collect(),
            repositories: self.each(fields.entries("repositories"), repository),
            types,
            type_index,
            functions: self.each(fields.entries("functions"), Self::function),
            service: service.map(|entry| Arc::new(self.service(entry.key.span(), &entry.value))),
            is_flawed: fields.is_flawed,
            diagnostics: self.diagnostics,
        }
    }

    fn import(&mut self, item: &Node) -> Import {
        // Up to 1.1, an import has a name of its own, which nothing refers to.
        let is_keyname = |key: &Node| sections::IMPORT.all().any(|keyname| key.text() == Some(keyname.name));
        let item = match item.entries() {
            [Entry { key, value }] if !self.version.is_2() && !is_keyname(key) => value,
            _ => item,
        };
        if let Some(url) = item.name() {
            return Import { source: Some(ImportSource::File { url, repository: None }), prefix: None };
        }
        let fields = self.fields(&sections::IMPORT, item.span(), item);
        let source = match (fields.name("url").or(fields.name("file")), fields.name("profile")) {
            (Some(_), Some(profile)) => {
                self.report(Diagnostic::error(
                    Rule::WrongShape,
                    profile.span(),
                    "an import has a `url` or a `profile`, not both",
                ));
                None
            }
            (Some(url), None) if self.version.is_2() && url.contains("://") && fields.node("repository").is_some() => {
                self.report(Diagnostic::error(
                    Rule::WrongShape,
                    url.span(),
                    "the `url` of an import from a repository is a path within it",
                ));
                None
            }
            (Some(url), None) => Some(ImportSource::File { url, repository: fields.name("repository") }),
            (None, Some(profile)) => Some(ImportSource::Profile(profile)),
            (None, None) if fields.is_flawed => None,
            (None, None) => {
                self.missing(
                    item.span(),
                    &sections::IMPORT,
                    if self.version.is_2() { "url` or `profile" } else { "file" },
                );
                None
            }
        };
        Import { source, prefix: fields.name("namespace").or(fields.name("namespace_prefix")) }
    }

    /// The rules on the file as a whole.
    fn check_header(&mut self, root: &Node, fields: &Fields, anchored: &[Span]) {
        let error = |rule: Rule, node: &Node, message: &str| Diagnostic::error(rule, node.span(), message);
        if let Some(entry) = root.entries().iter().skip(1).find(|entry| entry.key.text() == Some(VERSION)) {
            self.report(error(
                Rule::ToscaVersion,
                &entry.key,
                "`tosca_definitions_version` must be the first keyname of the file",
            ));
        }
        if let Some((_, service)) = fields.node("profile").zip(root.entry("service_template")) {
            self.report(error(
                Rule::InvalidDefinition,
                &service.key,
                "a file that defines a profile cannot have a service template",
            ));
        }
        // An entry is there to hold an anchor (2.0 section 6.3).
        for Entry { key, value } in fields.entries("dsl_definitions") {
            if !anchored.iter().any(|&span| key.span().to(value.span()).contains(span)) {
                let diagnostic = error(
                    Rule::InvalidDefinition,
                    key,
                    "an entry of `dsl_definitions` needs an anchor, as in `name: &name`",
                );
                self.report(diagnostic.tolerated_if(value.text().is_none() || !self.version.is_2()));
            }
        }
    }
}
