//! Telling a file's version and dialect, and the rules on the file as a whole.

use tela_text::{FileId, Span};
use tela_yaml::{Entry, Node};

use super::reader::{Fields, Reader};
use crate::diagnostic::{Diagnostic, Remedy, Rule, closest};
use crate::dialect::{Dialect, foreign_language};
use crate::grammar::{VERSION, Version};

impl Reader {
    /// A reader for the file's version. Where that is in doubt, the keynames decide, and the doubt is reported.
    ///
    /// A document that only holds the definitions under `root`, as an envelope, need not state their version.
    pub(super) fn for_file(
        file: FileId,
        root: &Node,
        dialect: &'static Dialect,
        has_envelope: bool,
    ) -> Result<Self, Box<Diagnostic>> {
        let error = |span: Span, message: String| Diagnostic::error(Rule::ToscaVersion, span, message);
        if let Some((language, shown_by)) = foreign_language(root) {
            return Err(error(
                shown_by.span(),
                format!("this is {language}, whose language Tela does not read"),
            )
            .into());
        }
        let keys = || root.entries().iter().filter_map(|entry| entry.key.text());
        let entry = root.entry(VERSION).or_else(|| root.entry(closest(VERSION, keys())?));
        let has_keyname_of_2 = root.get("service_template").is_some() || root.get("profile").is_some();
        let likely = if has_keyname_of_2 { Version::V2_0 } else { Version::V1_3 };
        let reader = |version: Version, diagnostic: Option<Diagnostic>| Self {
            skipped: Vec::new(),
            version,
            dialect: if version.is_2() { Dialect::standard() } else { dialect },
            declares_dialect: has_envelope,
            diagnostics: diagnostic.into_iter().collect(),
        };
        let Some(Entry { key, value }) = entry else {
            let span = root
                .entries()
                .first()
                .map_or(Span::new(file, 0..0), |first| first.key.span());
            let help = format!(
                "a TOSCA file starts with a line such as `{VERSION}: {}`",
                likely.alias()
            );
            let is_tosca = keys().any(|key| key.ends_with("_types") || key.ends_with("_template") || key == "imports");
            return match is_tosca {
                _ if has_envelope => Ok(reader(Version::V1_3, None)),
                true => Ok(reader(
                    likely,
                    Some(error(span, format!("the file has no `{VERSION}`")).help(help)),
                )),
                false if root.is_null() => Err(error(span, "the file is empty".to_owned()).help(help).into()),
                false => Err(error(span, "this YAML is not TOSCA".to_owned()).help(help).into()),
            };
        };
        let name = value.text().unwrap_or_default();
        let span = if value.span().is_empty() {
            key.span()
        } else {
            value.span()
        };
        if let Some(version) = Version::named(name) {
            return Ok(reader(version, None));
        }
        if let Some(version) = Dialect::all().find_map(|dialect| dialect.version_named(name)) {
            let message = format!(
                "`{name}` is no standard version, and is read as Simple Profile {}",
                version.number()
            );
            let is_respelt_standard = name.starts_with(version.alias());
            let remedy = is_respelt_standard.then(|| Remedy::respell(version.alias(), false));
            let warning = Diagnostic::warning(Rule::ToscaVersion, span, message).remedy(remedy);
            return Ok(Self {
                declares_dialect: true,
                ..reader(version, Some(warning))
            });
        }
        let aliases = Version::ALL.map(Version::alias);
        let meant = closest(name, aliases).and_then(Version::named);
        let diagnostic = error(span, format!("`{name}` is not a version of TOSCA")).choices(name, aliases);
        Ok(reader(meant.unwrap_or(likely), Some(diagnostic)))
    }

    pub(super) fn check_header(&mut self, root: &Node, fields: &Fields, anchored: &[Span]) {
        let error = |rule: Rule, node: &Node, message: &str| Diagnostic::error(rule, node.span(), message);
        if let Some(entry) = root
            .entries()
            .iter()
            .skip(1)
            .find(|entry| entry.key.text() == Some(VERSION))
        {
            // The OASIS suites for these two versions refuse it. Tools for the others find it anywhere.
            let is_refused = matches!(self.version, Version::V1_0 | Version::V2_0) && !self.declares_dialect;
            let message = "`tosca_definitions_version` must be the first keyname of the file";
            self.report(error(Rule::ToscaVersion, &entry.key, message).tolerated_if(!is_refused));
        }
        if let Some((_, service)) = fields.node("profile").zip(root.entry("service_template")) {
            let message = "a file that defines a profile cannot have a service template";
            self.report(error(Rule::InvalidDefinition, &service.key, message));
        }
        // An entry is there to hold an anchor (2.0 section 6.3).
        for Entry { key, value } in fields.entries("dsl_definitions") {
            if !anchored.iter().any(|&span| key.span().to(value.span()).contains(span)) {
                let message = "an entry of `dsl_definitions` needs an anchor, as in `name: &name`";
                let is_tolerated = value.text().is_none() || !self.version.is_2();
                self.report(error(Rule::InvalidDefinition, key, message).tolerated_if(is_tolerated));
            }
        }
    }
}
