//! Names for a scenario's entries: the real ones, or stand-ins that give nothing away.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::model::{Constraint, is_hostname};
use crate::units::ResourceSpec;
use crate::units::text::join;

/// What an account says of a constraint that [`Names::can_constrain`] rules out.
pub const CONSTRAINTS_LEFT_OUT: &str = "Constraints on names that an earlier import has replaced. To keep them, import the files together.";

// These say nothing of whose cluster it is, and are never replaced. `docs/importing.md` lists them.
const STANDARD_ROLES: [&str; 2] = ["*", "slave_public"];
const STANDARD_RESOURCES: [&str; 5] = ["cpus", "mem", "disk", "gpus", "ports"];
const STANDARD_ATTRIBUTES: [&str; 8] = [
    "hostname",
    "@hostname",
    "@region",
    "@zone",
    "region",
    "zone",
    "rack",
    "public_ip",
];
const STANDARD_VALUES: [&str; 2] = ["true", "false"];
/// A value that is a number is kept too, unless it is longer than this and may be an id.
const MAX_KEPT_NUMBER_LENGTH: usize = 4;

/// What a name is the name of. Its stand-ins are this word and a number, such as `host3`.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display,
)]
#[strum(serialize_all = "lowercase")]
pub enum Noun {
    Host,
    Framework,
    App,
    Job,
    Role,
    Principal,
    Resource,
    Attribute,
    /// The value of an attribute.
    Value,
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
#[derive(Default)]
pub struct Names {
    anonymize: bool,
    /// The stand-ins, by noun and real name. Those of an earlier import apply even if this one does
    /// not replace names, so that its files find their apps and hosts.
    stand_ins: BTreeMap<(Noun, String), String>,
    /// The last number that was used for each noun.
    last_numbers: BTreeMap<Noun, u64>,
    /// The words of the scenario that is being added to.
    earlier_words: BTreeSet<String>,
    /// Whether that scenario has names for which there are no stand-ins. A host, a role or an
    /// attribute that it has must then keep its name, or new work would not find it.
    keeps_earlier_names: bool,
}

impl Names {
    pub fn new(anonymize: bool, earlier: &[StandIn]) -> Self {
        let stand_ins = earlier
            .iter()
            .map(|own| ((own.noun, own.real.clone()), own.replacement.clone()));
        let mut names = Self {
            anonymize,
            stand_ins: stand_ins.collect(),
            ..Self::default()
        };
        names
            .earlier_words
            .extend(earlier.iter().map(|own| own.replacement.clone()));
        names
    }

    /// Takes note of the scenario that is being added to.
    pub fn meet(&mut self, scenario: &str) {
        if self.anonymize {
            self.keeps_earlier_names = self.stand_ins.is_empty();
            let words = scenario
                .split(|letter: char| !letter.is_alphanumeric() && !"-_.@".contains(letter));
            self.earlier_words
                .extend(words.filter(|word| !word.is_empty()).map(str::to_owned));
        }
    }

    pub fn keeps_earlier_names(&self) -> bool {
        self.keeps_earlier_names
    }

    pub fn into_stand_ins(self) -> Vec<StandIn> {
        let stand_ins = self.stand_ins.into_iter();
        stand_ins
            .map(|((noun, real), replacement)| StandIn {
                noun,
                real,
                replacement,
            })
            .collect()
    }

    /// The name to write for `real`. This issues a stand-in if one is needed.
    pub fn name(&mut self, noun: Noun, real: &str) -> String {
        let real = real.trim().replace(char::is_control, " ");
        if let Some(stand_in) = self.stand_ins.get(&(noun, real.clone())) {
            return stand_in.clone();
        }
        if !self.anonymize {
            return if real.is_empty() {
                noun.to_string()
            } else {
                real
            };
        }
        let names_new_entry = matches!(noun, Noun::Framework | Noun::App | Noun::Job);
        if self.keeps_earlier_names && !names_new_entry && self.earlier_words.contains(&real) {
            return real;
        }
        let number = self.last_numbers.entry(noun).or_default();
        loop {
            *number += 1;
            let stand_in = format!("{noun}{number}");
            if !self.earlier_words.contains(&stand_in) {
                self.stand_ins.insert((noun, real), stand_in.clone());
                return stand_in;
            }
        }
    }

    fn unless_standard(&mut self, noun: Noun, real: &str, standard: &[&str]) -> String {
        if standard.contains(&real) {
            real.into()
        } else {
            self.name(noun, real)
        }
    }

    /// Each level is replaced by itself, so that roles stay inside their parents.
    pub fn role(&mut self, real: &str) -> String {
        let levels = real.trim().split('/');
        join(
            levels.map(|level| self.unless_standard(Noun::Role, level, &STANDARD_ROLES)),
            "/",
        )
    }

    pub fn resource(&mut self, real: &str) -> String {
        self.unless_standard(Noun::Resource, real, &STANDARD_RESOURCES)
    }

    pub fn resources(&mut self, real: &ResourceSpec) -> ResourceSpec {
        let mut spec = real.clone();
        for item in &mut spec.0 {
            item.name = self.resource(&item.name);
        }
        spec
    }

    pub fn attribute(&mut self, real: &str) -> String {
        self.unless_standard(Noun::Attribute, real, &STANDARD_ATTRIBUTES)
    }

    /// The value to write for an attribute, whose real name is given. A host's name stays one.
    pub fn value(&mut self, attribute: &str, real: &str) -> String {
        if is_hostname(attribute) || self.stand_ins.contains_key(&(Noun::Host, real.into())) {
            return self.name(Noun::Host, real);
        }
        let is_number =
            real.len() <= MAX_KEPT_NUMBER_LENGTH && real.parse::<f64>().is_ok_and(f64::is_finite);
        if real.is_empty() || is_number || STANDARD_VALUES.contains(&real) {
            // It is recorded all the same, since a pattern may have to match it.
            if self.anonymize {
                self.stand_ins
                    .insert((Noun::Value, real.into()), real.into());
            }
            return real.into();
        }
        self.name(Noun::Value, real)
    }

    /// Whether a constraint could mean what it did. It cannot if the scenario has stand-ins whose
    /// real names are no longer at hand.
    pub fn can_constrain(&self) -> bool {
        !(self.keeps_earlier_names && self.earlier_words.contains(&format!("{}1", Noun::Host)))
    }

    /// Rewrites a valid constraint, whose operator is in capitals, to pick the same agents as before.
    pub fn constraint(&mut self, mut parts: Vec<String>) -> Option<Vec<String>> {
        let field = parts[0].clone();
        let tests_value = parts.len() == 3 && !matches!(parts[1].as_str(), "GROUP_BY" | "MAX_PER");
        if !self.can_constrain() && (tests_value || !STANDARD_ATTRIBUTES.contains(&field.as_str()))
        {
            return None;
        }
        parts[0] = self.attribute(&field);
        if tests_value && parts[1].ends_with("LIKE") {
            parts[2] = self.pattern(&field, &parts[2]);
        } else if tests_value {
            parts[2] = self.value(&field, &parts[2]);
        }
        Some(parts)
    }

    /// A pattern that lists the stand-ins of all the names that the real one matches.
    fn pattern(&mut self, attribute: &str, real: &str) -> String {
        let has_names = real.contains(char::is_alphanumeric);
        let constraint = Constraint::parse(&[attribute, "LIKE", real]);
        let Some(constraint) = constraint
            .ok()
            .filter(|_| has_names && (self.anonymize || !self.stand_ins.is_empty()))
        else {
            return real.into();
        };
        let matches = |name: &str| constraint.holds(Some(name), &BTreeMap::new());
        let mut matched = BTreeSet::new();
        for ((noun, name), stand_in) in &self.stand_ins {
            if matches!(noun, Noun::Host | Noun::Value) && matches(name) {
                matched.insert(stand_in.as_str());
            }
        }
        if self.keeps_earlier_names {
            matched.extend(
                self.earlier_words
                    .iter()
                    .map(String::as_str)
                    .filter(|word| matches(word)),
            );
        }
        if matched.is_empty() {
            return self.value(attribute, real);
        }
        pattern_for(matched)
    }
}

/// A regular expression that matches just these names.
pub fn pattern_for<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    join(names.into_iter().map(regex_lite::escape), "|")
}
