//! One-line messages for the user. Unlike `println!`, these do not panic if the reader has closed the pipe.

use std::fmt::Display;
use std::io::Write;

/// Prints something worth knowing on standard error.
pub fn note(message: impl Display) {
    _ = writeln!(std::io::stderr(), "note: {message}");
}

/// Prints an error on standard error.
pub fn error(message: impl Display) {
    _ = writeln!(std::io::stderr(), "tela: {message}");
}

/// Reports a change that has been made, on standard output.
pub fn done(message: impl Display) {
    _ = writeln!(std::io::stdout(), "{message}");
}
