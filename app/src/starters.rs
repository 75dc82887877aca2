//! The empty projects and the examples under **New**. Their files are in `public/starters/`.

use tela_core::{Design, Orchestrator, Settings};

pub struct Starter {
    /// The label in the menu.
    pub title: &'static str,
    /// The name of the new project.
    name: &'static str,
    /// Paths with their texts. The file to open comes first.
    files: &'static [(&'static str, &'static str)],
}

macro_rules! files {
    ($folder:literal: $($file:literal),+) => {
        &[$(($file, include_str!(concat!("../../public/starters/", $folder, "/", $file)))),+]
    };
}

pub static BLANKS: [Starter; 2] = [
    Starter {
        title: "Empty TOSCA 2.0 project",
        name: "Untitled",
        files: files!("blank-2.0": "service.yaml"),
    },
    Starter {
        title: "Empty TOSCA 1.3 project",
        name: "Untitled",
        files: files!("blank-1.3": "service.yaml"),
    },
];

pub static BLANK_COMPOSE: Starter = Starter {
    title: "Docker Compose",
    name: "Untitled",
    files: files!("blank-compose": "service.yaml"),
};

/// A first visit shows the first of these.
pub static EXAMPLES: [Starter; 6] = [
    Starter {
        title: "Web shop in TOSCA 2.0",
        name: "Web shop",
        files: files!("shop-2.0": "shop.yaml"),
    },
    Starter {
        title: "Wiki in TOSCA 1.3",
        name: "Wiki",
        files: files!("wiki-1.3": "wiki.yaml"),
    },
    Starter {
        title: "Blog that Docker Compose runs",
        name: "Blog",
        files: files!("compose": "blog.yaml"),
    },
    Starter {
        title: "Abstract node with two implementations",
        name: "Portal",
        files: files!("abstract": "portal.yaml", "search-on-one-host.yaml", "search-as-a-service.yaml", "types.yaml"),
    },
    Starter {
        title: "Scripts, groups and policies",
        name: "Jobs",
        files: files!("queue": "jobs.yaml", "scripts/install.sh", "scripts/start-queue.sh"),
    },
    Starter {
        title: "Web page that xOpera deploys on your machine",
        name: "Greeting",
        files: files!("local-page": "service.yaml", "tela.yaml", "playbooks/start-server.yaml", "playbooks/stop-server.yaml", "playbooks/write-page.yaml", "playbooks/remove-page.yaml"),
    },
];

/// An empty project in a version that the target reads, with settings that name the target.
pub fn blank_design(target: Option<&Orchestrator>) -> Design {
    let [tosca_2_0, tosca_1_3] = &BLANKS;
    let Some(target) = target else {
        return tosca_2_0.design();
    };
    let mut design = tosca_1_3.design();
    let settings = format!("{}target: {}\n", Settings::EMPTY, target.id);
    design
        .contents
        .texts
        .insert(Settings::FILE_NAME.to_owned(), settings.as_str().into());
    design
}

impl Starter {
    pub fn design(&self) -> Design {
        let (entry, _) = self.files[0];
        let files = self.files.iter().map(|&(path, text)| (path.to_owned(), text.into()));
        let mut design = Design::new(entry, files.collect());
        self.name.clone_into(&mut design.name);
        // Such a project has no files elsewhere, so an artifact that is not among its files is missing.
        design.contents.has_all_files = true;
        design
    }
}

#[cfg(test)]
mod tests {
    use tela_core::{Package, Project};

    use super::*;

    #[test]
    fn no_starter_has_a_problem() {
        for starter in BLANKS.iter().chain(&EXAMPLES).chain([&BLANK_COMPOSE]) {
            let project = Project::from(&starter.design());
            for (path, _) in starter.files.iter().filter(|(_, text)| Package::is_tosca(text)) {
                assert_eq!(project.analyse(path).unwrap().problems(), [], "{path}");
            }
        }
    }
}
