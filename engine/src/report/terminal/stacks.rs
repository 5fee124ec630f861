//! Native stacks, cut to what a reader takes in. The JSON report has them whole.

use console::style;

use super::text::{counted, harmless};
use crate::outcome::NativeStack;

const MOST_STACKS: usize = 6;
const MOST_FRAMES: usize = 12;
const WIDEST_FRAME: usize = 140;

pub fn draw(stacks: &[NativeStack]) -> Vec<String> {
    let mut lines = Vec::new();
    for stack in stacks.iter().take(MOST_STACKS) {
        let others = match stack.threads.len().saturating_sub(1) {
            0 => String::new(),
            count => format!(" and {}", counted(count, "more thread")),
        };
        lines.push(harmless(&format!("{}{others}:", stack.threads.first().map_or("", String::as_str))));
        let frames = stack.frames.iter().take(MOST_FRAMES).map(|frame| format!("  {}", harmless(frame)));
        lines.extend(frames.map(|frame| console::truncate_str(&frame, WIDEST_FRAME, "…").into_owned()));
    }
    if stacks.len() > MOST_STACKS {
        lines.push(format!("and {}", counted(stacks.len() - MOST_STACKS, "more stack")));
    }
    lines.iter().map(|line| style(format!("┊ {line}")).dim().to_string()).collect()
}
