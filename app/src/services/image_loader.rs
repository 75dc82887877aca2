//! Reads the pictures that node types name, for the cards to show.

use std::collections::BTreeSet;
use std::sync::Arc;

use leptos::prelude::*;
use tela_core::diagram::{Images, MAX_IMAGE_BYTES, image_url};

use super::project_storage::ProjectStorage;
use super::service;
use crate::platform::blob;
use crate::stores::canvas::CanvasStore;
use crate::stores::document::DocumentStore;
use crate::stores::findings::FindingStore;

service! {
    pub struct ImageLoader {
        document: DocumentStore,
        findings: FindingStore,
        canvas: CanvasStore,
        storage: ProjectStorage,
    }
}

impl ImageLoader {
    /// Loads the pictures of the latest graph. A card whose picture cannot be read keeps the icon of its family.
    pub async fn reload(&self) {
        let graph = self.findings.graph();
        let mut paths = BTreeSet::new();
        paths.extend(graph.nodes.iter().filter_map(|node| node.image.as_ref()));
        let mut images = Images::new();
        for path in paths {
            images.extend(self.read(path).await.map(|url| (path.clone(), url)));
        }
        if *self.canvas.images.read() != images {
            self.canvas.images.set(images);
        }
    }

    async fn read(&self, path: &str) -> Option<Arc<str>> {
        if let Some(source) = self.document.design().contents.texts.get(path) {
            return image_url(path, &source.encode());
        }
        let file = self.storage.blob(self.document.design().contents.binaries.get(path)?);
        let content = blob::read(&file.filter(|file| file.size() <= MAX_IMAGE_BYTES as f64)?).await;
        image_url(path, &content.ok()?)
    }
}
