//! Files as people save and type them read like the clean file, or the message says what to write.

use crate::support::{Finish, Finished, Folder};

const CLEAN: &str = r#"params: {rounds: 1000, mask: 255, verbose: true}
matrix:
  size: [64KiB]
streams:
  up: {flags: [non_blocking]}
  down: {flags: [non_blocking], priority: 1}
buffers:
  host: {size: size, memory: pinned}
kernels:
  mine:
    code: |
      #define ADD(a, b) \
        ((a) + (b))
      __global__ void mine(int n) { (void)ADD(n, 1); }
steps:
  - sleep: 50ms
  - repeat: rounds / 7
    steps:
      - launch: {kernel: mine, args: [mask], stream: up}
  - {print: "größe ${size}", when: verbose}
"#;

fn explain(name: &str, contents: impl AsRef<[u8]>) -> Finished {
    let folder = Folder::new();
    folder.write(name, contents);
    folder.runner(["explain", ".", "--backend", "cpu"]).finish()
}

fn changed(from: &str, to: &str) -> String {
    assert!(CLEAN.contains(from), "{from}");
    CLEAN.replace(from, to)
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn these_give_the_clean_files_result() {
    let clean = explain("case.yaml", CLEAN).exits(0).says("case[size=64KiB]").says("142 times").stdout;
    let (marked, windows) = (format!("\u{feff}{CLEAN}"), format!("\u{feff}{}", changed("\n", "\r\n")));
    let mut variants = vec![
        utf16(&windows, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        marked.into(),
        windows.into(),
    ];
    let edits = [
        ("\n", "\r"),
        ("64KiB", "64 KiB"),
        ("50ms", "50 ms"),
        ("255", "0xFF"),
        ("1000", "1_000"),
        ("1000", "1e3"),
        ("true", "True"),
        ("sleep: ", "sleep:\t"),
        ("50ms", "'50ms'  # a comment"),
        ("verbose}\n", "verbose}\n...\n"),
        (
            "up: {flags: [non_blocking]}\n  down: {flags: [non_blocking],",
            "up: &fast {flags: [non_blocking]}\n  down: {<<: *fast,",
        ),
    ];
    variants.extend(edits.map(|(from, to)| changed(from, to).into_bytes()));
    for variant in variants {
        assert_eq!(
            explain("case.yaml", &variant).exits(0).stdout,
            clean,
            "{}",
            String::from_utf8_lossy(&variant)
        );
    }
    for name in ["case.yml", "case.YAML", "my tests/проверка 测试/case.yaml"] {
        assert_eq!(explain(name, CLEAN).exits(0).stdout, clean, "{name}");
    }
    let below_a_comment = explain("case.yaml", format!("# A comment.\n{CLEAN}")).exits(0).stdout;
    assert_eq!(explain("case.yaml", format!("---\n{CLEAN}")).exits(0).stdout, below_a_comment);
}

#[test]
fn these_say_what_to_write() {
    for (from, to, line, advice) in [
        ("  - sleep", "\t- sleep", 16, "indent with spaces"),
        ("true", "yes", 1, "write `true`"),
        ("true", "No", 1, "write `false`"),
        ("\"größe ${size}\"", "“size”", 20, "write a straight quote"),
        ("pinned", "Pinned", 8, "did you mean `pinned`?"),
        ("streams:", "Streams:", 4, "did you mean `streams`?"),
        ("64KiB", "64kib", 3, "did you mean `KiB`?"),
        ("64KiB", "64KB", 3, "write `64KiB`"),
        ("stream: up", "stream: pool[0]", 19, "`pool(i)`"),
        ("[mask]", "[min(mask, 4)]", 19, "put the whole value in quotes"),
        ("memory: pinned", "memory: ${kind}", 8, "in quotes"),
        ("sleep: 50ms", "sleep:\u{a0}50ms", 16, "no-break space"),
        ("params: {", "params:\u{a0}{", 1, "no-break space"),
        ("params", "```yaml\nparams", 1, "Markdown"),
    ] {
        explain("case.yaml", changed(from, to)).exits(2).says(&format!("case.yaml:{line}: ")).says(advice);
    }
    let latin1: Vec<u8> = CLEAN.chars().map(|character| character as u8).collect();
    explain("case.yaml", latin1).exits(2).says("case.yaml:20: ").says("save the file as UTF-8");
    explain("case.yaml", utf16(CLEAN, u16::to_le_bytes)).exits(2).says("save the file as UTF-8");
}
