//! JavaScript in the page's own world.

use std::sync::Arc;

use chromiumoxide::cdp::js_protocol::runtime::{
    CallArgument, CallFunctionOnParams, EvaluateParams, ReleaseObjectParams, TerminateExecutionParams,
};
use serde_json::{Value, json};
use tabwright_registry::Code;

use super::call::{IMPATIENT, Remote, Returned};
use super::settle::unless_outcome;
use super::turn::Turn;
use super::{Driver, Effects};
use crate::cdp::Reply;
use crate::live::{Document, called};
use crate::{Ability, Result};

/// What a script gave.
#[derive(Clone, Debug)]
pub struct Evaluated {
    /// Its value as JSON. Null if a dialog or a navigation cut it short.
    pub value: Value,
    /// What it led to.
    pub effects: Effects,
}

impl Driver {
    /// Runs JavaScript in the page and awaits its result. With an argument, `source` is a function to call.
    pub async fn evaluate(&self, source: &str, argument: Option<Value>) -> Result<Evaluated> {
        self.run(Ability::Script, |turn| async move {
            let top = turn.top().await?;
            turn.call::<()>(&top, "begin", json!({})).await?;
            let mut value = unless_outcome(turn.evaluate(&top, source, argument).await)?.unwrap_or_default();
            turn.secrets.redact_json(&mut value);
            turn.quiet(&top).await?;
            Ok(Evaluated { value, effects: turn.finish(None).await? })
        })
        .await
    }
}

impl Turn {
    async fn evaluate(
        &self,
        document: &Arc<Document>,
        source: &str,
        argument: Option<Value>,
    ) -> Result<Value> {
        let channel = document.channel();
        let run = |expression: String| {
            let script = EvaluateParams {
                unique_context_id: Some(document.main_world.unique_id.clone()),
                // As in a console: `await` works at the top, and a name can be declared again.
                repl_mode: Some(true),
                await_promise: Some(true),
                ..EvaluateParams::new(expression)
            };
            self.outcome(channel.send_for(script), document)
        };
        let is_expression = argument.is_some()
            || ["function", "async function"].iter().any(|start| is_anonymous(source, start));
        let result = match run(if is_expression { format!("({source}\n)") } else { source.to_owned() }).await
        {
            Err(failure) if failure.message.contains("SyntaxError: Illegal return") => {
                run(format!("async () => {{{source}\n}}")).await?
            }
            result => result?,
        };
        let Some(object) = result.object_id else {
            // NaN and the infinities have no JSON, only a description.
            return Ok(if result.value.is_null() { result.description.into() } else { result.value });
        };
        let complete = channel.send_for(CallFunctionOnParams {
            object_id: Some(object.clone().into()),
            arguments: Some(vec![CallArgument { value: argument, ..Default::default() }]),
            await_promise: Some(true),
            return_by_value: Some(true),
            ..CallFunctionOnParams::new(called!("complete"))
        });
        channel.post(ReleaseObjectParams::new(object));
        Ok(self.outcome(complete, document).await?.value)
    }

    async fn outcome(&self, reply: Reply<Returned>, document: &Arc<Document>) -> Result<Remote> {
        match self.answer(reply, None, self.timeouts().navigation.min(self.timeouts().settle * 2)).await {
            Ok(Returned { exception_details: Some(exception), .. }) => {
                Err(Code::Script.because(exception.message()))
            }
            Ok(returned) => Ok(returned.result),
            Err(failure) if failure.code == Code::Timeout => {
                if self.call_within::<()>(IMPATIENT, document, "begin", json!({})).await.is_err() {
                    document.channel().post(TerminateExecutionParams::default());
                }
                Err(Code::Timeout.because("the script did not finish in time"))
            }
            Err(failure) if failure.code == Code::Browser && failure.message.contains("Object") => {
                Err(Code::Script.because("the result cannot be turned into JSON; return plain data"))
            }
            Err(failure) if failure.code == Code::Browser => Err(Code::Stale.because(failure.message)),
            Err(failure) => Err(failure),
        }
    }
}

fn is_anonymous(source: &str, keyword: &str) -> bool {
    source.trim_start().strip_prefix(keyword).is_some_and(|rest| rest.trim_start().starts_with('('))
}
