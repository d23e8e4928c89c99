//! Runs each line of standard input as a step, and prints its milliseconds and its result.
//! The benchmark times the library with it.

use std::time::Instant;

use tabwright::{Config, Host};

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut config = Config::load(None)?;
    config.enable.push("evaluate".into());
    let host = Host::builder().config(config).build().await?;
    let session = host.session();
    for line in std::io::stdin().lines() {
        let step = serde_json::from_str(&line?)?;
        let start = Instant::now();
        let result = session.step(step).await;
        println!("{}", serde_json::json!([start.elapsed().as_secs_f64() * 1000.0, result]));
    }
    host.close().await;
    Ok(())
}
