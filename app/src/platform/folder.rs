//! A folder on the user's disk that can be written to, in browsers that have the File System Access API.

use js_sys::{JSON, Promise, Reflect};
use leptos::prelude::window;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, DataTransfer, FileSystemDirectoryHandle, FileSystemFileHandle, FileSystemGetDirectoryOptions,
    FileSystemGetFileOptions, FileSystemWritableFileStream,
};

use super::error_message;
use super::picked::{Picked, PickedContent};
use crate::wording::file_name;

// web-sys counts these APIs as unstable.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_name = showDirectoryPicker)]
    fn show_directory_picker() -> Result<Promise, JsValue>;

    type DroppedItem;
    #[wasm_bindgen(catch, method, js_name = getAsFileSystemHandle)]
    fn handle(this: &DroppedItem) -> Result<Promise, JsValue>;

    type HandleWithPermissions;
    #[wasm_bindgen(catch, method, js_name = requestPermission)]
    fn request_permission(this: &HandleWithPermissions, options: &JsValue) -> Result<Promise, JsValue>;
}

#[derive(Clone)]
pub struct Folder(pub(super) FileSystemDirectoryHandle);

impl Folder {
    pub fn is_supported() -> bool {
        Reflect::get(&window(), &"showDirectoryPicker".into()).is_ok_and(|picker| picker.is_function())
    }

    /// Opens the picker at once, while the browser still handles the click. The future gives `None` if it is cancelled.
    pub fn pick() -> impl Future<Output = Option<Self>> {
        let promise = show_directory_picker();
        async { await_as(promise.ok()?).await.ok().map(Self) }
    }

    /// The folder of a drop that consists of exactly one folder.
    pub fn dropped(transfer: &DataTransfer) -> impl Future<Output = Option<Self>> + use<> {
        let items = transfer.items();
        let only_item = items
            .get(0)
            .filter(|_| items.length() == 1 && window().is_secure_context());
        let promise = only_item.and_then(|item| item.unchecked_into::<DroppedItem>().handle().ok());
        async { await_as(promise?).await.ok().map(Self) }
    }

    pub fn name(&self) -> String {
        self.0.name()
    }

    /// Asks the user for the permission to write, unless they have given it already.
    pub async fn request_write_permission(&self) -> bool {
        let options = JSON::parse(r#"{"mode": "readwrite"}"#).unwrap_or_default();
        let Ok(promise) = self
            .0
            .unchecked_ref::<HandleWithPermissions>()
            .request_permission(&options)
        else {
            return false;
        };
        JsFuture::from(promise)
            .await
            .is_ok_and(|permission| permission == "granted")
    }

    /// The folder as an item that can be read like any other.
    pub fn as_picked(&self) -> Picked {
        Picked {
            path: self.name(),
            content: PickedContent::Handle(self.0.clone()),
        }
    }

    /// Writes a file. The browser puts the new content in place only once it is complete.
    pub async fn write(&self, path: &str, content: &Blob) -> Result<(), String> {
        let write = async {
            let options = FileSystemGetFileOptions::new();
            options.set_create(true);
            let parent = self.create_parent_of(path).await?;
            let file: FileSystemFileHandle =
                await_as(parent.get_file_handle_with_options(file_name(path), &options)).await?;
            let stream: FileSystemWritableFileStream = await_as(file.create_writable()).await?;
            JsFuture::from(stream.write_with_blob(content)?).await?;
            JsFuture::from(stream.close()).await
        };
        write.await.map_err(error_message)?;
        Ok(())
    }

    pub async fn remove(&self, path: &str) -> Result<(), String> {
        let parent = self.create_parent_of(path).await.map_err(error_message)?;
        JsFuture::from(parent.remove_entry(file_name(path)))
            .await
            .map_err(error_message)?;
        Ok(())
    }

    /// The folder that holds a file, which is created if need be.
    async fn create_parent_of(&self, path: &str) -> Result<FileSystemDirectoryHandle, JsValue> {
        let options = FileSystemGetDirectoryOptions::new();
        options.set_create(true);
        let mut folder = self.0.clone();
        if let Some((parent_path, _)) = path.rsplit_once('/') {
            for name in parent_path.split('/') {
                folder = await_as(folder.get_directory_handle_with_options(name, &options)).await?;
            }
        }
        Ok(folder)
    }
}

async fn await_as<T: JsCast>(promise: Promise) -> Result<T, JsValue> {
    JsFuture::from(promise).await?.dyn_into()
}
