use super::{Reply, State, wit};
use crate::folder;

impl wit::files::Host for State {
    async fn names(&mut self) -> Reply<Vec<String>> {
        self.attempt("files.names", "", async |access| Ok(access.files()?.names())).await
    }

    async fn read(&mut self, name: String) -> Reply<Vec<u8>> {
        self.attempt("files.read", &name, async |access| {
            let content = access.files()?.read(&name)?.ok_or_else(|| folder::missing(&name))?;
            Ok(access.secrets_in_downloads().redact_bytes(content))
        })
        .await
    }

    async fn write(&mut self, name: String, content: Vec<u8>, append: bool) -> Reply<()> {
        self.attempt("files.write", &name, async |access| access.files()?.write(&name, &content, append))
            .await
    }

    async fn remove(&mut self, name: String) -> Reply<()> {
        self.attempt("files.remove", &name, async |access| access.files()?.remove(&name)).await
    }
}
