//! Reads zip, tar and gzipped tar. Sizes are added up before anything is unpacked.

use std::collections::HashSet;
use std::io::{Cursor, Read};

use flate2::read::MultiGzDecoder;
use tela_text::path;
use tela_tosca::project::META_PATHS;
use zip::{System, ZipArchive};

use super::{PLAIN_MODE, Package, PackageError, default_mode};

type Unpacked<T = ()> = Result<T, PackageError>;

/// A tar entry has a header, perhaps a long name, and padding.
const TAR_OVERHEAD: u64 = 4096;

fn damaged(error: impl ToString) -> PackageError {
    PackageError::Damaged(error.to_string())
}

#[derive(Default)]
struct Tally {
    bytes: u64,
    files: usize,
}

impl Tally {
    fn add(&mut self, bytes: u64) -> Unpacked {
        (self.bytes, self.files) = (self.bytes.saturating_add(bytes), self.files + 1);
        if self.bytes > Package::MOST_BYTES || self.files > Package::MOST_FILES {
            Err(PackageError::TooLarge)
        } else {
            Ok(())
        }
    }
}

/// The path of an entry within the archive. None for what macOS adds on its own.
fn inner_path(name: &str) -> Unpacked<Option<String>> {
    let slashed = name.replace('\\', "/");
    let joined = path::join("", &slashed);
    if slashed.starts_with('/') || slashed.get(1..2) == Some(":") || joined.split('/').next() == Some("..") {
        return Err(PackageError::Escapes(name.to_owned()));
    }
    let file = path::file_name(&joined);
    let is_noise = joined.starts_with("__MACOSX/") || file == ".DS_Store" || file.starts_with("._") || file.is_empty();
    Ok((!is_noise).then_some(joined))
}

/// The name of a file that a zip's central directory lists twice. The zip crate shows only the last of them.
fn repeated_name(mut directory: &[u8]) -> Option<String> {
    /// The fixed part of a record, which its name, its extra field and its comment follow (APPNOTE 4.3.12).
    const HEADER: usize = 46;
    let mut names = HashSet::new();
    while directory.starts_with(b"PK\x01\x02") {
        let header = directory.get(..HEADER)?;
        let [name, extra, comment] =
            [28, 30, 32].map(|at| usize::from(u16::from_le_bytes([header[at], header[at + 1]])));
        let written = directory.get(HEADER..HEADER + name)?;
        // A folder has no content that could differ.
        if !written.ends_with(b"/") && !names.insert(written) {
            return Some(String::from_utf8_lossy(written).into_owned());
        }
        directory = directory.get(HEADER + name + extra + comment..)?;
    }
    None
}

impl Package {
    /// Opens a zip, a tar or a gzipped tar. An archive that was made of the enclosing folder is read from inside that.
    pub fn unpack(bytes: &[u8]) -> Unpacked<Self> {
        let mut package = Self::default();
        match bytes {
            [0x1f, 0x8b, ..] => package.read_tar(|| MultiGzDecoder::new(bytes)),
            _ if bytes.get(257..262) == Some(b"ustar") => package.read_tar(|| bytes),
            _ => package.read_zip(bytes),
        }?;
        while !package.texts.contains_key(META_PATHS[0]) && package.strip_folder().is_some() {}
        Ok(package)
    }

    fn read_zip(&mut self, bytes: &[u8]) -> Unpacked {
        let (mut archive, mut tally) = (ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?, Tally::default());
        if let Some(name) = bytes
            .get(archive.central_directory_start() as usize..)
            .and_then(repeated_name)
        {
            return Err(PackageError::Repeated(name));
        }
        let mut wanted = Vec::new();
        for index in 0..archive.len() {
            let entry = archive.by_index_raw(index).map_err(damaged)?;
            // Many tools write UTF-8 without saying so.
            let name = String::from_utf8(entry.name_raw().to_vec())
                .or_else(|_| entry.name().map(String::from))
                .map_err(damaged)?;
            match inner_path(&name)? {
                _ if entry.is_symlink() => return Err(PackageError::Link(name)),
                Some(path) if !entry.is_dir() => {
                    tally.add(entry.size())?;
                    // For an entry from Windows, the zip crate makes a mode up.
                    let mode = entry.unix_mode().filter(|_| entry.system() != System::Dos);
                    wanted.push((index, path, entry.size(), mode));
                }
                _ => {}
            }
        }
        for (index, path, size, mode) in wanted {
            self.read_entry(&path, archive.by_index(index).map_err(damaged)?, size, mode)?;
        }
        Ok(())
    }

    fn read_tar<R: Read>(&mut self, open: impl Fn() -> R) -> Unpacked {
        let most = Self::MOST_BYTES + Self::MOST_FILES as u64 * TAR_OVERHEAD;
        let mut tally = Tally::default();
        // Raw entries include long names, which would otherwise be read whole whatever their size.
        for entry in tar::Archive::new(open().take(most))
            .entries()
            .map_err(damaged)?
            .raw(true)
        {
            let entry = entry.map_err(damaged)?;
            match entry.header().entry_type() {
                kind if kind.is_file() => tally.add(entry.size())?,
                _ if entry.size() > 16 * TAR_OVERHEAD => return Err(PackageError::TooLarge),
                _ => {}
            }
        }
        tally = Tally::default();
        for entry in tar::Archive::new(open().take(most)).entries().map_err(damaged)? {
            let entry = entry.map_err(damaged)?;
            let (name, kind, size) = (
                String::from_utf8_lossy(&entry.path_bytes()).into_owned(),
                entry.header().entry_type(),
                entry.size(),
            );
            match inner_path(&name)? {
                _ if kind.is_symlink() || kind.is_hard_link() => return Err(PackageError::Link(name)),
                Some(path) if kind.is_file() => {
                    tally.add(size)?;
                    let mode = entry.header().mode().ok();
                    self.read_entry(&path, entry, size, mode)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// An entry that is larger than it said is not read any further.
    fn read_entry(&mut self, path: &str, entry: impl Read, size: u64, mode: Option<u32>) -> Unpacked {
        let mut bytes = Vec::new();
        entry
            .take(size + 1)
            .read_to_end(&mut bytes)
            .map_err(|error| damaged(format!("`{path}`: {error}")))?;
        if bytes.len() as u64 != size {
            return Err(damaged(format!("`{path}` does not have the size that it states")));
        }
        if self.texts.contains_key(path) || self.binaries.contains_key(path) {
            return Err(PackageError::Repeated(path.to_owned()));
        }
        // A mode without any permission is one that the archive's tool did not fill in.
        let mode = mode.map(|mode| mode & 0o777).filter(|&mode| mode != 0);
        if let Some(mode) = mode.filter(|&mode| mode != PLAIN_MODE || default_mode(&bytes) != PLAIN_MODE) {
            self.set_mode(path, mode);
        }
        self.insert(path, bytes);
        Ok(())
    }
}
