//! Gives out identifiers that are close to a scenario's names, and that C++ takes.

use std::collections::{HashMap, HashSet};

use super::support;

const KEYWORDS: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch char class compl concept \
    const const_cast constexpr continue decltype default delete do double dynamic_cast else enum explicit export extern \
    false float for friend goto if inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq \
    private protected public register reinterpret_cast requires return short signed sizeof static static_assert \
    static_cast struct switch template this thread_local throw true try typedef typeid typename typeof union unsigned \
    using virtual void volatile wchar_t while xor xor_eq";
/// Macros of the C library, and what an export's own code is called.
const TAKEN: &str = "assert errno linux unix stdin stdout stderr offsetof typeof math_errhandling sched_priority d_fileno \
    std dim3 scenario run main_steps arguments thread element process recipient result before started took time_limit \
    turn turns deadline known text_number texts status_text";
/// The C library has macros for the fields of its structs.
const MACRO_PREFIXES: [&str; 4] = ["sa_", "si_", "sigev_", "st_"];
const VENDOR_PREFIXES: [&str; 4] = ["hip", "cu", "nv", "roc"];

/// The function whose variables a name is among.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Owner {
    /// The main thread's variables are globals, since the other threads see them.
    Main,
    Group(u32),
    Spawned(u32),
}

/// Two functions may have the same name for a variable each. No name hides a global one.
pub struct Names {
    by_owner: HashSet<(Owner, String)>,
    anywhere: HashSet<String>,
    /// The number that was last put after each stem.
    last_numbers: HashMap<(Owner, String), u32>,
}

impl Names {
    pub fn new() -> Self {
        let reserved = KEYWORDS.split_whitespace().chain(TAKEN.split_whitespace()).map(str::to_owned);
        let anywhere: HashSet<String> = reserved.chain(support::names()).collect();
        let by_owner = anywhere.iter().map(|name| (Owner::Main, name.clone())).collect();
        Self { by_owner, anywhere, last_numbers: HashMap::new() }
    }

    pub fn fresh(&mut self, owner: Owner, wanted: &str) -> String {
        let stem = identifier(wanted);
        let number = self.last_numbers.entry((owner, stem.clone())).or_default();
        loop {
            *number += 1;
            let name = if *number == 1 { stem.clone() } else { format!("{stem}_{number}") };
            let is_taken = match owner {
                Owner::Main => self.anywhere.contains(&name),
                _ => [Owner::Main, owner].iter().any(|&owner| self.by_owner.contains(&(owner, name.clone()))),
            };
            if !is_taken {
                self.anywhere.insert(name.clone());
                self.by_owner.insert((owner, name.clone()));
                return name;
            }
        }
    }
}

/// One that no header can have given a meaning to.
fn identifier(wanted: &str) -> String {
    let plain = wanted.replace(|character: char| !character.is_ascii_alphanumeric(), "_");
    let starts_with = |prefixes: [&str; 4]| prefixes.iter().any(|prefix| plain.starts_with(prefix));
    let may_have_a_meaning = starts_with(MACRO_PREFIXES)
        || (starts_with(VENDOR_PREFIXES) && plain.contains(char::is_uppercase))
        || plain.ends_with("_t")
        || !plain.starts_with(|first: char| first.is_ascii_lowercase());
    if may_have_a_meaning { format!("the_{plain}_") } else { plain }
}
