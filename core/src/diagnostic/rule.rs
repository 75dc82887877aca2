//! The rules, whose ids are part of the stable interface.

macro_rules! rules {
    ($($(#[doc = $doc:literal])+ $rule:ident = $id:literal,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub(crate) enum Rule {
            $($(#[doc = $doc])+ $rule,)+
        }

        impl Rule {
            pub fn id(self) -> &'static str {
                match self {
                    $(Self::$rule => $id,)+
                }
            }

            /// Each id with its comment, which is its text in the manual.
            #[cfg(test)]
            const MANUAL: &[(&str, &str)] = &[$(($id, concat!($($doc),+)),)+];
        }
    };
}

rules! {
    /// The file is not well-formed YAML, or holds more than one document.
    YamlSyntax = "yaml-syntax",
    /// A map has the same key twice. The first one counts.
    DuplicateKey = "duplicate-key",
    /// The file is past one of Tela's [limits](formats.md#limits).
    Limit = "limit",
    /// `tosca_definitions_version` is missing or names no TOSCA that Tela reads. A vendor's dialect of 1.x is a
    /// warning.
    ToscaVersion = "tosca-version",
    /// A keyname does not exist in this place, or not in this version of TOSCA.
    UnknownKeyname = "unknown-keyname",
    /// A mandatory keyname is left out.
    MissingKeyname = "missing-keyname",
    /// A keyname holds the wrong kind of YAML, such as a map where a list belongs.
    WrongShape = "wrong-shape",
    /// A file departs from its grammar in a way that deployed tools accept. Always a warning.
    LooseGrammar = "loose-grammar",
    /// An imported file or profile is not in the project. Names that it might define are not reported. An import
    /// by URL is a warning, since Tela fetches nothing.
    MissingImport = "missing-import",
    /// No type of this name and kind is in scope.
    UnknownType = "unknown-type",
    /// A type derives from itself.
    DerivationCycle = "derivation-cycle",
    /// A derived type changes an inherited definition instead of narrowing it.
    InvalidRefinement = "invalid-refinement",
    /// A name refers to no node template, relationship template, group, workflow or workflow step of the service.
    UnknownTemplate = "unknown-template",
    /// A name refers to no input of the service.
    UnknownInput = "unknown-input",
    /// A name refers to no output of the service.
    UnknownOutput = "unknown-output",
    /// The type has no property of this name.
    UnknownProperty = "unknown-property",
    /// The type has no attribute of this name.
    UnknownAttribute = "unknown-attribute",
    /// The node type has no capability of this name.
    UnknownCapability = "unknown-capability",
    /// The node type has no requirement of this name.
    UnknownRequirement = "unknown-requirement",
    /// The type has no interface of this name, or the interface has no such operation or notification.
    UnknownOperation = "unknown-operation",
    /// A required property has no value and no default.
    MissingProperty = "missing-property",
    /// A value is not of the type that its definition asks for.
    ValueType = "value-type",
    /// The target of a requirement is of the wrong type, lacks the capability, or does not accept the source.
    RequirementMismatch = "requirement-mismatch",
    /// The arguments of a function do not have the form that it takes.
    FunctionArguments = "function-arguments",
    /// Nodes depend on each other, so none of them can be deployed first.
    DependencyCycle = "dependency-cycle",
    /// A substitution mapping joins two capabilities or requirements whose types do not fit.
    MappingMismatch = "mapping-mismatch",
}

#[cfg(test)]
mod tests {
    use std::fmt::Write;

    use super::Rule;

    const HEAD: &str = "\
# Rules

Each problem names one of these rules. An **error** means that no conforming processor could use the file. A
**warning** means that it is likely a mistake, or departs from the specification in a way that deployed tools accept.

This page is generated from `core/src/diagnostic/rule.rs`: run `TELA_BLESS=1 cargo test -p tela-core manual`.

| Rule | Meaning |
|---|---|
";

    #[test]
    fn the_manual_is_current() {
        let mut page = HEAD.to_owned();
        for (id, text) in Rule::MANUAL {
            writeln!(page, "| `{id}` |{text} |").unwrap();
        }
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/rules.md");
        if std::env::var_os("TELA_BLESS").is_some() {
            std::fs::write(path, &page).unwrap();
        }
        assert_eq!(std::fs::read_to_string(path).unwrap(), page);
    }
}
