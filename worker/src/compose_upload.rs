//! Makes a new design of an upload that has a Docker Compose file and no TOSCA.

use std::collections::BTreeMap;

use tela_core::compose::{IMPORTED_FILE_NAME, compose_files, import_compose};
use tela_core::{Design, Package, Remark};

/// The design for the main Compose file of a package, or `None` if the package is not to be imported. The design has no
/// other file, since those belong to the containers.
pub(crate) fn import(package: &Package, warnings: &mut Vec<String>) -> Result<Option<Design>, String> {
    let texts = package.texts();
    let paths = compose_files(texts.iter().map(|(path, source)| (path.as_str(), source.text())));
    let has_tosca = || {
        texts.iter().any(|(path, source)| {
            Package::is_yaml(path) && Package::is_tosca(source.text()) && !paths.contains(&path.as_str())
        })
    };
    let Some((&path, others)) = paths.split_first().filter(|_| !has_tosca()) else {
        return Ok(None);
    };

    let at_line = |remark: &Remark| format!("line {}: {}", remark.region.start.line, remark.message);
    let import = import_compose(path, &texts[path])
        .map_err(|error| format!("`{path}` was not imported: {}", at_line(&error)))?;
    warnings.extend(
        import
            .meaning_changes
            .iter()
            .take(3)
            .map(|change| format!("`{path}`, {}", at_line(change))),
    );
    if let Some(other) = others.first() {
        warnings.push(format!(
            "only `{path}` was imported. Other Compose files, such as `{other}`, are not merged into it"
        ));
    }

    let mut design = Design::new(
        IMPORTED_FILE_NAME,
        BTreeMap::from([(IMPORTED_FILE_NAME.to_owned(), import.source)]),
    );
    let folder = path.rsplit('/').nth(1).map(str::to_owned);
    design.name = import.project_name.or(folder).unwrap_or_else(|| "Compose".to_owned());
    design.contents.has_all_files = true;
    Ok(Some(design))
}
