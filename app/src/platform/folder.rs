//! A folder on the user's disk, in browsers that have the File System Access API.

use js_sys::{JSON, Promise, Reflect};
use leptos::prelude::window;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, DataTransfer, FileSystemDirectoryHandle, FileSystemFileHandle, FileSystemGetDirectoryOptions,
    FileSystemGetFileOptions, FileSystemWritableFileStream,
};

use super::files::{Offered, file_name};
use super::{cause, tree};

// web-sys counts these as unstable.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_name = showDirectoryPicker)]
    fn show_directory_picker() -> Result<Promise, JsValue>;

    type Item;
    #[wasm_bindgen(catch, method, js_name = getAsFileSystemHandle)]
    fn handle(this: &Item) -> Result<Promise, JsValue>;

    type Guarded;
    #[wasm_bindgen(catch, method, js_name = requestPermission)]
    fn request_permission(this: &Guarded, options: &JsValue) -> Result<Promise, JsValue>;
}

#[derive(Clone)]
pub struct Folder(pub(super) FileSystemDirectoryHandle);

async fn kept<T: JsCast>(promise: Promise) -> Result<T, JsValue> {
    JsFuture::from(promise).await?.dyn_into()
}

impl Folder {
    pub fn is_supported() -> bool {
        Reflect::get(&window(), &"showDirectoryPicker".into()).is_ok_and(|picker| picker.is_function())
    }

    /// Opens the picker at once, while the click still counts. The future gives None if it is cancelled.
    pub fn pick() -> impl Future<Output = Option<Self>> {
        let picking = show_directory_picker();
        async { kept(picking.ok()?).await.ok().map(Self) }
    }

    /// The folder of a drop, if that is all that it has.
    pub fn dropped(transfer: &DataTransfer) -> impl Future<Output = Option<Self>> + use<> {
        let only = transfer
            .items()
            .get(0)
            .filter(|_| transfer.items().length() == 1 && window().is_secure_context());
        let handle = only.and_then(|item| item.unchecked_into::<Item>().handle().ok());
        async { kept(handle?).await.ok().map(Self) }
    }

    pub fn name(&self) -> String {
        self.0.name()
    }

    /// Asks the user, unless they have allowed it already.
    pub async fn may_write(&self) -> bool {
        let options = JSON::parse(r#"{"mode": "readwrite"}"#).unwrap_or_default();
        let Ok(asking) = self.0.unchecked_ref::<Guarded>().request_permission(&options) else {
            return false;
        };
        JsFuture::from(asking).await.is_ok_and(|state| state == "granted")
    }

    /// The folder, to be read.
    pub fn offered(&self) -> Offered {
        Offered {
            path: self.name(),
            item: tree::Item::Handle(self.0.clone()),
        }
    }

    /// Writes a file, or with no content removes it. The browser puts a new file in place only once it is whole.
    pub async fn write(&self, path: &str, content: Option<&Blob>) -> Result<(), String> {
        let write = async {
            let (folders, files) = (FileSystemGetDirectoryOptions::new(), FileSystemGetFileOptions::new());
            folders.set_create(true);
            files.set_create(true);
            let mut folder = self.0.clone();
            for name in path.split('/').take(path.matches('/').count()) {
                folder = kept(folder.get_directory_handle_with_options(name, &folders)).await?;
            }
            let Some(content) = content else {
                return JsFuture::from(folder.remove_entry(file_name(path))).await;
            };
            let file: FileSystemFileHandle = kept(folder.get_file_handle_with_options(file_name(path), &files)).await?;
            let stream: FileSystemWritableFileStream = kept(file.create_writable()).await?;
            JsFuture::from(stream.write_with_blob(content)?).await?;
            JsFuture::from(stream.close()).await
        };
        write.await.map(drop).map_err(cause)
    }
}
