//! `tela export`: a service in another form.

use std::io::Write;

use anyhow::Result;

use super::outcome::{Outcome, report_errors};
use crate::arguments::{Export, ExportForm};
use crate::input::{Input, Options};

pub(super) fn run(arguments: &Export, options: Options) -> Result<Outcome> {
    let analysis = Input::open(&arguments.path, options)?
        .load_main_service(options.inputs)?
        .analysis;
    // A file that cannot be parsed would resolve to an empty service, so nothing is printed for it.
    if analysis.is_readable() {
        let text = match arguments.to {
            ExportForm::Json => analysis.resolve().to_json(),
        };
        std::io::stdout().write_all(text.as_bytes())?;
    }
    Ok(report_errors(&analysis))
}
