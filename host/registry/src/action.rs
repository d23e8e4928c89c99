//! An action: its declaration and its code.

use std::fmt;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use futures::FutureExt;
use futures::future::BoxFuture;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;
use url::Url;

use crate::{ActionResult, ActionSpec, Code, Failure, OriginPattern, Schema};

type Outcome = Result<ActionResult, Failure>;
type Run<C> = Box<dyn FnOnce(C) -> BoxFuture<'static, Outcome> + Send>;
type Bind<C> = dyn Fn(&Value) -> Result<Run<C>, serde_json::Error> + Send + Sync;

/// An action that runs with a context of type `C`.
pub struct Action<C> {
    spec: ActionSpec,
    bind: Arc<Bind<C>>,
    // Compiled at first use, so that listing many actions stays quick.
    schemas: OnceLock<Result<Arc<Schemas>, Failure>>,
}

struct Schemas {
    input: Schema,
    output: Option<Schema>,
}

/// An action bound to arguments that passed its schema. Nothing has happened yet.
pub struct Call<C> {
    name: String,
    arguments: Value,
    run: Run<C>,
    schemas: Arc<Schemas>,
}

impl<C: 'static> Action<C> {
    /// An action whose description and schema come from its parameter struct `P`.
    pub fn typed<P, F>(name: impl Into<String>, handler: impl Fn(C, P) -> F + Send + Sync + 'static) -> Self
    where
        P: JsonSchema + DeserializeOwned + Send + 'static,
        F: Future<Output = Outcome> + Send + 'static,
    {
        Self::dynamic(ActionSpec::of::<P>(name), handler)
    }

    /// An action whose declaration is known only at run time. `P` is usually [`Value`].
    pub fn dynamic<P, F>(spec: ActionSpec, handler: impl Fn(C, P) -> F + Send + Sync + 'static) -> Self
    where
        P: DeserializeOwned + Send + 'static,
        F: Future<Output = Outcome> + Send + 'static,
    {
        let handler = Arc::new(handler);
        let bind = move |arguments: &Value| {
            let (handler, params) = (Arc::clone(&handler), P::deserialize(arguments)?);
            Ok(Box::new(move |context| handler(context, params).boxed()) as Run<C>)
        };
        Self { spec, bind: Arc::new(bind), schemas: OnceLock::new() }
    }
}

impl<C> Action<C> {
    /// Its declaration.
    pub fn spec(&self) -> &ActionSpec {
        &self.spec
    }

    /// Compiles its schemas now, so that a broken one is reported before the first call.
    pub fn check(&self) -> Result<(), Failure> {
        self.spec.check()?;
        self.schemas().map(drop)
    }

    /// Reads and validates `arguments`, with no side effect.
    pub fn prepare(&self, arguments: Value) -> Result<Call<C>, Failure> {
        let name = &self.spec.name;
        let schemas = self.schemas()?;
        let arguments = schemas.input.read(arguments).map_err(|failure| failure.about(name))?;
        let run =
            (self.bind)(&arguments).map_err(|error| Code::Invalid.because(error.to_string()).about(name))?;
        Ok(Call { name: name.clone(), arguments, run, schemas })
    }

    fn schemas(&self) -> Result<Arc<Schemas>, Failure> {
        let compile = || {
            let input = Schema::compile(self.spec.schema.clone())?;
            let output = self.spec.output_schema.clone().map(Schema::compile).transpose()?;
            Ok(Arc::new(Schemas { input, output }))
        };
        self.schemas
            .get_or_init(|| compile().map_err(|failure: Failure| failure.about(&self.spec.name)))
            .clone()
    }

    fn declare(mut self, change: impl FnOnce(&mut ActionSpec)) -> Self {
        change(&mut self.spec);
        Self { schemas: OnceLock::new(), ..self }
    }

    /// Sets [`ActionSpec::read_only`].
    pub fn read_only(self) -> Self {
        self.declare(|spec| spec.read_only = true)
    }

    /// Sets [`ActionSpec::writes_elsewhere`].
    pub fn writes_elsewhere(self) -> Self {
        self.declare(|spec| spec.writes_elsewhere = true)
    }

    /// Sets [`ActionSpec::terminates_sequence`].
    pub fn terminates_sequence(self) -> Self {
        self.declare(|spec| spec.terminates_sequence = true)
    }

    /// Sets [`ActionSpec::opt_in`].
    pub fn opt_in(self) -> Self {
        self.declare(|spec| spec.opt_in = true)
    }

    /// Sets [`ActionSpec::agent_only`].
    pub fn agent_only(self) -> Self {
        self.declare(|spec| spec.agent_only = true)
    }

    /// Sets [`ActionSpec::domains`].
    pub fn domains(self, domains: impl IntoIterator<Item = OriginPattern>) -> Self {
        self.declare(|spec| spec.domains = domains.into_iter().collect())
    }

    /// Sets [`ActionSpec::start_url`].
    pub fn start_url(self, url: Url) -> Self {
        self.declare(|spec| spec.start_url = Some(url))
    }

    /// Sets [`ActionSpec::timeout`].
    pub fn timeout(self, timeout: Duration) -> Self {
        self.declare(|spec| spec.timeout = Some(timeout))
    }

    /// Sets [`ActionSpec::output_schema`].
    pub fn output_schema(self, schema: Value) -> Self {
        self.declare(|spec| spec.output_schema = Some(schema))
    }
}

impl<C> Call<C> {
    /// Its arguments, as they were read: named, and of the schema's types.
    pub fn arguments(&self) -> &Value {
        &self.arguments
    }

    /// Runs the action, and holds its result to what it declared.
    pub async fn run(self, context: C) -> Outcome {
        let result = (self.run)(context).await?;
        let broken = |what: &str| Code::Invalid.because(format!("{} returned {what}", self.name));
        if result.success == Some(true) && !result.is_done {
            return Err(broken("success without is_done; leave success unset unless the task is over"));
        }
        if let Some(schema) = self.schemas.output.as_ref()
            && result.error.is_none()
        {
            let data =
                result.data.as_ref().ok_or_else(|| broken("no data, though it declares an output schema"))?;
            schema.validate(data).map_err(|why| match why.code {
                Code::Limit => why.about(format_args!("the data of {}", self.name)),
                _ => broken(&format!("data outside its output schema: {why}")),
            })?;
        }
        Ok(result)
    }
}

impl<C> Clone for Action<C> {
    fn clone(&self) -> Self {
        Self { spec: self.spec.clone(), bind: Arc::clone(&self.bind), schemas: self.schemas.clone() }
    }
}

impl<C> fmt::Debug for Action<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Action").field(&self.spec.name).finish()
    }
}
