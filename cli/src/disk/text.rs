//! Reads one file as text.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result};
use tela_core::Source;

use crate::bad_input::BadInput;
use crate::paths::display;

/// Reads the file at a project path. The error is a [`BadInput`] if the file is not text.
pub fn read_source(path: &str) -> Result<Source> {
    read_source_at(Path::new(path), path)
}

/// Like [`read_source`], for a file whose name on the disk may not be Unicode and so differ from its project path.
pub(super) fn read_source_at(on_disk: &Path, path: &str) -> Result<Source> {
    let bytes = read_up_to_limit(on_disk).with_context(|| format!("cannot read {}", display(path)))?;
    Ok(Source::decode(&bytes).map_err(|error| BadInput::text(path, &error))?)
}

/// Reads a whole file, or just enough of it to tell that it is past the size limit.
pub(super) fn read_up_to_limit(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?
        .take(Source::MAX_BYTES as u64 + 1)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}
