//! A temporary folder with some files, in which a test runs the command.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;

/// The path of the command that is tested. `TELA_COMMAND` names another than this build's, such as that of a package.
pub fn tela_path() -> &'static str {
    static FROM_ENVIRONMENT: LazyLock<Option<String>> = LazyLock::new(|| std::env::var("TELA_COMMAND").ok());
    FROM_ENVIRONMENT.as_deref().unwrap_or(env!("CARGO_BIN_EXE_tela"))
}

/// The exit statuses of the command.
#[derive(Clone, Copy, Debug)]
pub enum Status {
    Success = 0,
    /// The input has errors, or the result would change the meaning or has conflicts.
    InputHasErrors = 1,
    /// The command could not run, or refused to.
    CannotRun = 2,
}

/// The folder is deleted when this is dropped.
pub struct ScratchFolder(TempDir);

impl ScratchFolder {
    /// A folder with a file for each pair of a path and a text.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (path, text) in files {
            folder.write(path, text);
        }
        folder
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.root().join(relative)
    }

    /// Writes a file, and makes the folders on the way to it.
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// A command that starts a program in this folder.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.root());
        command
    }

    /// Runs `tela` with arguments that have spaces between them.
    pub fn tela(&self, arguments: &str) -> Run {
        Run(self.command(tela_path()).args(arguments.split(' ')).output().unwrap())
    }

    /// Runs another program, which must succeed, and returns the lines that it prints.
    #[track_caller]
    pub fn run(&self, program: &str, arguments: &[&str]) -> Vec<String> {
        let output = self.command(program).args(arguments).output().unwrap();
        assert!(
            output.status.success(),
            "{program}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout)
            .unwrap()
            .lines()
            .map(str::to_owned)
            .collect()
    }
}

/// A finished run of the command. Its methods give what was printed only after they have checked the exit status.
#[must_use = "a test must check the exit status"]
pub struct Run(pub Output);

impl Run {
    /// Asserts the exit status, and returns the standard output followed by the standard error.
    #[track_caller]
    pub fn exits_with(self, status: Status) -> String {
        let printed = String::from_utf8([self.0.stdout, self.0.stderr].concat()).unwrap();
        assert_eq!(self.0.status.code(), Some(status as i32), "it printed:\n{printed}");
        printed
    }

    #[track_caller]
    pub fn succeeds(self) -> String {
        self.exits_with(Status::Success)
    }

    /// Asserts the exit status and that nothing but JSON was printed, and returns that.
    #[track_caller]
    pub fn json(self, status: Status) -> Value {
        let printed = self.exits_with(status);
        serde_json::from_str(&printed).unwrap_or_else(|error| panic!("{error} in:\n{printed}"))
    }
}

#[track_caller]
pub fn assert_contains(printed: &str, parts: &[&str]) {
    for part in parts {
        assert!(printed.contains(part), "`{part}` is not in:\n{printed}");
    }
}

#[track_caller]
pub fn assert_starts_with(printed: &str, start: &str) {
    assert!(printed.starts_with(start), "`{start}` is not the start of:\n{printed}");
}
