//! Reads zip, tar and gzipped tar archives, which may come from anyone.
//!
//! The sizes that an archive states are added up before anything is unpacked, and no entry is read past its stated size.
//! An archive is refused as a whole if it has a link, a path that leads out of it, or the same path twice.

use std::collections::HashSet;
use std::io::{Read, Seek, SeekFrom};

use flate2::read::MultiGzDecoder;
use tela_text::path;
use tela_tosca::project::META_PATHS;
use zip::{System, ZipArchive};

use super::{Blob, BlobStore, PERMISSION_BITS, PLAIN_MODE, Package, PackageError, SHEBANG, default_mode};

/// What a tar may need for each file besides its content: a header, perhaps a long name, and padding.
const TAR_BYTES_PER_FILE: u64 = 4096;
/// The limit on the size of a whole tar, once it is decompressed.
const MAX_TAR_BYTES: u64 = Package::MAX_BYTES + Package::MAX_FILES as u64 * TAR_BYTES_PER_FILE;
/// The limit on the size of a tar entry that is not a file, such as a long name.
const MAX_TAR_METADATA_BYTES: u64 = 16 * TAR_BYTES_PER_FILE;

/// What an archive states about one file.
struct FileHeader {
    path: String,
    size: u64,
    mode: Option<u32>,
}

/// Adds up the files of an archive, and fails as soon as they are over a limit.
#[derive(Default)]
struct SizeCounter {
    bytes: u64,
    files: usize,
}

impl SizeCounter {
    fn add_file(&mut self, size: u64) -> Result<(), PackageError> {
        self.bytes = self.bytes.saturating_add(size);
        self.files += 1;
        if self.bytes > Package::MAX_BYTES || self.files > Package::MAX_FILES {
            return Err(PackageError::TooLarge);
        }
        Ok(())
    }
}

impl Package {
    /// Opens a zip, a tar or a gzipped tar. The kind is recognised by the bytes, not by a name.
    ///
    /// If the archive was made of the folder around a package, that folder is removed from the paths. The large
    /// files go into `store`.
    pub fn unpack(archive: &Blob, store: &dyn BlobStore) -> Result<Self, PackageError> {
        let start = archive.start(262).map_err(damaged)?;
        let is_gzip = start.starts_with(&[0x1f, 0x8b]);
        let is_tar = start.get(257..) == Some(b"ustar");

        let mut package = Self::default();
        if is_gzip {
            package.read_tar(|| MultiGzDecoder::new(archive.reader()), store)?;
        } else if is_tar {
            package.read_tar(|| archive.reader(), store)?;
        } else {
            package.read_zip(archive, store)?;
        }

        // `TOSCA-Metadata` marks the root of a package, even if it is the only folder there.
        while !package.texts.contains_key(META_PATHS[0]) {
            if package.strip_folder().is_none() {
                break;
            }
        }
        Ok(package)
    }

    fn read_zip(&mut self, zip: &Blob, store: &dyn BlobStore) -> Result<(), PackageError> {
        let mut archive = ZipArchive::new(zip.reader()).map_err(damaged)?;
        let mut central_directory = zip.reader();
        central_directory
            .seek(SeekFrom::Start(archive.central_directory_start()))
            .map_err(damaged)?;
        if let Some(name) = first_repeated_name(central_directory) {
            return Err(PackageError::Repeated(name));
        }

        for (index, header) in list_zip_files(&mut archive)? {
            self.read_file(header, archive.by_index(index).map_err(damaged)?, store)?;
        }
        Ok(())
    }

    /// `open` returns the uncompressed tar from its start. It is called twice, since the sizes are checked first.
    fn read_tar<R: Read>(&mut self, open: impl Fn() -> R, store: &dyn BlobStore) -> Result<(), PackageError> {
        check_tar_sizes(open().take(MAX_TAR_BYTES))?;

        // The sizes are counted again, since an extended header may state another size than the plain one.
        let mut counter = SizeCounter::default();
        for entry in tar::Archive::new(open().take(MAX_TAR_BYTES))
            .entries()
            .map_err(damaged)?
        {
            let entry = entry.map_err(damaged)?;
            let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
            let path = safe_path(&name)?;
            let kind = entry.header().entry_type();
            if kind.is_symlink() || kind.is_hard_link() {
                return Err(PackageError::Link(name));
            }

            if let Some(path) = path
                && kind.is_file()
            {
                counter.add_file(entry.size())?;
                let header = FileHeader {
                    path,
                    size: entry.size(),
                    mode: entry.header().mode().ok(),
                };
                self.read_file(header, entry, store)?;
            }
        }
        Ok(())
    }

    /// Adds one file. If it is larger than its header states, it is not read any further.
    fn read_file(&mut self, header: FileHeader, content: impl Read, store: &dyn BlobStore) -> Result<(), PackageError> {
        let FileHeader { path, size, mode } = header;
        if self.has(&path) {
            return Err(PackageError::Repeated(path));
        }
        let damaged_file = |error| damaged(format!("`{path}`: {error}"));
        let mut content = content.take(size + 1);
        self.insert_from(&path, size, &mut content, store)
            .map_err(damaged_file)?;
        if content.limit() != 1 {
            return Err(damaged(format!("`{path}` does not have the size that it states")));
        }

        // A mode without any permission is one that the archiving tool did not fill in.
        let mode = mode.map_or(0, |mode| mode & PERMISSION_BITS);
        let is_script = match self.texts.get(&path) {
            Some(source) => source.text().starts_with(SHEBANG),
            None => default_mode(&self.binaries[&path].blob).map_err(damaged_file)? != PLAIN_MODE,
        };
        let is_plain_anyway = mode == PLAIN_MODE && !is_script;
        if mode != 0 && !is_plain_anyway {
            self.set_mode(&path, mode);
        }
        Ok(())
    }
}

fn damaged(error: impl ToString) -> PackageError {
    PackageError::Damaged(error.to_string())
}

/// Normalises the name of an entry, and refuses one that is absolute, has a drive letter, or climbs above the root.
///
/// Returns `None` for the root itself, and for the files that macOS adds to archives on its own.
fn safe_path(name: &str) -> Result<Option<String>, PackageError> {
    let with_slashes = name.replace('\\', "/");
    let normalised = path::join("", &with_slashes);
    let is_absolute = with_slashes.starts_with('/');
    let has_drive_letter = with_slashes.get(1..2) == Some(":");
    let climbs_out = normalised.split('/').next() == Some("..");
    if is_absolute || has_drive_letter || climbs_out {
        return Err(PackageError::Escapes(name.to_owned()));
    }

    let file_name = path::file_name(&normalised);
    let is_from_macos = normalised.starts_with("__MACOSX/") || file_name == ".DS_Store" || file_name.starts_with("._");
    if is_from_macos || file_name.is_empty() {
        Ok(None)
    } else {
        Ok(Some(normalised))
    }
}

/// Checks every entry of a zip without decompressing any, and returns the index and the header of each file to read.
fn list_zip_files(archive: &mut ZipArchive<impl Read + Seek>) -> Result<Vec<(usize, FileHeader)>, PackageError> {
    let mut counter = SizeCounter::default();
    let mut files = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(damaged)?;
        // Many tools write names in UTF-8 without saying so.
        let name = String::from_utf8(entry.name_raw().to_vec())
            .or_else(|_| entry.name().map(String::from))
            .map_err(damaged)?;
        let path = safe_path(&name)?;
        if entry.is_symlink() {
            return Err(PackageError::Link(name));
        }

        if let Some(path) = path
            && !entry.is_dir()
        {
            counter.add_file(entry.size())?;
            // For an entry from Windows, the zip crate makes a mode up.
            let mode = if entry.system() == System::Dos {
                None
            } else {
                entry.unix_mode()
            };
            files.push((
                index,
                FileHeader {
                    path,
                    size: entry.size(),
                    mode,
                },
            ));
        }
    }
    Ok(files)
}

/// The first name of a file that a zip's central directory lists twice. The zip crate shows only the last such entry, so
/// the directory is read here (APPNOTE 4.3.12).
fn first_repeated_name(mut directory: impl Read + Seek) -> Option<String> {
    const RECORD_SIGNATURE: &[u8] = b"PK\x01\x02";
    /// The length of the fixed part of a record. Its name, its extra field and its comment follow that.
    const HEADER_LENGTH: usize = 46;

    let mut names = HashSet::new();
    let mut header = [0; HEADER_LENGTH];
    while directory.read_exact(&mut header).is_ok() && header.starts_with(RECORD_SIGNATURE) {
        let length_at = |offset: usize| u16::from_le_bytes([header[offset], header[offset + 1]]);
        let [name_length, extra_length, comment_length] = [28, 30, 32].map(length_at);
        let mut name = vec![0; name_length.into()];
        directory.read_exact(&mut name).ok()?;
        // A folder may be listed twice, since it has no content that could differ.
        if !name.ends_with(b"/")
            && let Some(name) = names.replace(name)
        {
            return Some(String::from_utf8_lossy(&name).into_owned());
        }
        directory
            .seek_relative(i64::from(extra_length) + i64::from(comment_length))
            .ok()?;
    }
    None
}

/// Checks the sizes that a tar states. It looks at the raw entries, which include those that hold long names: the tar
/// crate would otherwise read these into memory, whatever their size.
fn check_tar_sizes(tar: impl Read) -> Result<(), PackageError> {
    let mut counter = SizeCounter::default();
    for entry in tar::Archive::new(tar).entries().map_err(damaged)?.raw(true) {
        let entry = entry.map_err(damaged)?;
        if entry.header().entry_type().is_file() {
            counter.add_file(entry.size())?;
        } else if entry.size() > MAX_TAR_METADATA_BYTES {
            return Err(PackageError::TooLarge);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_that_leaves_the_archive_is_refused() {
        for name in [
            "/a.yaml",
            "\\a.yaml",
            "C:/a.yaml",
            "../a.yaml",
            "a/../../b.yaml",
            "a\\..\\..\\b.yaml",
        ] {
            assert_eq!(safe_path(name), Err(PackageError::Escapes(name.to_owned())));
        }
    }

    #[test]
    fn other_paths_are_normalised_and_those_of_macos_are_skipped() {
        assert_eq!(safe_path("./a\\b/../c.yaml"), Ok(Some("a/c.yaml".to_owned())));
        for name in ["./", "__MACOSX/a.yaml", "a/.DS_Store", "a/._b.yaml"] {
            assert_eq!(safe_path(name), Ok(None), "{name}");
        }
    }
}
