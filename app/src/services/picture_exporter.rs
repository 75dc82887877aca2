//! Downloads what the canvas shows, as a picture or as the source of a graph.

use tela_core::diagram::FlowPicture;

use super::annotations::Annotator;
use super::exporter::with_extension;
use super::jobs::Jobs;
use super::service;
use crate::platform::{blob, page, png};
use crate::stores::diagram::DiagramStore;
use crate::stores::document::DocumentStore;
use crate::stores::findings::FindingStore;
use crate::stores::rehearsal::RehearsalStore;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PictureFormat {
    Svg,
    Png,
    Dot,
    Mermaid,
}

service! {
    pub struct PictureExporter {
        document: DocumentStore,
        findings: FindingStore,
        diagram: DiagramStore,
        rehearsal: RehearsalStore,
        jobs: Jobs,
        annotator: Annotator,
    }
}

impl PictureExporter {
    pub fn download(&'static self, format: PictureFormat) {
        self.jobs.try_push(async move {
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
            };
            blob::download(&with_extension(&self.document.entry(), extension), content);
            Ok(())
        });
    }

    /// The whole picture in the page's theme, with the data flow and the annotations that are showing.
    fn svg(&self) -> String {
        let sketch = self.diagram.sketch();
        let data_flow = self.findings.data_flow();
        let shown_flow = data_flow.as_ref().filter(|_| !self.rehearsal.shows_workflow());
        let flow_picture = shown_flow.map(|flow| FlowPicture::new(flow, &sketch, None));
        let is_dark = page::dark_theme_query().is_some_and(|query| query.matches());
        sketch
            .picture(None)
            .to_svg(flow_picture.as_ref(), &self.annotator.annotations(), is_dark)
    }
}
