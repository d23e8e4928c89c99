//! Giving files to a page.

use std::path::PathBuf;

use chromiumoxide::cdp::browser_protocol::dom::{BackendNodeId, SetFileInputFilesParams};
use chromiumoxide::cdp::browser_protocol::page::SetInterceptFileChooserDialogParams;
use serde_json::json;
use tabwright_registry::Code;

use super::call::{Returned, UNRESPONSIVE, function};
use super::fields::Kind;
use super::turn::Turn;
use super::{Click, Driver, Effects};
use crate::{Ability, Result, Target};

impl Driver {
    /// Sets the files of a file input, or of the one that a click on the target asks for. The caller has
    /// checked that the paths may be read.
    pub async fn upload(&self, target: &Target, paths: &[PathBuf]) -> Result<Effects> {
        let absolute = |path: &PathBuf| match path.canonicalize() {
            Ok(file) if file.is_file() => Ok(file.to_string_lossy().into_owned()),
            _ => Err(Code::NotFound.because(format!("{} is not a file", path.display()))),
        };
        let files = SetFileInputFilesParams::new(paths.iter().map(absolute).collect::<Result<_>>()?);
        self.run(Ability::Input, |turn| async move {
            let name = turn.upload(target, files).await?;
            turn.finish(Some(name)).await
        })
        .await
    }
}

impl Turn {
    async fn upload(&self, target: &Target, mut files: SetFileInputFilesParams) -> Result<String> {
        let field = self.reread(Some(target), || self.field(target)).await?;
        let (mut document, name) = (field.node.document.clone(), field.name);
        if matches!(field.traits.kind, Kind::Toggle | Kind::Select | Kind::Picker | Kind::Slider) {
            return Err(
                Code::Rejected.because(format!("{name} takes no file; aim at the file input or its button"))
            );
        }
        let takes_several = if field.traits.kind == Kind::File {
            if field.traits.disabled {
                return Err(Code::Disabled.because(format!("{name} is disabled")));
            }
            let element = function(&document, "(id) => tabwright.element(id)", vec![field.node.id.into()]);
            let element: Returned =
                self.answer(document.channel().send_for(element), Some(&document), UNRESPONSIVE).await?;
            files.object_id = element.result.object_id.map(Into::into);
            field.traits.multiple
        } else {
            // Where a person shares the browser, their own clicks must still open the chooser.
            let intercept =
                |enabled| document.channel().post(SetInterceptFileChooserDialogParams::new(enabled));
            intercept(true);
            let chooser = async {
                self.click(target, &Click::default()).await?;
                self.until(self.after(self.timeouts().short), |state| {
                    state.tab_mut(&self.tab)?.chooser.take()
                })
                .await
            };
            let chooser = chooser.await;
            intercept(!self.live.is_shared());
            let unasked = || {
                Code::Rejected.because(format!(
                    "{name} was clicked, but did not ask for a file; aim at the file input or its button"
                ))
            };
            let chooser = chooser?.ok_or_else(unasked)?;
            document = self.enter(&chooser.frame_id)?;
            files.backend_node_id = Some(BackendNodeId::new(chooser.backend_node_id));
            chooser.mode == "selectMultiple"
        };
        if files.files.len() > 1 && !takes_several {
            return Err(Code::Rejected.because(format!("{name} takes one file, not {}", files.files.len())));
        }
        self.call::<()>(&document, "begin", json!({})).await?;
        match self.answer(document.channel().send(files), Some(&document), UNRESPONSIVE).await {
            Err(failure) if failure.code != Code::Dialog => Err(failure),
            _ => self.quiet(&document).await.map(|_| name),
        }
    }
}
