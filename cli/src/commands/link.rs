//! `tela link`: a service as a link to the designer.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use tela_core::{Design, Package, PossibleSecret, Project, SharedLink, SharingExtras};

use super::outcome::{Outcome, report_errors};
use crate::arguments::Link;
use crate::disk::{self, display};
use crate::folder::{DiskFolder, UNREAD, has_run_bit};
use crate::loading::{Input, Loaded, Options};
use crate::{messages, packages};

/// The files that a link may hold, by their absolute paths. The core chooses among them.
#[derive(Default)]
struct Candidates {
    package: Package,
    /// The files, and the folders with a slash at the end, that were not read.
    unread: BTreeSet<String>,
}

pub(super) fn link(mut input: Input, options: Options, arguments: &Link) -> Result<Outcome> {
    let loaded = input.load_entry(options.inputs)?;
    let root = disk::key(&arguments.path)?;
    let included = included_paths(&arguments.include, input.is_archive().then_some(&root))?;

    let mut candidates = Candidates::default();
    for path in loaded.analysis.files().chain(loaded.analysis.settings().path()) {
        if let Some(source) = loaded.project.source(path) {
            candidates.package.insert(path, source.encode());
        }
    }
    if input.is_archive() {
        candidates.add_archive(&root)?;
    } else {
        if arguments.path.is_dir() {
            candidates.add_folder(&root)?;
        }
        candidates.add_artifacts(&loaded.entry, &root)?;
        for path in &included {
            candidates.add(path)?;
        }
    }
    let design = candidates.into_design(&loaded)?;

    let folder = &loaded.entry[..loaded.entry.len() - design.entry.len()];
    let mut extras = SharingExtras::default();
    extras.trial_values = arguments.trial_values;
    for path in &included {
        let within = relative(folder, &format!("{path}/")).trim_end_matches('/').to_owned();
        if !design
            .contents
            .paths()
            .chain(design.contents.left_out.keys())
            .any(|file| Path::new(file).starts_with(&within))
        {
            bail!("there is no file at {}", display(path));
        }
        extras.files.insert(within);
    }
    let shared = design.share(&arguments.base, &extras);
    tell(&shared, &extras, folder);
    writeln!(std::io::stdout(), "{}", shared.link)?;
    report_errors(&loaded)
}

/// For an archive, they are paths within it.
fn included_paths(paths: &[PathBuf], archive: Option<&String>) -> Result<Vec<String>> {
    let absolute = |path: &PathBuf| match archive {
        Some(archive) => disk::key(&Path::new(archive).join(path)),
        None if path.exists() => disk::key(path),
        None => bail!("{} does not exist", path.display()),
    };
    paths.iter().map(absolute).collect()
}

fn tell(shared: &SharedLink, extras: &SharingExtras, folder: &str) {
    let shown = |path: &str| {
        let slash = if path.ends_with('/') { "/" } else { "" };
        display(&disk::key(&Path::new(folder).join(path)).unwrap_or_default()) + slash
    };
    for path in &shared.left_out {
        messages::note(format_args!("left out {}", shown(path)));
    }
    if !shared.left_out.is_empty() {
        messages::note("`--include PATH` adds a file of text; `tela pack` makes an archive, which can hold any file");
    }
    if shared.has_trial_values && !extras.trial_values {
        messages::note("left out the trial values; `--trial-values` adds them");
    }
    for PossibleSecret {
        file,
        line,
        kind,
        is_trial_value,
        ..
    } in &shared.secrets
    {
        let place = if *is_trial_value {
            format!("the trial values of {}", shown(file))
        } else {
            format!("{}:{line}", shown(file))
        };
        messages::note(format_args!(
            "{place}: the link holds {kind}, which looks like a secret"
        ));
    }
}

impl Candidates {
    fn add_archive(&mut self, root: &str) -> Result<()> {
        let archive = packages::archive(root)?;
        for (path, mode) in archive.to_design("", "").contents.modes {
            self.package.set_mode(&format!("{root}/{path}"), mode);
        }
        for (path, bytes) in archive.into_files() {
            self.package.insert(&format!("{root}/{path}"), bytes);
        }
        Ok(())
    }

    fn add(&mut self, path: &str) -> Result<()> {
        if Path::new(path).is_dir() {
            return self.add_folder(path);
        }
        match disk::read(path) {
            Ok(source) => self.package.insert(path, source.encode()),
            Err(_) => _ = self.unread.insert(path.to_owned()),
        }
        if fs::metadata(path).is_ok_and(|metadata| has_run_bit(&metadata)) {
            self.package.set_mode(path, Package::EXECUTABLE_MODE);
        }
        Ok(())
    }

    fn add_folder(&mut self, root: &str) -> Result<()> {
        let folder = DiskFolder::open(root, None)?.without_large_files();
        let contents = folder.contents(BTreeSet::new())?;
        let absolute = |path: &str| format!("{}/{path}", root.trim_end_matches('/'));
        self.unread
            .extend(contents.left_out.iter().map(|left_out| absolute(&left_out.path)));
        for (path, bytes) in contents.files {
            if folder.is_executable(&path) {
                self.package.set_mode(&absolute(&path), Package::EXECUTABLE_MODE);
            }
            if bytes == UNREAD {
                self.unread.insert(absolute(&path));
            } else {
                self.package.insert(&absolute(&path), bytes);
            }
        }
        Ok(())
    }

    /// Adds what the TOSCA files name outside the folder that was read, if one was.
    ///
    /// A template from elsewhere could name any file of this disk. So nothing is read that lies above all the TOSCA
    /// files, or that a link leads out to. A single file may lie one folder deep in its package.
    fn add_artifacts(&mut self, entry: &str, root: &str) -> Result<()> {
        let mut project = if root == entry {
            Project::new()
        } else {
            Project::rooted(root)
        };
        for (path, source) in self.package.texts() {
            project.insert(path, source.clone());
        }
        let home = if root == entry {
            Path::new(entry).parent().unwrap_or(Path::new(root))
        } else {
            Path::new(root)
        };
        let holds_all = |folder: &&Path| {
            self.package
                .texts()
                .keys()
                .all(|path| Path::new(path).starts_with(folder))
        };
        let bound = home
            .ancestors()
            .skip(usize::from(root == entry))
            .find(holds_all)
            .unwrap_or(home)
            .to_owned();
        let (real_home, real_bound) = (fs::canonicalize(home)?, fs::canonicalize(&bound)?);

        let is_file = |path: &str| Path::new(path).is_file();
        for path in project.paths_in_use(&[entry.to_owned()], is_file, |path| Path::new(path).is_dir()) {
            let is_home = Path::new(&path).starts_with(home);
            if project.source(&path).is_some() || (is_home && root != entry) {
                continue;
            }
            let real = fs::canonicalize(&path).unwrap_or_default();
            let is_visible = |inner: &Path| inner.iter().all(|name| !name.as_encoded_bytes().starts_with(b"."));
            let may_be_read = match is_home {
                true => real.starts_with(&real_home),
                false => real.strip_prefix(&real_bound).is_ok_and(is_visible),
            };
            if may_be_read {
                self.add(&path)?;
            } else {
                self.unread.insert(if real.is_dir() { path + "/" } else { path });
            }
        }
        Ok(())
    }

    fn into_design(self, loaded: &Loaded) -> Result<Design> {
        let all = self.package.to_design("", &loaded.entry);
        let mut design = Design::new(&loaded.entry, all.contents.texts);
        let folder = &loaded.entry[..loaded.entry.len() - design.entry.len()];
        fn within<T>(folder: &str, map: impl IntoIterator<Item = (String, T)>) -> BTreeMap<String, T> {
            map.into_iter()
                .map(|(path, value)| (relative(folder, &path), value))
                .collect()
        }
        (design.contents.binaries, design.contents.modes) = (
            within(folder, all.contents.binaries),
            within(folder, all.contents.modes),
        );
        design.contents.left_out = within(folder, self.unread.into_iter().map(|path| (path, None)));
        design.contents.has_all_files = true;
        design.read_layouts();
        let entry = design.entry.clone();
        design.read_layout(&entry, loaded.layout.layout_file(&loaded.entry).text())?;
        design
            .options
            .trial_values
            .extend(loaded.project.trial_values().map(|values| (entry, values.clone())));
        Ok(design)
    }
}

/// The way from a folder, with a slash at its end, to an absolute path.
fn relative(mut folder: &str, path: &str) -> String {
    let mut way = String::new();
    while !path.starts_with(folder) {
        folder = &folder[..folder.trim_end_matches('/').rfind('/').map_or(0, |slash| slash + 1)];
        way += "../";
    }
    way + &path[folder.len()..]
}
