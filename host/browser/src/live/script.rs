//! The JavaScript that runs in every document.

macro_rules! modules {
    ($($name:literal)*) => { [$(include_str!(concat!("../../page/", $name, ".js"))),*] };
}

/// In an order in which each module's top level finds what it uses.
const ISOLATED: &[&str] = &modules!(
    "maps" "tree" "refs" "channel" "secrets" "aria" "guard" "typeset" "text" "read" "html" "grid" "prose" "content"
    "settle" "scroll" "viewport" "fold" "outline" "css" "locate" "pointer" "fields" "pickers" "code" "choices" "mask" "tools" "main"
);
const HOOK: &[&str] = &modules!("hook/natives" "hook/cause" "hook/waits" "hook/timers" "hook/requests" "hook/reveal" "hook/main");

/// The one function of a module in `page/called`, which the host calls in the page's own world.
macro_rules! called {
    ($name:literal) => {
        include_str!(concat!("../../page/called/", $name, ".js")).replacen("\nexport ", "\n", 1)
    };
}
pub(crate) use called;

pub(crate) struct Scripts {
    /// Names our isolated world, and the events between it and the hook. Pages cannot guess it.
    pub token: String,
    pub isolated: String,
    pub hook: String,
}

impl Scripts {
    pub fn new() -> Self {
        let token = uuid::Uuid::new_v4().simple().to_string();
        Self { isolated: join(ISOLATED, &token), hook: join(HOOK, &token), token }
    }
}

/// The protocol injects scripts, not modules. Modules that share one scope need no imports.
fn join(modules: &[&str], token: &str) -> String {
    let mut script = String::from("((TOKEN) => {\n\"use strict\";\n");
    let mut in_import = false;
    for line in modules.iter().flat_map(|module| module.lines()) {
        if in_import || line.starts_with("import ") {
            in_import = !line.ends_with(';');
            continue;
        }
        script.extend([line.strip_prefix("export ").unwrap_or(line), "\n"]);
    }
    script + "})(\"" + token + "\");"
}
