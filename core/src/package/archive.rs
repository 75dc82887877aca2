//! Reads zip, tar and gzipped tar, and writes zip. Sizes are added up before anything is unpacked.

use std::io::{Cursor, Read, Write};

use flate2::read::MultiGzDecoder;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipArchive, ZipWriter};

use super::{Package, PackageError};
use crate::project::{META_PATHS, path};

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
                    tally.add(entry.size()).map(|()| wanted.push((index, path, entry.size())))?
                }
                _ => {}
            }
        }
        wanted
            .into_iter()
            .try_for_each(|(index, path, size)| self.read_entry(&path, archive.by_index(index).map_err(damaged)?, size))
    }

    fn read_tar<R: Read>(&mut self, open: impl Fn() -> R) -> Unpacked {
        let most = Self::MOST_BYTES + Self::MOST_FILES as u64 * TAR_OVERHEAD;
        let mut tally = Tally::default();
        // Raw entries include long names, which would otherwise be read whole whatever their size.
        for entry in tar::Archive::new(open().take(most)).entries().map_err(damaged)?.raw(true) {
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
            let (name, kind, size) =
                (String::from_utf8_lossy(&entry.path_bytes()).into_owned(), entry.header().entry_type(), entry.size());
            match inner_path(&name)? {
                _ if kind.is_symlink() || kind.is_hard_link() => return Err(PackageError::Link(name)),
                Some(path) if kind.is_file() => tally.add(size).and_then(|()| self.read_entry(&path, entry, size))?,
                _ => {}
            }
        }
        Ok(())
    }

    /// An entry that is larger than it said is not read any further.
    fn read_entry(&mut self, path: &str, entry: impl Read, size: u64) -> Unpacked {
        let mut bytes = Vec::new();
        entry.take(size + 1).read_to_end(&mut bytes).map_err(|error| damaged(format!("`{path}`: {error}")))?;
        if bytes.len() as u64 != size {
            return Err(damaged(format!("`{path}` does not have the size that it states")));
        }
        if self.texts.contains_key(path) || self.binaries.contains_key(path) {
            return Err(damaged(format!("it has `{path}` twice")));
        }
        self.insert(path, bytes);
        Ok(())
    }

    /// A zip of the files. It has no times or owners, so the same files give the same bytes. A file that starts with
    /// `#!` is executable.
    pub fn zip(mut self) -> Vec<u8> {
        self.enclose();
        let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Deflated)
            .last_modified_time(DateTime::default());
        let write = |(path, bytes): (String, Vec<u8>)| {
            writer.start_file(path, options.unix_permissions(if bytes.starts_with(b"#!") { 0o755 } else { 0o644 }))?;
            Ok(writer.write_all(&bytes)?)
        };
        // Writing to memory cannot fail.
        let written: zip::result::ZipResult<()> = self.into_files().into_iter().try_for_each(write);
        written.and_then(|()| writer.finish()).map(Cursor::into_inner).unwrap_or_default()
    }

    /// Puts the files into as many folders as it takes for none to lie above the root, and gives those folders.
    pub(super) fn enclose(&mut self) -> String {
        let climbs = |path: &String| path.split('/').take_while(|part| *part == "..").count();
        let folder =
            "service/".repeat(self.texts.keys().chain(self.binaries.keys()).map(climbs).max().unwrap_or_default());
        self.rename(|path| path::join(&folder, path));
        folder
    }
}
