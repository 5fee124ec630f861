//! The HTML report: one file that holds its style, its data and the script that draws them.

mod data;
mod differences;

use std::io::{self, Write};

use super::file::Contents;

const FRAME: &str = include_str!("page.html");
const MARK: &str = "@@";
pub const PAGE_STYLE: &str = include_str!("page.css");
const STYLES: [&str; 2] = [PAGE_STYLE, include_str!("detail.css")];
/// Each after those that it imports. They are joined into one module, so their names must differ.
const SCRIPTS: [&str; 7] = [
    include_str!("elements.js"),
    include_str!("plots.js"),
    include_str!("source.js"),
    include_str!("differences.js"),
    include_str!("detail.js"),
    include_str!("grid.js"),
    include_str!("main.js"),
];

pub(super) fn write(contents: &Contents, out: &mut dyn Write) -> io::Result<()> {
    let frame: Vec<_> = FRAME.split(MARK).collect();
    write!(out, "{}{}{}", frame[0], STYLES.concat(), frame[1])?;
    data::write(contents, out)?;
    let lines = SCRIPTS.iter().flat_map(|script| script.split_inclusive('\n'));
    let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
    write!(out, "{}{script}{}", frame[2], frame[3])?;
    contents.sign(out)
}
