//! Writes a package as an archive. It has no times or owners, so the same files give the same bytes.

use std::io::{self, Cursor, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use tela_text::path;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use super::{Package, default_mode};

/// The kinds of archive that Tela writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArchiveFormat {
    /// A zip, which a CSAR usually is.
    Zip,
    /// A tar.
    Tar,
    /// A tar, compressed with gzip.
    TarGz,
}

impl ArchiveFormat {
    /// The format that a file's name stands for. None if its ending is that of something else.
    pub fn of_name(name: &str) -> Option<Self> {
        const COMPRESSED: [&str; 11] = [
            "gz", "bz2", "tbz", "tbz2", "xz", "txz", "zst", "lz", "lzma", "7z", "rar",
        ];
        if path::has_ending(name, &["tgz"]) || name.to_ascii_lowercase().ends_with(".tar.gz") {
            Some(Self::TarGz)
        } else if path::has_ending(name, &["tar"]) {
            Some(Self::Tar)
        } else if path::is_yaml(name) || path::has_ending(name, &COMPRESSED) {
            None
        } else {
            Some(Self::Zip)
        }
    }
}

struct Entry {
    path: String,
    mode: u32,
    bytes: Vec<u8>,
}

impl Package {
    /// A zip of the files.
    pub fn zip(self) -> Vec<u8> {
        // Writing to memory fails only for a path of 64 KB, which no file system has.
        write_zip(self.into_entries()).unwrap_or_default()
    }

    /// An archive of the files.
    pub fn archive(self, format: ArchiveFormat) -> io::Result<Vec<u8>> {
        let entries = self.into_entries();
        match format {
            ArchiveFormat::Zip => write_zip(entries),
            ArchiveFormat::Tar => write_tar(entries, Vec::new()),
            ArchiveFormat::TarGz => write_tar(entries, GzEncoder::new(Vec::new(), Compression::default()))?.finish(),
        }
    }

    fn into_entries(mut self) -> Vec<Entry> {
        self.enclose();
        let modes = std::mem::take(&mut self.modes);
        let mut entries = Vec::new();
        for (path, bytes) in self.into_files() {
            let mode = modes
                .get(&path)
                .map_or_else(|| default_mode(&bytes), |mode| mode & 0o777);
            entries.push(Entry { path, mode, bytes });
        }
        entries
    }

    /// Puts the files into as many folders as it takes for none to lie above the root, and gives those folders.
    pub(super) fn enclose(&mut self) -> String {
        let climbs = |path: &String| path.split('/').take_while(|part| *part == "..").count();
        let folder = "service/".repeat(
            self.texts
                .keys()
                .chain(self.binaries.keys())
                .map(climbs)
                .max()
                .unwrap_or_default(),
        );
        self.rename(|path| path::join(&folder, path));
        folder
    }
}

fn write_zip(entries: Vec<Entry>) -> io::Result<Vec<u8>> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    // `unzip` heeds modes only in an entry that says it was made on Unix.
    let options = SimpleFileOptions::default()
        .system(System::Unix)
        .compression_method(CompressionMethod::Deflated)
        .last_modified_time(DateTime::default());
    for Entry { path, mode, bytes } in entries {
        writer.start_file(path, options.unix_permissions(mode))?;
        writer.write_all(&bytes)?;
    }
    Ok(writer.finish()?.into_inner())
}

fn write_tar<W: Write>(entries: Vec<Entry>, output: W) -> io::Result<W> {
    /// The start of 1980, as in a zip. GNU tar warns of a time of zero.
    const MODIFIED: u64 = 315_532_800;
    let mut builder = tar::Builder::new(output);
    for Entry { path, mode, bytes } in entries {
        let mut header = tar::Header::new_gnu();
        header.set_entry_type(tar::EntryType::Regular);
        header.set_size(bytes.len() as u64);
        header.set_mode(mode);
        header.set_mtime(MODIFIED);
        header.set_uid(0);
        header.set_gid(0);
        builder.append_data(&mut header, path, bytes.as_slice())?;
    }
    builder.into_inner()
}
