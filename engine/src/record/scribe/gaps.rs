//! What a scenario lacks, or has only by a guess. Each kind becomes one warning with its count.

use std::collections::BTreeMap;

use crate::api::types::HandleKind;
use crate::outcome::counted;

/// Why a call cannot be written.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Obstacle {
    Undescribed,
    InHostFunction,
    /// With what messages call such a handle.
    UnknownHandle(&'static str),
    UnknownAddress,
    /// With the name of the parameter or the field.
    Unread(&'static str),
    Opaque(&'static str),
    OfAnotherProcess,
    NoCode,
    NotRegistered,
    TooManyArguments,
}

/// How a replay may differ, although the call is written.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    Invented(&'static str),
    HostMemoryInKernel,
    WaitForHost,
    Managed,
    AddressesInData,
    DataBehindStruct,
    HostFunctionInStruct,
}

#[derive(Default)]
pub struct Gaps {
    /// By the function's name too.
    left_out: BTreeMap<(Obstacle, String), usize>,
    doubts: BTreeMap<Doubt, usize>,
}

impl Obstacle {
    pub fn unknown(kind: HandleKind) -> Self {
        Self::UnknownHandle(kind.noun())
    }

    fn reason(self) -> String {
        match self {
            Self::Undescribed => "the runner does not know that function".to_owned(),
            Self::InHostFunction => "a host function made it".to_owned(),
            Self::UnknownHandle(noun) => format!("no earlier step gives its {noun}"),
            Self::UnknownAddress => "no earlier step gives one of its addresses".to_owned(),
            Self::Unread(name) => format!("what its `{name}` points at is not known"),
            Self::Opaque(name) => format!("its `{name}` is an opaque struct"),
            Self::OfAnotherProcess => "it takes a descriptor, or a handle from another process".to_owned(),
            Self::NoCode => "the code of its kernel or variable is not known".to_owned(),
            Self::NotRegistered => "a scenario may pass it only a registered kernel".to_owned(),
            Self::TooManyArguments => "its kernel has more arguments than a scenario may pass".to_owned(),
        }
    }
}

impl Doubt {
    fn sentence(self, count: usize) -> String {
        let of = |noun| counted(count, noun);
        match self {
            Self::Invented(noun) => {
                format!("no call is seen to make {}, which the file declares instead", of(noun))
            }
            Self::HostMemoryInKernel => {
                format!(
                    "host memory is given to kernels in {}, and what the host wrote there is missing",
                    of("call")
                )
            }
            Self::WaitForHost => format!(
                "a stream waits for a word of host memory in {}, and what the host wrote there is missing",
                of("call")
            ),
            Self::Managed => format!("what the host wrote to {} is missing", of("managed buffer")),
            Self::AddressesInData => {
                format!("the data of {} holds addresses, which a replay does not correct", of("upload"))
            }
            Self::DataBehindStruct => {
                format!("the data of {} that a struct or a list describes is missing", of("transfer"))
            }
            Self::HostFunctionInStruct => {
                format!("nothing is done in {} that a struct names", of("host function"))
            }
        }
    }
}

impl Gaps {
    pub fn leave_out(&mut self, function: &str, obstacle: Obstacle) {
        *self.left_out.entry((obstacle, function.to_owned())).or_default() += 1;
    }

    pub fn doubt(&mut self, doubt: Doubt) {
        *self.doubts.entry(doubt).or_default() += 1;
    }

    pub fn warnings(&self) -> Vec<String> {
        let left_out = self.left_out.iter().map(|((obstacle, function), &count)| {
            format!("{function} is left out ({}), since {}", counted(count, "call"), obstacle.reason())
        });
        left_out.chain(self.doubts.iter().map(|(doubt, &count)| doubt.sentence(count))).collect()
    }
}
