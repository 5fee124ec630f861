//! The flags that pick cases.

use std::path::PathBuf;

use clap::Args;

use crate::outcome::Shard;
use crate::plan::Selection;

#[derive(Args)]
#[command(next_help_heading = "Selection")]
pub struct SelectionOptions {
    /// Only cases with this tag; if repeated, with any of them
    #[arg(long = "tag", value_name = "TAG")]
    tags: Vec<String>,
    /// No case with this tag
    #[arg(long = "exclude-tag", value_name = "TAG")]
    excluded_tags: Vec<String>,
    /// Only cases whose id contains this, where * stands for any text; if repeated, any of them
    #[arg(long = "filter", value_name = "TEXT")]
    filters: Vec<String>,
    /// Only the case with exactly this id; may be repeated
    #[arg(long = "id", value_name = "ID")]
    ids: Vec<String>,
    /// Only the cases that went wrong in this JSON report, with its paths, seed and --set as defaults
    #[arg(long, value_name = "REPORT")]
    pub rerun: Option<PathBuf>,
    /// Only the Kth of N equal parts, from 1; auto reads both from a Slurm job array
    #[arg(long, value_name = "K/N", value_parser = shard)]
    pub shard: Option<Shard>,
}

impl SelectionOptions {
    pub fn selection(&self) -> Selection {
        Selection {
            tags: self.tags.clone(),
            excluded_tags: self.excluded_tags.clone(),
            filters: self.filters.clone(),
            ids: self.ids.iter().cloned().collect(),
            earlier_failures: None,
            shard: self.shard,
        }
    }
}

pub fn shard(text: &str) -> Result<Shard, String> {
    if text == "auto" {
        return slurm_task();
    }
    let numbers = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
    let shard = numbers.map(|(index, count)| Shard { index, count }).filter(|shard| shard.is_valid());
    shard.ok_or_else(|| "write K/N with K from 1 to N, such as 1/4; or auto".to_owned())
}

/// Slurm gives a task its index and the array's bounds, so its rank is known only if the array has no gaps.
fn slurm_task() -> Result<Shard, String> {
    let variable = |name: &str| {
        let name = format!("SLURM_ARRAY_TASK_{name}");
        let value = std::env::var(&name)
            .map_err(|_| format!("{name} is not set, so this is no task of a job array (sbatch --array)"))?;
        value.parse::<u32>().map_err(|_| format!("{name} is `{value}`, which is not a number"))
    };
    let (task, count) = (variable("ID")?, variable("COUNT")?);
    let (first, last, step) = (variable("MIN")?, variable("MAX")?, variable("STEP")?.max(1));
    let tasks = (first..=last).step_by(step as usize);
    match tasks.clone().position(|index| index == task) {
        Some(rank) if tasks.count() == count as usize => Ok(Shard { index: rank as u32 + 1, count }),
        _ => Err(format!(
            "an array of {count} tasks from {first} to {last} has gaps, so task {task} cannot tell its shard; \
             submit one range, such as --array=1-{count}"
        )),
    }
}
