use serde::Deserialize;
use tabwright_registry::Code;

use super::{Reply, State, effects, parse_options, wit};
use crate::limits;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NoOptions {}

impl wit::script::Host for State {
    async fn evaluate(&mut self, source: String, argument: String, options: Option<String>) -> Reply<String> {
        self.attempt("script.evaluate", "", async |access| {
            let NoOptions {} = parse_options(options)?;
            limits::check_size(
                "the script with its argument",
                source.len() + argument.len(),
                limits::TEXT_BYTES,
            )?;
            let argument = serde_json::from_str(if argument.is_empty() { "null" } else { &argument })
                .map_err(|error| {
                    Code::Invalid.because(format!("the script's argument is not JSON: {error}"))
                })?;
            let evaluated = access.driver.evaluate(&source, Some(argument)).await?;
            effects::report(access, evaluated.effects);
            Ok(evaluated.value.to_string())
        })
        .await
    }
}
