//! The commands and flags. The doc comments here are the text of `--help`.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use clap_complete::Shell;
use tela_core::Orchestrator;

#[derive(Debug, Parser)]
#[command(name = "tela", version, about)]
#[command(after_help = "Exit status: 0 for success, 1 when the input has errors, 2 when the command could not run.")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// A file or a folder in which to find imported profiles; may be repeated
    #[arg(long, global = true, value_name = "PATH")]
    pub profiles: Vec<PathBuf>,
    /// A YAML map of values for the service's inputs
    #[arg(long, global = true, value_name = "FILE")]
    pub inputs: Option<PathBuf>,
    /// The tool that will deploy the service, in place of `target` in tela.yaml
    #[arg(long, global = true, value_name = "TOOL", value_parser = target_parser())]
    pub target: Option<&'static Orchestrator>,
}

fn target_parser() -> impl TypedValueParser<Value = &'static Orchestrator> {
    let ids = PossibleValuesParser::new(Orchestrator::all().map(|orchestrator| orchestrator.id));
    ids.try_map(|id| Orchestrator::named(&id).ok_or("there is no such target"))
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Report the problems of files with all that they import, and of every service in a folder
    Check(Check),
    /// Apply the quick fixes that keep the meaning, in place
    Fix(Fix),
    /// Print a service with each abstract node replaced by its implementation
    Flatten(Flatten),
    /// Simulate a deployment, an update, a removal or a workflow, and print the outcome of each node and the plan
    Rehearse(Rehearse),
    /// Print a 1.x file as TOSCA 2.0, and list what 2.0 cannot express
    Upgrade(Upgrade),
    /// Print what differs between two versions of a service, or of all the files of a folder or an archive
    Diff(Diff),
    /// Print a service in another form
    Export(Export),
    /// Make a TOSCA 2.0 project of a Docker Compose file
    Import(Import),
    /// Merge the changes that two sides have made to one file, entry by entry; usable as a git merge driver
    Merge(Merge),
    /// Print the nodes and relationships of a service
    Graph(Graph),
    /// Print a link that opens a service in the designer, with its TOSCA files, the artifacts that they name, its
    /// settings and its layout
    Link(Link),
    /// Make a CSAR of a folder, without what git ignores, hidden files and private keys, unless the service names them
    Pack(Pack),
    /// Rename something and every reference to it, in place
    Rename(Rename),
    /// Run a language server for editors, on standard input and output
    Lsp(Lsp),
    /// Print the script with which a shell completes the commands and flags
    Completions { shell: Shell },
}

#[derive(Debug, Args)]
pub struct Check {
    /// A file, a folder or a CSAR
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Add the style rules, and fail on warnings too
    #[arg(long)]
    pub strict: bool,
    #[arg(long, value_enum, default_value_t)]
    pub format: CheckFormat,
}

#[derive(Debug, Args)]
pub struct Lsp {
    /// Add the style rules
    #[arg(long)]
    pub strict: bool,
    /// The protocol's specification recommends this flag, and some editors always pass it
    #[arg(long, hide = true)]
    stdio: bool,
}

#[derive(Debug, Args)]
pub struct Fix {
    pub path: PathBuf,
    /// Also apply the fixes that have to guess what was meant
    #[arg(long = "unsafe")]
    pub allow_unsafe: bool,
    /// Add the style rules
    #[arg(long)]
    pub strict: bool,
}

#[derive(Debug, Args)]
pub struct Flatten {
    pub path: PathBuf,
    #[command(flatten)]
    pub implementations: Implementations,
    /// Copy the types of the project's files into the result, instead of importing them
    #[arg(long)]
    pub standalone: bool,
}

#[derive(Debug, Args)]
pub struct Upgrade {
    pub path: PathBuf,
    /// Rewrite the file in place instead, with all that it imports, or all the files of a folder
    #[arg(long)]
    pub write: bool,
    /// Go ahead even where the meaning changes, as listed
    #[arg(long)]
    pub accept_changes: bool,
}

#[derive(Debug, Args)]
pub struct Diff {
    pub old: PathBuf,
    pub new: PathBuf,
    #[arg(long, value_enum, default_value_t)]
    pub format: DiffFormat,
}

#[derive(Debug, Args)]
pub struct Export {
    pub path: PathBuf,
    #[arg(long, value_enum, value_name = "FORM")]
    pub to: ExportForm,
    /// The file to write. For 1.3, a name such as service.csar gives an archive with the scripts
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// For 1.3, also write a file of the service's inputs, to be filled in
    #[arg(long, value_name = "FILE")]
    pub write_inputs: Option<PathBuf>,
    #[command(flatten)]
    pub implementations: Implementations,
}

#[derive(Debug, Args)]
pub struct Import {
    pub compose_file: PathBuf,
    /// The folder in which to write service.yaml; it is made if it is missing
    #[arg(short, long, value_name = "FOLDER")]
    pub output: PathBuf,
}

#[derive(Debug, Args)]
pub struct Graph {
    pub path: PathBuf,
    #[arg(long, value_enum, default_value_t)]
    pub format: GraphFormat,
    /// In SVG, draw hosted nodes inside their hosts
    #[arg(long)]
    pub nested: bool,
    /// In SVG, lay the nodes out afresh, whatever positions are stored for them
    #[arg(long)]
    pub arrange: bool,
}

#[derive(Debug, Args)]
pub struct Pack {
    pub folder: PathBuf,
    /// The file to write: a zip, unless it ends with .tar, .tar.gz or .tgz
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// A file or a folder to pack although it would be left out; may be repeated
    #[arg(long, value_name = "PATH")]
    pub include: Vec<PathBuf>,
    /// Add a copy of each built-in profile that a 2.0 file imports, for processors that lack it
    #[arg(long)]
    pub bundle_profiles: bool,
}

#[derive(Debug, Args)]
pub struct Rename {
    pub path: PathBuf,
    #[arg(value_enum)]
    pub kind: RenameKind,
    /// Its name; for a member of a type, TYPE/NAME
    pub old: String,
    pub new: String,
}

#[derive(Debug, Args)]
pub struct Implementations {
    /// A file or a folder in which to find implementations; may be repeated
    #[arg(long, value_name = "PATH")]
    pub with: Vec<PathBuf>,
    /// The implementation to take where several match; an inner node is named as in the flattened service
    #[arg(long, value_name = "NODE=FILE", value_parser = parse_choice)]
    pub choose: Vec<(String, PathBuf)>,
}

#[derive(Debug, Args)]
pub struct Link {
    pub path: PathBuf,
    /// Where the designer is served
    #[arg(long, value_name = "URL")]
    pub base: String,
    /// Another file or folder to put into the link; may be repeated
    #[arg(long, value_name = "PATH")]
    pub include: Vec<PathBuf>,
    /// Put the trial values into the link too: those of `--inputs`, or else those of the layout file
    #[arg(long)]
    pub trial_values: bool,
}

#[derive(Debug, Args)]
pub struct Merge {
    /// The version that both sides started from
    pub base: PathBuf,
    /// Our version, whose formatting is kept
    pub ours: PathBuf,
    /// Their version
    pub theirs: PathBuf,
    /// Write the result to a file, which may be OURS, instead of printing it
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub struct Rehearse {
    pub path: PathBuf,
    /// A node that has changed, which makes this an update; may be repeated
    #[arg(long, value_name = "NODE")]
    pub changed: Vec<String>,
    /// A node, or a step of the workflow, that fails; may be repeated
    #[arg(long, value_name = "NODE")]
    pub fail: Vec<String>,
    /// A node that fails if it is refreshed; may be repeated
    #[arg(long, value_name = "NODE")]
    pub fail_refresh: Vec<String>,
    /// A node that is left out; may be repeated
    #[arg(long, value_name = "NODE")]
    pub unscheduled: Vec<String>,
    /// The version that is running, which makes this an update of all that differs
    #[arg(long, value_name = "PATH")]
    pub since: Option<PathBuf>,
    /// Take the service down
    #[arg(long, conflicts_with_all = ["changed", "since"])]
    pub remove: bool,
    /// Run a workflow of the service
    #[arg(long, value_name = "NAME", conflicts_with_all = ["changed", "since", "remove", "fail_refresh", "unscheduled"])]
    pub workflow: Option<String>,
    #[command(flatten)]
    pub implementations: Implementations,
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum CheckFormat {
    #[default]
    Text,
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// The commands with which a step of GitHub Actions annotates files
    Github,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
pub enum DiffFormat {
    #[default]
    Text,
    /// A comment for a pull request, with a picture and with what a deployment would restart
    Markdown,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
pub enum GraphFormat {
    #[default]
    Json,
    Svg,
    Dot,
    Mermaid,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum ExportForm {
    /// What it means, with defaults filled in and the paths of functions followed
    Json,
    /// One file of Simple Profile 1.3, flattened and written so that the target reads it
    #[value(name = "1.3")]
    SimpleProfile,
    /// A Docker Compose file, if the nodes have the types of the profile for it
    Compose,
    /// A document about the service, with the picture as a Mermaid chart
    Markdown,
    /// The same as one HTML file, with the picture as it is drawn in the designer
    Html,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum RenameKind {
    Node,
    Input,
    Output,
    Group,
    Policy,
    Type,
    Property,
    Attribute,
    Capability,
    Requirement,
    Operation,
}

fn parse_choice(text: &str) -> Result<(String, PathBuf), &'static str> {
    text.split_once('=')
        .map(|(node, file)| (node.to_owned(), file.into()))
        .ok_or("expected NODE=FILE")
}
