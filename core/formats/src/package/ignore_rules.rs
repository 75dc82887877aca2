//! Decides which paths git ignores, by the rules of gitignore(5).
//!
//! The `ignore` crate does this too, but it would add a regex engine to the page. Here each pattern is translated for
//! fast-glob.

use tela_text::path;

/// The patterns of all the ignore files that apply in the folder that is being read, which is called the root here.
#[derive(Clone, Debug, Default)]
pub(super) struct IgnoreRules {
    /// A later file overrides an earlier one.
    files: Vec<IgnoreFile>,
    /// The folders that were given to [`Self::disable_catch_alls_in`].
    without_catch_alls: Vec<String>,
}

#[derive(Clone, Debug)]
struct IgnoreFile {
    /// The folder that the file is in, with its slash. It is empty for a file at or above the root.
    folder: String,
    /// For a file above the root, the path from its folder down to the root, with its slash.
    path_to_root: String,
    patterns: Vec<Pattern>,
}

/// One line of an ignore file.
#[derive(Clone, Debug)]
struct Pattern {
    /// The pattern in the syntax of fast-glob.
    glob: String,
    /// Whether the line starts with `!`, and so takes back what an earlier line ignores.
    is_negated: bool,
    /// Whether the line ends with `/`.
    is_only_for_folders: bool,
    /// Whether the pattern is matched against the whole path from its file, as opposed to the last name in the path.
    is_anchored: bool,
}

impl IgnoreRules {
    /// Adds the ignore file of the root or of a folder in it. The files of the folders around it must be added first.
    pub fn add_file(&mut self, folder: &str, text: &str) {
        self.files.push(IgnoreFile {
            folder: folder.to_owned(),
            path_to_root: String::new(),
            patterns: parse_patterns(text),
        });
    }

    /// Adds the ignore file of a folder above the root.
    pub fn add_outer_file(&mut self, path_to_root: &str, text: &str) {
        self.files.push(IgnoreFile {
            folder: String::new(),
            path_to_root: path_to_root.to_owned(),
            patterns: parse_patterns(text),
        });
    }

    /// Within a folder, turns off the patterns that match everything in it, such as `dist/*`. The path has its slash.
    pub fn disable_catch_alls_in(&mut self, folder: &str) {
        self.without_catch_alls.push(folder.to_owned());
    }

    /// Whether the last pattern that matches a path ignores it. The folders around the path are not looked at.
    pub fn ignores(&self, path: &str, is_folder: bool) -> bool {
        // No file has a name of zero bytes, so a pattern that matches one matches everything in its folder.
        let folders = self
            .without_catch_alls
            .iter()
            .filter(|folder| path.starts_with(*folder));
        let impossible_paths: Vec<String> = folders.map(|folder| format!("{folder}\0\0")).collect();

        for file in self.files.iter().rev() {
            let Some(relative) = file.relative(path) else { continue };
            let is_disabled = |pattern: &Pattern| {
                let mut impossible = impossible_paths.iter().filter_map(|path| file.relative(path));
                impossible.any(|path| pattern.matches(&path))
            };
            for pattern in file.patterns.iter().rev() {
                let applies = is_folder || !pattern.is_only_for_folders;
                if applies && pattern.matches(&relative) && !is_disabled(pattern) {
                    return !pattern.is_negated;
                }
            }
        }
        false
    }
}

impl IgnoreFile {
    /// Makes a path relative to this file's folder. Returns `None` for a path outside that folder.
    fn relative(&self, path: &str) -> Option<String> {
        Some([&self.path_to_root, path.strip_prefix(&self.folder)?].concat())
    }
}

fn parse_patterns(text: &str) -> Vec<Pattern> {
    text.trim_start_matches('\u{FEFF}')
        .lines()
        .filter_map(Pattern::parse)
        .collect()
}

impl Pattern {
    /// Returns `None` for a comment or a blank line.
    fn parse(line: &str) -> Option<Self> {
        if line.starts_with('#') {
            return None;
        }
        let line = without_trailing_spaces(line)?;
        let is_negated = line.starts_with('!');
        let line = line.strip_prefix('!').unwrap_or(line);
        let is_only_for_folders = line.ends_with('/');
        let line = line.strip_suffix('/').unwrap_or(line);
        let is_anchored = line.contains('/');
        let line = line.strip_prefix('/').unwrap_or(line);

        let mut segments: Vec<String> = line.split('/').map(translate_segment).collect();
        // In git, `a/**` matches what is in `a`, but not `a` itself.
        if segments.last().is_some_and(|last| last == "**") {
            segments.push("*".to_owned());
        }
        let glob = segments.join("/");
        (!glob.is_empty()).then_some(Self {
            glob,
            is_negated,
            is_only_for_folders,
            is_anchored,
        })
    }

    fn matches(&self, relative: &str) -> bool {
        let subject = if self.is_anchored {
            relative
        } else {
            path::file_name(relative)
        };
        fast_glob::glob_match(&self.glob, subject)
    }
}

/// Removes the spaces at the end of a line, except one that a backslash escapes. Returns `None` for a line that ends with
/// a lone backslash, which git takes as an invalid pattern.
fn without_trailing_spaces(line: &str) -> Option<&str> {
    let trimmed = line.trim_end_matches(' ');
    let backslash_count = trimmed.len() - trimmed.trim_end_matches('\\').len();
    line.get(..trimmed.len() + backslash_count % 2)
}

/// Translates the part of a pattern between two slashes for fast-glob.
///
/// Unlike git, fast-glob gives a meaning to braces, to a leading `!` and to escapes such as `\n`, and it has no named
/// character classes.
fn translate_segment(segment: &str) -> String {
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

    let mut glob = String::new();
    let mut characters = segment.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '\\' => match characters.next() {
                Some(letter) if letter.is_alphanumeric() => glob.push(letter),
                Some(escaped) => glob.extend(['\\', escaped]),
                None => glob.push('\\'),
            },
            // Within a name, `**` means the same as `*`.
            '*' if characters.peek() == Some(&'*') => {}
            '{' | '}' => glob.extend(['\\', character]),
            '!' if glob.is_empty() => glob.push_str("\\!"),
            _ => glob.push(character),
        }
    }
    glob
}
