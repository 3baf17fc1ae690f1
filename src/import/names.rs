//! Names for a scenario's entries: the real ones, or stand-ins that give nothing away.

use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;

use serde::{Deserialize, Serialize};

/// What an account says of a constraint for which [`Names::in_constraint`] has no value.
pub const CONSTRAINTS_LEFT_OUT: &str =
    "Constraints that would give a name away, since names are being replaced.";

/// The longest hidden name that is looked for, in words. It keeps the search linear.
const MAX_WORDS_IN_NAME: usize = 24;

/// What a name is the name of. Its stand-ins are this word and a number, such as `host3`.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display,
)]
#[strum(serialize_all = "lowercase")]
pub enum Noun {
    Host,
    Framework,
    App,
    Role,
}

/// A real name, and what has replaced it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StandIn {
    noun: Noun,
    real: String,
    replacement: String,
}

/// Decides what each real name is called in the scenario.
///
/// Unless names are being replaced, a name stays as it is. If they are, one real name always gets
/// the same stand-in. Stand-ins are numbered, since a hash could be checked against a guess.
///
/// A name can also turn up inside a role, an attribute or a constraint. So a reader first calls
/// [`Self::hide`] for each host and framework, and then asks about each such text.
pub struct Names {
    anonymize: bool,
    /// The stand-ins, by noun and real name. Those of an earlier import apply even if this one does
    /// not replace names, so that its files find their apps and hosts.
    stand_ins: BTreeMap<(Noun, String), String>,
    /// The last number that was used for each noun.
    last_numbers: BTreeMap<Noun, u64>,
    /// The real names of hosts and frameworks, in lower case.
    hidden: BTreeSet<String>,
}

impl Names {
    pub fn new(anonymize: bool, earlier: &[StandIn]) -> Self {
        let mut names = Self {
            anonymize,
            stand_ins: BTreeMap::new(),
            last_numbers: BTreeMap::new(),
            hidden: BTreeSet::new(),
        };
        for stand_in in earlier {
            let key = (stand_in.noun, stand_in.real.clone());
            names.stand_ins.insert(key, stand_in.replacement.clone());
            *names.last_numbers.entry(stand_in.noun).or_default() += 1;
            if matches!(stand_in.noun, Noun::Host | Noun::Framework) {
                names.hide(&stand_in.real);
            }
        }
        names
    }

    pub fn into_stand_ins(self) -> Vec<StandIn> {
        let mut stand_ins = Vec::new();
        for ((noun, real), replacement) in self.stand_ins {
            stand_ins.push(StandIn {
                noun,
                real,
                replacement,
            });
        }
        stand_ins
    }

    pub fn are_replaced(&self) -> bool {
        self.anonymize
    }

    /// The name to write for `real`. This issues a stand-in if one is needed.
    pub fn name(&mut self, noun: Noun, real: &str) -> String {
        self.name_avoiding(noun, real, |_| false)
    }

    /// Like [`Self::name`], but a new stand-in passes over the names that are taken.
    pub fn name_avoiding(
        &mut self,
        noun: Noun,
        real: &str,
        is_taken: impl Fn(&str) -> bool,
    ) -> String {
        let real = real.trim().replace(char::is_control, " ");
        if let Some(stand_in) = self.stand_in(noun, &real) {
            return stand_in.into();
        }
        if !self.anonymize {
            return if real.is_empty() {
                noun.to_string()
            } else {
                real
            };
        }
        let number = self.last_numbers.entry(noun).or_default();
        loop {
            *number += 1;
            let stand_in = format!("{noun}{number}");
            if !is_taken(&stand_in) {
                self.stand_ins.insert((noun, real), stand_in.clone());
                return stand_in;
            }
        }
    }

    /// The stand-in for a role that had to be replaced, or else the role itself.
    pub fn role(&self, real: &str) -> String {
        self.stand_in(Noun::Role, real).unwrap_or(real).into()
    }

    /// The value to write for an attribute of the agent on `host`.
    ///
    /// A value that may name a host is treated as a host's name. The agent's own name counts even
    /// inside a longer word, which [`Self::gives_away`] would not notice.
    pub fn attribute_value(&mut self, attribute: &str, value: &str, host: &str) -> String {
        let own_name = short_name(host);
        let holds_own_name = !own_name.is_empty() && value.contains(own_name);
        if holds_own_name || self.may_reveal(attribute, value) {
            self.name(Noun::Host, value)
        } else {
            value.into()
        }
    }

    /// What a constraint must ask of `attribute` in place of `value`.
    ///
    /// Returns nothing if the value may give a name away and has no stand-in. The constraint then
    /// has to be left out.
    pub fn in_constraint(&self, attribute: &str, value: &str) -> Option<String> {
        if let Some(stand_in) = self.stand_in(Noun::Host, value) {
            return Some(stand_in.into());
        }
        if self.anonymize && self.may_reveal(attribute, value) {
            return None;
        }
        Some(value.into())
    }

    /// Makes any text that holds this name, or a host's first part, count as giving it away.
    pub fn hide(&mut self, real: &str) {
        let real = real.trim().to_lowercase();
        if self.anonymize && !real.is_empty() {
            self.hidden.insert(short_name(&real).into());
            self.hidden.insert(real);
        }
    }

    /// Whether some run of whole words in the text is a hidden name, in any letter case.
    ///
    /// Parts of words do not count, or a host named `a` would hide nearly everything.
    pub fn gives_away(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        let mut word_starts = vec![0];
        let mut word_ends = Vec::new();
        for (offset, separator) in text.match_indices(|letter: char| !letter.is_alphanumeric()) {
            word_ends.push(offset);
            word_starts.push(offset + separator.len());
        }
        word_ends.push(text.len());

        for start in word_starts {
            let later_ends = &word_ends[word_ends.partition_point(|&end| end <= start)..];
            for &end in later_ends.iter().take(MAX_WORDS_IN_NAME) {
                if self.hidden.contains(&text[start..end]) {
                    return true;
                }
            }
        }
        false
    }

    /// Whether an attribute's value may be a host or an address, or holds a hidden name.
    fn may_reveal(&self, attribute: &str, value: &str) -> bool {
        attribute.to_lowercase().contains("host")
            || value.parse::<IpAddr>().is_ok()
            || self.gives_away(value)
    }

    fn stand_in(&self, noun: Noun, real: &str) -> Option<&str> {
        self.stand_ins.get(&(noun, real.into())).map(String::as_str)
    }
}

/// A host's name without its domain. An IPv4 address stays whole.
fn short_name(host: &str) -> &str {
    let first_part = host.split('.').next().unwrap_or_default();
    let is_address = first_part.parse::<u8>().is_ok();
    if first_part.is_empty() || is_address {
        host
    } else {
        first_part
    }
}
