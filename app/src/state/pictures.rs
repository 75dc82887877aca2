//! Downloads of what the canvas shows.

use leptos::prelude::*;
use tela_core::picture::FlowPicture;

use super::{State, Verdicts};
use crate::platform::{files, page, raster};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Svg,
    Png,
    Dot,
    Mermaid,
}

impl State {
    /// The whole picture in the page's theme, with the data flow and the verdicts that are showing.
    fn svg(self) -> String {
        let sketch = self.sketch.get();
        let flow = self
            .findings
            .flow
            .read()
            .as_ref()
            .filter(|_| !self.stage.is_workflow())
            .map(|flow| FlowPicture::new(flow, &sketch, None));
        sketch.picture(None).svg(
            flow.as_ref(),
            &Verdicts::new(self),
            page::darkness().is_some_and(|query| query.matches()),
        )
    }

    pub fn download_picture(self, format: Format) {
        self.try_job(async move {
            let (sketch, svg) = (self.sketch.get_untracked(), || untrack(|| self.svg()));
            let (ending, content) = match format {
                Format::Svg => ("svg", files::blob(svg().as_bytes())),
                Format::Png => (
                    "png",
                    raster::png(&svg())
                        .await
                        .map_err(|cause| format!("the PNG could not be made: {cause}"))?,
                ),
                Format::Dot => ("dot", files::blob(sketch.graph().dot().as_bytes())),
                Format::Mermaid => ("mmd", files::blob(sketch.graph().mermaid().as_bytes())),
            };
            files::download(&self.download_name(ending), content);
            Ok(())
        });
    }
}
