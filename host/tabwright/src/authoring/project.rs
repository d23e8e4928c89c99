//! A plugin's source folder.

use std::fs;
use std::path::{Path, PathBuf};

use tabwright_registry::{Code, Failure, quoted};

use super::{Language, bindings, build_failure, bundle, file_failure, toolchains};
use crate::config::Home;
use crate::plugins::{self, Manifest};

/// Where a project holds its copy of the SDK. Templates name it too.
pub(super) const SDK: &str = ".tabwright";
/// The plugin's name in the templates.
const PLACEHOLDER: &str = "hello";
/// Leaves room for the template's action in the 40 characters of a tool's name.
const MAX_NAME: usize = 34;

pub(crate) struct Project {
    /// Absolute, since toolchains run inside it.
    pub folder: PathBuf,
    /// The folder's name.
    pub name: String,
    pub language: Language,
    /// The file that marks its language.
    pub entry: &'static str,
}

impl Project {
    /// Makes a project from a template, in a folder that is new or empty.
    pub fn create(folder: &Path, language: Language) -> Result<Self, Failure> {
        let name = name_of(&std::path::absolute(folder).unwrap_or_default());
        check_name(&name)?;
        if folder.exists() && fs::read_dir(folder).map_or(true, |mut entries| entries.next().is_some()) {
            let why = "exists already, and was left as it is; choose another name";
            return Err(Code::Invalid.because(format!("{} {why}", folder.display())));
        }
        let mut files = bundle::files(&format!("templates/{}", language.name()), "");
        files.extend(bundle::files("templates/tests", "tests"));
        files.iter_mut().for_each(|(_, text)| *text = text.replace(PLACEHOLDER, &name));
        files.push((".gitignore".into(), format!("/{SDK}/\n/*.wasm\n{}", language.leftovers())));
        let existed = folder.exists();
        let made = bundle::write(folder, &files).and_then(|()| Self::open(folder));
        made.and_then(|project| project.unpack_sdk().map(|()| project)).inspect_err(|_| {
            // Half a project, as on a full disk, would have the next try refused.
            let _ = fs::remove_dir_all(folder);
            let _ = existed.then(|| fs::create_dir(folder));
        })
    }

    pub fn open(folder: &Path) -> Result<Self, Failure> {
        let no_project = |why: String| {
            Code::Invalid
                .because(format!("{} {why}; `tabwright plugin new` starts a plugin", folder.display()))
        };
        let folder =
            folder.canonicalize().map_err(|error| no_project(format!("cannot be opened: {error}")))?;
        let markers = Language::MARKERS.map(|(marker, _)| marker).join(", ");
        let (entry, language) =
            Language::of(&folder).ok_or_else(|| no_project(format!("has none of {markers}")))?;
        Ok(Self { name: name_of(&folder), folder, language, entry })
    }

    /// The file that `build` writes.
    pub fn component(&self) -> PathBuf {
        self.folder.join(format!("{}.wasm", self.name))
    }

    /// Runs the language's toolchain, whose messages go to standard error, and loads what it made.
    /// That finds a wrong manifest now, and leaves the machine code in `home` for the first run.
    pub async fn build(&self, home: &Home) -> Result<Manifest, Failure> {
        self.unpack_sdk()?;
        let (staged, component) = (self.folder.join(SDK).join("staged.wasm"), self.component());
        toolchains::build(self, &staged)?;
        let manifest = plugins::compile(fs::read(&staged).map_err(file_failure(&staged))?, None, home)
            .await
            .map(|program| program.manifest().clone())
            .and_then(|manifest| plugins::check_names(&manifest).map(|()| manifest))
            .map_err(|failure| build_failure(format!("the plugin compiles, but does not load: {failure}")))?;
        // A host that watches the file must never see half of it.
        fs::rename(staged, &component).map_err(file_failure(&component))?;
        Ok(manifest)
    }

    fn unpack_sdk(&self) -> Result<(), Failure> {
        let mut files = bundle::files(self.language.name(), "");
        files.extend(bundle::files("wit", "wit"));
        match self.language {
            Language::Go => files.extend(bindings::go()?),
            Language::C => files.extend(bindings::c()?),
            Language::Rust | Language::Python | Language::Js => {}
        }
        bundle::unpack(&self.folder.join(SDK), &files)
    }
}

fn name_of(folder: &Path) -> String {
    folder.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn check_name(name: &str) -> Result<(), Failure> {
    let letters = name.chars().filter(char::is_ascii_alphanumeric).skip_while(char::is_ascii_digit);
    let nearest = letters.take(MAX_NAME).collect::<String>().to_ascii_lowercase();
    if !name.is_empty() && name == nearest {
        return Ok(());
    }
    Err(Code::Invalid.because(format!(
        "{} cannot name a plugin: use up to {MAX_NAME} lower-case letters and digits, starting with a letter, as in {}",
        quoted(name),
        if nearest.is_empty() { PLACEHOLDER } else { &nearest },
    )))
}
