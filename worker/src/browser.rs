//! Messages and large files in the form in which the browser has them. Both the page and the worker use this.

use std::any::Any;
use std::io::{self, Cursor, Seek, SeekFrom, Write};
use std::sync::Arc;

use js_sys::{Array, Uint8Array};
use tela_core::{Blob, BlobStore, BlobWriter, ExternalBytes, position_after_seek};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::FileReaderSync;

use crate::protocol::Message;

/// A writer hands its bytes to the browser whenever it has this many.
const PIECE_BYTES: usize = 4 * 1024 * 1024;

impl Message {
    /// An array of the encoded bytes and then the attachments.
    pub fn to_js(&self) -> Array {
        let array = Array::of1(&Uint8Array::from(self.bytes.as_slice()));
        for attachment in &self.attachments {
            array.push(&BrowserBytes::of(attachment).cloned().into());
        }
        array
    }

    /// The reverse of [`Self::to_js`].
    pub fn from_js(array: &Array) -> Self {
        let attachment = |value: JsValue| Arc::new(BrowserBytes(value.unchecked_into())) as Arc<dyn ExternalBytes>;
        Self {
            bytes: array.get(0).unchecked_into::<Uint8Array>().to_vec(),
            attachments: array.iter().skip(1).map(attachment).collect(),
        }
    }
}

/// A blob of the browser as one of the core.
pub fn external_blob(blob: web_sys::Blob) -> Blob {
    Blob::External(Arc::new(BrowserBytes(blob)))
}

/// The reverse of [`external_blob`]. Returns `None` for bytes that are in memory.
pub fn browser_blob(blob: &Blob) -> Option<&web_sys::Blob> {
    match blob {
        Blob::InMemory(_) => None,
        Blob::External(bytes) => BrowserBytes::of(bytes),
    }
}

#[derive(Debug)]
struct BrowserBytes(web_sys::Blob);

impl BrowserBytes {
    fn of(bytes: &Arc<dyn ExternalBytes>) -> Option<&web_sys::Blob> {
        let bytes: &dyn Any = bytes.as_ref();
        bytes.downcast_ref().map(|Self(blob)| blob)
    }
}

impl ExternalBytes for BrowserBytes {
    fn size(&self) -> u64 {
        self.0.size() as u64
    }

    /// Only a worker can read a blob without waiting for an event.
    fn read_exact_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let piece = slice(&self.0, offset, offset + buffer.len() as u64)?;
        let bytes = FileReaderSync::new().and_then(|reader| reader.read_as_array_buffer(&piece));
        let bytes = Uint8Array::new(&bytes.map_err(io_error)?.into());
        if bytes.length() as usize != buffer.len() {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        bytes.copy_to(buffer);
        Ok(())
    }
}

/// Has the browser keep new blobs.
#[derive(Debug)]
pub struct BrowserStore;

impl BlobStore for BrowserStore {
    fn create(&self) -> io::Result<Box<dyn BlobWriter>> {
        Ok(Box::new(BrowserWriter {
            stored: join(&[])?,
            stored_size: 0,
            tail: Vec::new(),
            position: 0,
        }))
    }
}

struct BrowserWriter {
    /// The start of what has been written.
    stored: web_sys::Blob,
    stored_size: u64,
    /// The rest, which the browser does not have yet.
    tail: Vec<u8>,
    position: u64,
}

impl BrowserWriter {
    /// A zip writer goes back to the header of each file, to fill in its size. Slicing and joining blobs copies nothing.
    fn overwrite_stored(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let end = self.stored_size.min(self.position + bytes.len() as u64);
        let bytes = &bytes[..(end - self.position) as usize];
        let before = slice(&self.stored, 0, self.position)?;
        let after = slice(&self.stored, end, self.stored_size)?;
        self.stored = join(&[&before, &Uint8Array::from(bytes), &after])?;
        Ok(bytes.len())
    }

    fn store_tail(&mut self) -> io::Result<()> {
        self.stored = join(&[&self.stored, &Uint8Array::from(self.tail.as_slice())])?;
        self.stored_size += self.tail.len() as u64;
        self.tail.clear();
        Ok(())
    }
}

impl Write for BrowserWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = match self.position.checked_sub(self.stored_size) {
            None => self.overwrite_stored(bytes)?,
            Some(offset) => {
                let mut tail = Cursor::new(&mut self.tail);
                tail.set_position(offset);
                tail.write(bytes)?
            }
        };
        self.position += count as u64;
        if self.tail.len() >= PIECE_BYTES {
            self.store_tail()?;
        }
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for BrowserWriter {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        self.position = position_after_seek(target, self.position, self.stored_size + self.tail.len() as u64)?;
        Ok(self.position)
    }
}

impl BlobWriter for BrowserWriter {
    fn finish(mut self: Box<Self>) -> io::Result<Blob> {
        self.store_tail()?;
        // A browser that has no room for a blob says so only when that is read.
        let bytes = BrowserBytes(self.stored);
        if let Some(last) = self.stored_size.checked_sub(1) {
            bytes.read_exact_at(last, &mut [0])?;
        }
        Ok(Blob::External(Arc::new(bytes)))
    }
}

fn slice(blob: &web_sys::Blob, start: u64, end: u64) -> io::Result<web_sys::Blob> {
    blob.slice_with_f64_and_f64(start as f64, end as f64).map_err(io_error)
}

/// Each part is a blob or an array of bytes.
fn join(parts: &[&JsValue]) -> io::Result<web_sys::Blob> {
    let parts: Array = parts.iter().collect();
    web_sys::Blob::new_with_blob_sequence(&parts).map_err(io_error)
}

fn io_error(error: JsValue) -> io::Error {
    io::Error::other(String::from(error.unchecked_into::<js_sys::Error>().message()))
}
