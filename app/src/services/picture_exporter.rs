//! Downloads what the canvas shows, as a picture or as the source of a graph, and documents that have a picture.

use leptos::prelude::Get;
use tela_core::diagram::{FlowPicture, Sketch, SvgOptions};
use tela_core::view::DocumentFormat;
use tela_worker::request;
use web_sys::Blob;

use super::analyser::Analyser;
use super::annotations::Annotator;
use super::exporter::with_extension;
use super::jobs::{JobResult, Jobs};
use super::service;
use super::worker::Worker;
use crate::platform::{blob, page, png};
use crate::stores::canvas::CanvasStore;
use crate::stores::diagram::DiagramStore;
use crate::stores::document::DocumentStore;
use crate::stores::findings::FindingStore;
use crate::wording::file_name;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PictureFormat {
    Svg,
    Png,
    Dot,
    Mermaid,
    Markdown,
    Html,
}

service! {
    pub struct PictureExporter {
        document: DocumentStore,
        findings: FindingStore,
        diagram: DiagramStore,
        canvas: CanvasStore,
        worker: Worker,
        jobs: Jobs,
        analyser: Analyser,
        annotator: Annotator,
    }
}

impl PictureExporter {
    pub fn download(&'static self, format: PictureFormat) {
        self.jobs.try_push(async move {
            self.analyser.analyse().await;
            let sketch = self.diagram.sketch();
            let (extension, content) = match format {
                PictureFormat::Svg => ("svg", blob::from_bytes(self.svg().as_bytes())),
                PictureFormat::Png => {
                    let rendered = png::from_svg(&self.svg()).await;
                    (
                        "png",
                        rendered.map_err(|cause| format!("the PNG could not be made: {cause}"))?,
                    )
                }
                PictureFormat::Dot => ("dot", blob::from_bytes(sketch.graph().to_dot().as_bytes())),
                PictureFormat::Mermaid => ("mmd", blob::from_bytes(sketch.graph().to_mermaid().as_bytes())),
                PictureFormat::Markdown => ("md", self.document_as(DocumentFormat::Markdown).await?),
                PictureFormat::Html => (
                    "html",
                    self.document_as(DocumentFormat::Html { svg: self.plain_svg() }).await?,
                ),
            };
            blob::download(&with_extension(&self.document.entry(), extension), content);
            Ok(())
        });
    }

    /// The whole picture in the page's theme, with the data flow and the annotations that are showing.
    fn svg(&self) -> String {
        let sketch = self.diagram.sketch();
        let data_flow = self.findings.data_flow();
        let shown_flow = data_flow.as_ref().filter(|_| !self.diagram.shows_workflow());
        let flow_picture = shown_flow.map(|flow| FlowPicture::new(flow, &sketch, None));
        sketch.picture(None).to_svg(SvgOptions {
            title: &self
                .diagram
                .workflow()
                .map_or(self.title(), |name| format!("{}: workflow {name}", self.title())),
            flow: flow_picture.as_ref(),
            appearance: &self.annotator.annotations(),
            is_dark: page::is_dark(),
        })
    }

    /// The topology with its notes in the light theme, whatever the canvas shows.
    fn plain_svg(&self) -> String {
        let sketch = Sketch::of(
            self.findings.graph(),
            &self.document.positions(),
            self.document.folded_hosts().as_ref(),
        );
        sketch
            .with_notes(self.document.notes())
            .picture(None)
            .to_svg(SvgOptions {
                appearance: &self.canvas.images.get(),
                ..SvgOptions::default()
            })
    }

    async fn document_as(&self, format: DocumentFormat) -> JobResult<Blob> {
        if !self.findings.is_readable() {
            return Err("this file cannot be read as TOSCA, so there is no service to describe".into());
        }
        let text = self
            .worker
            .ask(request::Document {
                title: self.title(),
                format,
            })
            .await?;
        Ok(blob::from_bytes(text.as_bytes()))
    }

    /// The name of the project, and that of the open file unless it is the main service.
    fn title(&self) -> String {
        let design = self.document.design();
        if design.entry == design.main_service() {
            design.name.clone()
        } else {
            format!("{}: {}", design.name, file_name(&design.entry))
        }
    }
}
