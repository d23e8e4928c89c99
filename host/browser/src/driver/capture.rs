//! Screenshots and PDFs, with what the caller may not read masked.

use std::sync::Arc;

use base64::Engine;
use chromiumoxide::cdp::browser_protocol::page::{
    self, CaptureScreenshotFormat, CaptureScreenshotParams, PrintToPdfParams,
};
use futures::future::join_all;
use serde::Deserialize;
use serde_json::json;
use tabwright_registry::Code;

use super::Driver;
use super::call::start_call;
use super::frames::patience_for;
use super::turn::Turn;
use crate::cdp::Reply;
use crate::live::Document;
use crate::target::Point;
use crate::{Ability, Result, Target};

/// Models refuse larger images.
const LONGEST_SIDE: f64 = 8_000.0;

/// What to capture.
#[derive(Clone, Debug)]
pub enum Capture {
    /// A screenshot of the viewport, of one element or of the whole page.
    Image {
        /// JPEG in place of PNG.
        jpeg: bool,
        /// Only this element.
        target: Option<Target>,
        /// The page from its top, up to 8,000 pixels.
        full_page: bool,
    },
    /// The page as it prints.
    Pdf(Pdf),
}

/// How to print.
#[derive(Clone, Debug)]
pub struct Pdf {
    /// Print background colours and images, as is the default.
    pub print_background: bool,
    /// Turn the paper.
    pub landscape: bool,
    /// From 0.1 to 2.
    pub scale: f64,
    /// The paper's width and height. US Letter by default.
    pub paper_inches: (f64, f64),
    /// Print a header and a footer.
    pub display_header_footer: bool,
    /// The header's HTML.
    pub header_template: Option<String>,
    /// The footer's HTML.
    pub footer_template: Option<String>,
}

impl Default for Pdf {
    fn default() -> Self {
        Self {
            print_background: true,
            landscape: false,
            scale: 1.0,
            paper_inches: (8.5, 11.0),
            display_header_footer: false,
            header_template: None,
            footer_template: None,
        }
    }
}

/// An image or a PDF.
#[derive(Clone, Debug)]
pub struct Captured {
    /// The file's content.
    pub bytes: Vec<u8>,
    /// What it leaves out.
    pub note: Option<String>,
}

#[derive(Deserialize)]
struct Encoded {
    data: String,
}

/// Documents with masks on. Dropping it takes them off.
struct Masks(Vec<Arc<Document>>);

impl Drop for Masks {
    fn drop(&mut self) {
        self.0.iter().for_each(|document| drop(start_call(document, "unmask", json!({}))));
    }
}

impl Driver {
    /// Captures the active tab.
    pub async fn capture(&self, capture: Capture) -> Result<Captured> {
        self.run(Ability::Read, |turn| async move {
            let target = match &capture {
                Capture::Image { target, .. } => target.as_ref(),
                Capture::Pdf(_) => None,
            };
            let bytes = turn.reread(target, || turn.capture(&capture)).await?;
            Ok(Captured { bytes, note: turn.notes.lock().pop() })
        })
        .await
    }
}

impl Turn {
    async fn capture(&self, capture: &Capture) -> Result<Vec<u8>> {
        self.surveyed().await?;
        let masks = self.mask().await?;
        let reply: Reply<Encoded> = match capture {
            Capture::Image { jpeg, target, full_page } => {
                let (clip, is_beyond) = self.clip(target.as_ref(), *full_page).await?;
                self.channel.send_for(CaptureScreenshotParams {
                    format: Some(if *jpeg {
                        CaptureScreenshotFormat::Jpeg
                    } else {
                        CaptureScreenshotFormat::Png
                    }),
                    clip,
                    capture_beyond_viewport: Some(is_beyond),
                    optimize_for_speed: Some(true),
                    ..Default::default()
                })
            }
            Capture::Pdf(pdf) => self.channel.send_for(PrintToPdfParams {
                print_background: Some(pdf.print_background),
                landscape: Some(pdf.landscape),
                scale: Some(pdf.scale),
                paper_width: Some(pdf.paper_inches.0),
                paper_height: Some(pdf.paper_inches.1),
                display_header_footer: Some(pdf.display_header_footer),
                header_template: pdf.header_template.clone(),
                footer_template: pdf.footer_template.clone(),
                ..Default::default()
            }),
        };
        let Encoded { data } = self.answer(reply, None, self.timeouts().navigation).await?;
        let is_masked = |document: &Arc<Document>| masks.0.iter().any(|masked| Arc::ptr_eq(masked, document));
        if self.scope().is_confined() && !self.all_documents().iter().all(is_masked) {
            return Err(
                Code::Stale.because("frames kept loading during the capture, so they could not be masked")
            );
        }
        let unreadable =
            |error| Code::Browser.because(format!("the browser's capture could not be read: {error}"));
        base64::engine::general_purpose::STANDARD.decode(data).map_err(unreadable)
    }

    /// A frame outside the scope is masked from its parent, and blanks itself too in case the parent is hostile.
    async fn mask(&self) -> Result<Masks> {
        let masks = Masks(self.all_documents());
        let covered: Vec<&str> = masks
            .0
            .iter()
            .map(|each| each.frame.as_str())
            .filter(|frame| self.frame(frame).is_some())
            .collect();
        let mask = |document| {
            let document: &Arc<Document> = document;
            let everything = !covered.contains(&document.frame.as_str());
            let request = json!({ "everything": everything, "shown_frames": self.scope().is_confined().then_some(&covered) });
            self.answer(start_call(document, "mask", request), Some(document), patience_for(document))
        };
        let masking: Vec<_> = masks.0.iter().map(mask).collect();
        for (document, masked) in masks.0.iter().zip(join_all(masking).await) {
            if document.is_top() || self.scope().is_confined() {
                masked?;
            }
        }
        Ok(masks)
    }

    /// The part of the page to capture, and whether any of it lies beyond the viewport.
    async fn clip(&self, target: Option<&Target>, full_page: bool) -> Result<(Option<page::Viewport>, bool)> {
        if target.is_none() && !full_page {
            return Ok((None, false));
        }
        let corners = futures::future::OptionFuture::from(target.map(|target| self.corners(target)))
            .await
            .transpose()?;
        let metrics = self.command(page::GetLayoutMetricsParams::default()).await?;
        let (view, content) = (metrics.css_visual_viewport, metrics.css_content_size);
        let (x, y, width, height) = match corners {
            None => (0.0, 0.0, content.width, content.height),
            Some(corners) => {
                let edge = |pick: fn(f64, f64) -> f64, of: fn(&Point) -> f64| {
                    corners.iter().map(of).reduce(pick).unwrap_or_default()
                };
                let (left, top) = (edge(f64::min, |corner| corner.x), edge(f64::min, |corner| corner.y));
                (
                    left + view.page_x,
                    top + view.page_y,
                    edge(f64::max, |corner| corner.x) - left,
                    edge(f64::max, |corner| corner.y) - top,
                )
            }
        };
        if width.max(height) > LONGEST_SIDE {
            self.note(format!("The image is cut at {LONGEST_SIDE} px of {width:.0} by {height:.0}; scroll and capture the viewport for the rest."));
        }
        let is_inside = x >= view.page_x
            && y >= view.page_y
            && x + width <= view.page_x + view.client_width
            && y + height <= view.page_y + view.client_height;
        let density: f64 = self.call(&self.top().await?, "density", json!({})).await?;
        let clip = page::Viewport {
            x,
            y,
            width: width.min(LONGEST_SIDE),
            height: height.min(LONGEST_SIDE),
            scale: density.recip(),
        };
        Ok((Some(clip), !is_inside))
    }

    async fn corners(&self, target: &Target) -> Result<Vec<Point>> {
        let node = self.resolve(target).await?;
        let mut points: Vec<Point> = self.on(&node, "corners", json!({})).await?;
        let mut frame = node.document.frame.clone();
        for parent in self.documents_above(&node.document) {
            points = self.call(&parent, "project", json!({ "frame": frame, "points": points })).await?;
            frame.clone_from(&parent.frame);
        }
        Ok(points)
    }
}
