//! Which paths git ignores, as gitignore(5) has it.
//!
//! The `ignore` crate does this too, but it would add a regex engine to the page.

use tela_text::path;

/// The patterns of all the ignore files that hold in a folder.
#[derive(Clone, Debug, Default)]
pub(super) struct IgnoreRules {
    /// A later file goes before an earlier one.
    files: Vec<IgnoreFile>,
    /// See [`Self::open_folder`]. Each has its slash.
    opened: Vec<String>,
}

#[derive(Clone, Debug)]
struct IgnoreFile {
    /// The folder that the file lies in, with its slash. Empty for one at or above the root.
    folder: String,
    /// The way from a file above the root down to the root, with its slash.
    way_to_root: String,
    patterns: Vec<Pattern>,
}

#[derive(Clone, Debug)]
struct Pattern {
    glob: String,
    is_negated: bool,
    is_for_folders: bool,
    /// Whether it is matched against the whole path from its file, and not against the last name.
    is_anchored: bool,
}

impl IgnoreRules {
    /// Adds the file of an inner folder, after those of the folders around it.
    pub fn add(&mut self, folder: &str, text: &str) {
        self.files.push(IgnoreFile {
            folder: folder.to_owned(),
            way_to_root: String::new(),
            patterns: patterns(text),
        });
    }

    /// Adds a file that lies above the root.
    pub fn add_outer(&mut self, way_to_root: &str, text: &str) {
        let way_to_root = way_to_root.to_owned();
        self.files.push(IgnoreFile {
            folder: String::new(),
            way_to_root,
            patterns: patterns(text),
        });
    }

    /// Within a folder, turns off the patterns that match whatever is in it, such as `dist/*`.
    pub fn open_folder(&mut self, folder: &str) {
        self.opened.push(folder.to_owned());
    }

    /// Whether the last pattern that matches a path ignores it. The folders around the path are not looked at.
    pub fn ignores(&self, path: &str, is_folder: bool) -> bool {
        // No file has this name, so only a pattern for all names matches it.
        let any_name = |folder: &String| format!("{folder}\0\0");
        let probes = Vec::from_iter(
            self.opened
                .iter()
                .filter(|folder| path.starts_with(*folder))
                .map(any_name),
        );
        for file in self.files.iter().rev() {
            let Some(relative) = file.relative(path) else { continue };
            for pattern in file
                .patterns
                .iter()
                .rev()
                .filter(|pattern| is_folder || !pattern.is_for_folders)
            {
                let is_off = || {
                    probes
                        .iter()
                        .filter_map(|probe| file.relative(probe))
                        .any(|probe| pattern.matches(&probe))
                };
                if pattern.matches(&relative) && !is_off() {
                    return !pattern.is_negated;
                }
            }
        }
        false
    }
}

impl IgnoreFile {
    /// A path as this file's patterns see it. None for one outside its folder.
    fn relative(&self, path: &str) -> Option<String> {
        Some([&self.way_to_root, path.strip_prefix(&self.folder)?].concat())
    }
}

fn patterns(text: &str) -> Vec<Pattern> {
    text.trim_start_matches('\u{FEFF}')
        .lines()
        .filter_map(Pattern::read)
        .collect()
}

impl Pattern {
    fn matches(&self, relative: &str) -> bool {
        fast_glob::glob_match(
            &self.glob,
            if self.is_anchored {
                relative
            } else {
                path::file_name(relative)
            },
        )
    }

    fn read(line: &str) -> Option<Self> {
        if line.starts_with('#') {
            return None;
        }
        let trimmed = line.trim_end_matches(' ');
        let backslashes = trimmed.len() - trimmed.trim_end_matches('\\').len();
        // A backslash keeps the space after it.
        let line = line.get(..trimmed.len() + backslashes % 2)?;
        let (is_negated, line) = line.strip_prefix('!').map_or((false, line), |rest| (true, rest));
        let (is_for_folders, line) = line.strip_suffix('/').map_or((false, line), |rest| (true, rest));
        let is_anchored = line.contains('/');
        let mut segments = Vec::from_iter(line.strip_prefix('/').unwrap_or(line).split('/').map(glob_segment));
        // In git, `a/**` is what lies in `a`, without `a` itself.
        if segments.last().is_some_and(|last| last == "**") {
            segments.push("*".to_owned());
        }
        let glob = segments.join("/");
        (!glob.is_empty()).then_some(Self {
            glob,
            is_negated,
            is_for_folders,
            is_anchored,
        })
    }
}

/// One name of a pattern in the syntax of fast-glob, which has braces, negation and the escapes of C, and no classes.
fn glob_segment(segment: &str) -> String {
    const CLASSES: [(&str, &str); 7] = [
        ("[:alnum:]", "a-zA-Z0-9"),
        ("[:alpha:]", "a-zA-Z"),
        ("[:digit:]", "0-9"),
        ("[:lower:]", "a-z"),
        ("[:space:]", " \t"),
        ("[:upper:]", "A-Z"),
        ("[:xdigit:]", "a-fA-F0-9"),
    ];
    if segment.len() > 1 && segment.bytes().all(|byte| byte == b'*') {
        return "**".to_owned();
    }
    let mut segment = segment.to_owned();
    for (class, ranges) in CLASSES {
        segment = segment.replace(class, ranges);
    }
    let (mut glob, mut characters) = (String::new(), segment.chars().peekable());
    while let Some(character) = characters.next() {
        match character {
            '\\' => match characters.next() {
                Some(letter) if letter.is_alphanumeric() => glob.push(letter),
                escaped => glob.extend(['\\'].into_iter().chain(escaped)),
            },
            '*' if characters.peek() == Some(&'*') => {}
            '{' | '}' => glob.extend(['\\', character]),
            '!' if glob.is_empty() => glob.push_str("\\!"),
            _ => glob.push(character),
        }
    }
    glob
}
