//! Reads a step's `expect`.

use super::{Field, Fields, Kind, Lowering};
use crate::api::Status;
use crate::api::status;
use crate::program::Expectation;
use crate::span::Checked;
use crate::spec::Node;

const BY_BACKEND: [Field; 4] = [
    Field::optional("hip", Kind::Statuses, "On `hip`."),
    Field::optional("cuda", Kind::Statuses, "On `cuda`."),
    Field::optional("cpu", Kind::Statuses, "On `cpu`."),
    Field::optional("otherwise", Kind::Statuses, "On the rest. The default is `success`."),
];

impl Lowering<'_> {
    pub(super) fn expectation_of(&mut self, node: &Node) -> Checked<Expectation> {
        if node.as_map().is_none() {
            return self.statuses(node);
        }
        let fields = Fields::read("expect", node.span, node, &BY_BACKEND);
        fields.verify()?;
        let mut chosen = None;
        // Every back end's entry is checked, so that a typo does not wait for that machine.
        for Field { name, .. } in BY_BACKEND {
            let expectation = fields.map(name, |node| self.statuses(node))?;
            if name == self.backend().name() || name == "otherwise" {
                chosen = chosen.or(expectation);
            }
        }
        Ok(chosen.unwrap_or(Expectation::Success))
    }

    fn statuses(&mut self, node: &Node) -> Checked<Expectation> {
        let words = self.words(node, "a status")?;
        let mut statuses = Vec::new();
        for word in &words {
            let word = word.excerpt();
            match word.text {
                "error" | "any" if words.len() > 1 => {
                    return word.fault(format!("`{}` cannot be one of a list", word.text)).into();
                }
                "error" => return Ok(Expectation::Error),
                "any" => return Ok(Expectation::Any),
                name => match Status::from_name(name).or_else(|| name.parse().ok().map(Status)) {
                    Some(status) => statuses.push(status),
                    None => {
                        let names = status::all().flat_map(|named| named.spellings());
                        return self.unknown_word(
                            word,
                            "status",
                            &names.chain(["error".into(), "any".into()]).collect::<Vec<_>>(),
                        );
                    }
                },
            }
        }
        match statuses[..] {
            [] => node.fault("no status would satisfy an empty list").into(),
            [Status::SUCCESS] => Ok(Expectation::Success),
            _ => Ok(Expectation::OneOf(statuses)),
        }
    }
}
