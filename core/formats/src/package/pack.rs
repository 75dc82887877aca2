//! Writes a package as an archive. The archive has no times or owners, so the same files always give the same bytes.

use std::io::{self, Cursor, Seek, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use tela_text::path;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use super::{Blob, BlobStore, PERMISSION_BITS, Package, default_mode};

/// The kinds of archive that Tela writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArchiveFormat {
    /// A zip, which a CSAR usually is.
    Zip,
    /// A tar without compression.
    Tar,
    /// A tar, compressed with gzip.
    TarGz,
}

impl ArchiveFormat {
    /// The format in which to write a file of this name. It is a zip unless the extension says otherwise.
    ///
    /// Returns `None` for the extension of a YAML file, or of a compression that Tela does not write.
    pub fn of_name(name: &str) -> Option<Self> {
        const OTHER_COMPRESSIONS: [&str; 11] = [
            "gz", "bz2", "tbz", "tbz2", "xz", "txz", "zst", "lz", "lzma", "7z", "rar",
        ];
        if path::has_extension(name, &["tgz"]) || name.to_ascii_lowercase().ends_with(".tar.gz") {
            Some(Self::TarGz)
        } else if path::has_extension(name, &["tar"]) {
            Some(Self::Tar)
        } else if path::is_yaml(name) || path::has_extension(name, &OTHER_COMPRESSIONS) {
            None
        } else {
            Some(Self::Zip)
        }
    }
}

struct ArchiveEntry {
    path: String,
    mode: u32,
    content: Blob,
}

impl Package {
    /// Writes the files as a zip, into a store.
    pub fn into_zip(self, store: &dyn BlobStore) -> io::Result<Blob> {
        write_zip(self.into_entries()?, store.create()?)?.finish()
    }

    /// Writes the files as an archive in any format.
    pub fn into_archive(self, format: ArchiveFormat) -> io::Result<Vec<u8>> {
        let entries = self.into_entries()?;
        match format {
            ArchiveFormat::Zip => Ok(write_zip(entries, Cursor::new(Vec::new()))?.into_inner()),
            ArchiveFormat::Tar => write_tar(entries, Vec::new()),
            ArchiveFormat::TarGz => write_tar(entries, GzEncoder::new(Vec::new(), Compression::default()))?.finish(),
        }
    }

    fn into_entries(mut self) -> io::Result<Vec<ArchiveEntry>> {
        self.move_below_root();
        let modes = std::mem::take(&mut self.modes);
        let mut entries = Vec::new();
        for (path, content) in self.into_files() {
            let mode = match modes.get(&path) {
                Some(mode) => mode & PERMISSION_BITS,
                None => default_mode(&content)?,
            };
            entries.push(ArchiveEntry { path, mode, content });
        }
        Ok(entries)
    }

    /// Makes sure that no path starts with `..`, which an archive must not have. It moves all files into as many nested
    /// folders called `service` as that takes, and returns the path of those.
    pub(super) fn move_below_root(&mut self) -> String {
        let levels_above_root = |path: &String| path.split('/').take_while(|part| *part == "..").count();
        let depth = self.paths().map(levels_above_root).max().unwrap_or_default();
        let folder = "service/".repeat(depth);
        self.move_files(|path| path::join(&folder, path));
        folder
    }
}

fn write_zip<W: Write + Seek>(entries: Vec<ArchiveEntry>, output: W) -> io::Result<W> {
    let mut writer = ZipWriter::new(output);
    // `unzip` applies the mode only in an entry that says it was made on Unix.
    let options = SimpleFileOptions::default()
        .system(System::Unix)
        .compression_method(CompressionMethod::Deflated)
        .last_modified_time(DateTime::default());
    for ArchiveEntry { path, mode, content } in entries {
        writer.start_file(path, options.unix_permissions(mode))?;
        io::copy(&mut content.reader(), &mut writer)?;
    }
    Ok(writer.finish()?)
}

fn write_tar<W: Write>(entries: Vec<ArchiveEntry>, output: W) -> io::Result<W> {
    /// The start of 1980, as in a zip. GNU tar warns about a time of zero.
    const MODIFIED: u64 = 315_532_800;
    let mut builder = tar::Builder::new(output);
    for ArchiveEntry { path, mode, content } in entries {
        let mut header = tar::Header::new_gnu();
        header.set_entry_type(tar::EntryType::Regular);
        header.set_size(content.size());
        header.set_mode(mode);
        header.set_mtime(MODIFIED);
        header.set_uid(0);
        header.set_gid(0);
        builder.append_data(&mut header, path, content.reader())?;
    }
    builder.into_inner()
}
