//! Fields whose value is stepped, not typed: dates, times and sliders.

use serde_json::json;
use tabwright_registry::{Code, quoted_whole};

use super::fields::Field;
use super::keyboard::Stroke;
use super::settle::unless_outcome;
use super::turn::Turn;
use crate::Result;

/// A slider's steps may be uneven, so it is moved in a few runs, each measured.
const MOST_RUNS: usize = 8;
const LONGEST_RUN: f64 = 1_000.0;

impl Turn {
    /// Presses the keys that tell the page of a picker's new value.
    pub async fn nudge(&self, field: &Field, keys: &[String], text: &str) -> Result<()> {
        let document = &field.node.document;
        let strike = || self.strike(document, keys.iter().map(|key| Stroke::key(key)).collect(), false);
        let struck = strike().await;
        let again = unless_outcome(self.call(document, "finishPicker", json!({})).await)?;
        struck?;
        if again == Some(true) {
            self.quiet(document).await?;
            strike().await?;
        }
        self.quiet(document).await?;
        let content: Option<String> = unless_outcome(self.on(&field.node, "fieldContent", json!({})).await)?;
        if let Some(content) = content.filter(|content| !content.eq_ignore_ascii_case(text.trim())) {
            let content = self.redact(content);
            self.note(format!(
                "The field now holds {}, which differs from what was typed.",
                quoted_whole(&content)
            ));
        }
        Ok(())
    }

    /// Moves an ARIA slider with the arrow keys.
    pub async fn slide(&self, Field { node, name, .. }: &Field, text: &str) -> Result<()> {
        let wanted = text.trim().parse().ok().filter(|wanted: &f64| wanted.is_finite());
        let wanted = wanted.ok_or_else(|| Code::Rejected.because(format!("{name} takes only a number")))?;
        let read = || async {
            let value: Option<f64> = self.on(node, "grabSlider", json!({})).await?;
            value.ok_or_else(|| Code::Rejected.because(format!("{name} does not tell its value; drag it")))
        };
        let (mut value, mut step) = (read().await?, None);
        for _ in 0..MOST_RUNS {
            let gap = (wanted - value).abs();
            let presses = step.map_or(gap.ceil().min(1.0), |step: f64| (gap / step).round().min(LONGEST_RUN));
            if presses < 1.0 {
                break;
            }
            let key = if wanted > value { "ArrowUp" } else { "ArrowDown" };
            self.strike(&node.document, (0..presses as usize).map(|_| Stroke::key(key)).collect(), false)
                .await?;
            self.quiet(&node.document).await?;
            let before = std::mem::replace(&mut value, read().await?);
            match step {
                None if value == before => {
                    return Err(Code::Rejected
                        .because(format!("{name} stays at {value} under the arrow keys; drag it")));
                }
                None => step = Some((value - before).abs()),
                Some(_) if value == before => break,
                Some(_) => {}
            }
        }
        if (value - wanted).abs() > 1e-9 {
            self.note(format!("It now stands at {value}, as near as it goes."));
        }
        Ok(())
    }
}
