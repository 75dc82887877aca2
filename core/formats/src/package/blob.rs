//! The content of a file that may be too large to hold in memory.
//!
//! The memory of a WebAssembly module never shrinks, so the page leaves large files with the browser, and they pass through
//! the core a piece at a time.

use std::any::Any;
use std::fmt::Debug;
use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::sync::Arc;

/// How much of an external blob is read after a jump. Each further read without a jump takes twice as much.
const MIN_WINDOW_BYTES: usize = 16 * 1024;
const MAX_WINDOW_BYTES: usize = 1024 * 1024;

/// Bytes that never change. Cloning a blob does not copy them.
#[derive(Clone, Debug)]
pub enum Blob {
    /// They are in the memory of this program.
    InMemory(Arc<Vec<u8>>),
    /// The host keeps them.
    External(Arc<dyn ExternalBytes>),
}

/// Bytes that the host keeps outside the memory of this program.
pub trait ExternalBytes: Any + Debug + Send + Sync {
    /// How many there are.
    fn size(&self) -> u64;

    /// Fills a buffer with the bytes from an offset on. There must be enough of them.
    fn read_exact_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()>;
}

/// A place for new blobs.
pub trait BlobStore: Debug {
    /// Begins a blob.
    fn create(&self) -> io::Result<Box<dyn BlobWriter>>;
}

/// A blob that is being written.
pub trait BlobWriter: Write + Seek {
    /// Returns all that has been written.
    fn finish(self: Box<Self>) -> io::Result<Blob>;
}

/// The store that keeps its blobs in memory.
#[derive(Debug)]
pub struct MemoryStore;

impl BlobStore for MemoryStore {
    fn create(&self) -> io::Result<Box<dyn BlobWriter>> {
        Ok(Box::new(Cursor::new(Vec::new())))
    }
}

impl BlobWriter for Cursor<Vec<u8>> {
    fn finish(self: Box<Self>) -> io::Result<Blob> {
        Ok(self.into_inner().into())
    }
}

impl From<Vec<u8>> for Blob {
    fn from(bytes: Vec<u8>) -> Self {
        Self::InMemory(Arc::new(bytes))
    }
}

impl Blob {
    /// The number of bytes.
    pub fn size(&self) -> u64 {
        match self {
            Self::InMemory(bytes) => bytes.len() as u64,
            Self::External(bytes) => bytes.size(),
        }
    }

    /// The bytes, unless the host keeps them.
    pub fn in_memory(&self) -> Option<&[u8]> {
        match self {
            Self::InMemory(bytes) => Some(bytes),
            Self::External(_) => None,
        }
    }

    /// A reader that starts at the first byte.
    pub fn reader(&self) -> impl Read + Seek + '_ {
        BlobReader {
            blob: self,
            position: 0,
            window: Vec::new(),
            window_start: 0,
        }
    }

    /// All the bytes at once.
    pub fn to_vec(&self) -> io::Result<Vec<u8>> {
        self.start(usize::MAX)
    }

    /// The first bytes, up to a limit.
    pub fn start(&self, max_bytes: usize) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; self.size().min(max_bytes as u64) as usize];
        self.reader().read_exact(&mut bytes)?;
        Ok(bytes)
    }
}

/// Each read from the host is slow, so this reads ahead. A `BufReader` would drop its buffer at each seek, and reading a zip
/// takes several of those for each file.
struct BlobReader<'a> {
    blob: &'a Blob,
    position: u64,
    /// The part of an external blob that was read last.
    window: Vec<u8>,
    window_start: u64,
}

impl BlobReader<'_> {
    /// Some of the bytes from the present position on, which is before the end.
    fn next_bytes(&mut self) -> io::Result<&[u8]> {
        let external = match self.blob {
            Blob::InMemory(bytes) => return Ok(&bytes[self.position as usize..]),
            Blob::External(external) => external,
        };

        let window_end = self.window_start + self.window.len() as u64;
        if !(self.window_start..window_end).contains(&self.position) {
            let wanted = if self.position == window_end {
                2 * self.window.len()
            } else {
                0
            };
            let wanted = wanted.clamp(MIN_WINDOW_BYTES, MAX_WINDOW_BYTES) as u64;
            let mut window = std::mem::take(&mut self.window);
            window.resize(wanted.min(external.size() - self.position) as usize, 0);
            external.read_exact_at(self.position, &mut window)?;
            (self.window, self.window_start) = (window, self.position);
        }
        Ok(&self.window[(self.position - self.window_start) as usize..])
    }
}

impl Read for BlobReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.position >= self.blob.size() {
            return Ok(0);
        }
        let count = self.next_bytes()?.read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for BlobReader<'_> {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        self.position = position_after_seek(target, self.position, self.blob.size())?;
        Ok(self.position)
    }
}

/// Where a seek leads from a position in a blob of some size.
pub fn position_after_seek(target: SeekFrom, position: u64, size: u64) -> io::Result<u64> {
    let new_position = match target {
        SeekFrom::Start(offset) => Some(offset),
        SeekFrom::End(offset) => size.checked_add_signed(offset),
        SeekFrom::Current(offset) => position.checked_add_signed(offset),
    };
    new_position.ok_or_else(|| io::ErrorKind::InvalidInput.into())
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;

    /// Records the length of each read.
    #[derive(Debug)]
    struct Recording(Vec<u8>, Mutex<Vec<usize>>);

    impl ExternalBytes for Recording {
        fn size(&self) -> u64 {
            self.0.len() as u64
        }

        fn read_exact_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
            self.1.lock().unwrap().push(buffer.len());
            (&self.0[offset as usize..]).read_exact(buffer)
        }
    }

    fn recording(size: usize) -> Arc<Recording> {
        let bytes = (0..size).map(|index| (index % 251) as u8).collect();
        Arc::new(Recording(bytes, Mutex::default()))
    }

    #[test]
    fn an_external_blob_is_read_whole_in_a_few_bounded_pieces() {
        let external = recording(5 * MAX_WINDOW_BYTES + 17);
        assert!(Blob::External(external.clone()).to_vec().unwrap() == external.0);
        let reads = external.1.lock().unwrap();
        assert_eq!(reads.iter().max(), Some(&MAX_WINDOW_BYTES));
        assert!(reads.len() < 15, "{reads:?}");
    }

    #[test]
    fn seeking_nearby_reads_nothing_again() {
        let external = recording(100_000);
        let blob = Blob::External(external.clone());
        let mut reader = blob.reader();
        let mut byte = [0];
        for (target, expected) in [
            (SeekFrom::Start(50_200), 0),
            (SeekFrom::Current(9), 10),
            (SeekFrom::Current(-5), 6),
        ] {
            reader.seek(target).unwrap();
            reader.read_exact(&mut byte).unwrap();
            assert_eq!(byte, [expected]);
        }
        assert_eq!(*external.1.lock().unwrap(), [MIN_WINDOW_BYTES]);

        reader.seek(SeekFrom::End(5)).unwrap();
        assert_eq!(reader.read(&mut byte).unwrap(), 0);
        assert!(reader.seek(SeekFrom::End(-100_001)).is_err());
    }
}
