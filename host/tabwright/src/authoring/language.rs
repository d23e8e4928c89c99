//! The languages that have an SDK.

use std::path::Path;

/// Each has a folder of its name in the bundle, another among the templates, and a toolchain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Language {
    #[value(alias = "rs")]
    Rust,
    #[value(alias = "py")]
    Python,
    #[value(aliases = ["javascript", "ts", "typescript"])]
    Js,
    #[value(alias = "golang")]
    Go,
    C,
}

impl Language {
    /// The file that marks a project as each language's.
    pub const MARKERS: [(&str, Self); 6] = [
        ("Cargo.toml", Self::Rust),
        ("plugin.py", Self::Python),
        ("plugin.ts", Self::Js),
        ("plugin.js", Self::Js),
        ("go.mod", Self::Go),
        ("plugin.c", Self::C),
    ];

    /// The language of the project in `folder`, and the file that says so.
    pub fn of(folder: &Path) -> Option<(&'static str, Self)> {
        Self::MARKERS.into_iter().find(|(marker, _)| folder.join(marker).is_file())
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Rust => "rust",
            Self::Python => "python",
            Self::Js => "js",
            Self::Go => "go",
            Self::C => "c",
        }
    }

    /// What its toolchain leaves in a project, as lines of a .gitignore.
    pub fn leftovers(self) -> &'static str {
        match self {
            Self::Rust => "/target/\n",
            Self::Python => "/.venv/\n__pycache__/\n",
            Self::Js => "/node_modules/\n",
            Self::Go | Self::C => "",
        }
    }
}
