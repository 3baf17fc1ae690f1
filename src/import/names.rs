//! Names for a scenario's entries: the real ones, or stand-ins that give nothing away.

use std::collections::{BTreeMap, BTreeSet};

pub const HOST_LEFT_OUT: &str =
    "Constraints that would give a name away, since names are being replaced.";
/// In one name.
const MAX_WORDS: usize = 24;
const NOUNS: [&str; 4] = ["host", "framework", "app", "role"];

/// A noun, a real name and its stand-in.
pub type StandIn = [String; 3];

pub struct Names {
    pub anonymize: bool,
    /// By noun and real name.
    stand_ins: BTreeMap<(&'static str, String), String>,
    issued: BTreeMap<&'static str, u64>,
    /// The real names of hosts and frameworks, in lower case.
    hidden: BTreeSet<String>,
}

impl Names {
    pub fn new(anonymize: bool, earlier: &[StandIn]) -> Self {
        let mut names = Self {
            anonymize,
            stand_ins: BTreeMap::new(),
            issued: BTreeMap::new(),
            hidden: BTreeSet::new(),
        };
        for noun in NOUNS {
            for [_, real, stand_in] in earlier.iter().filter(|[own, ..]| own == noun) {
                names
                    .stand_ins
                    .insert((noun, real.clone()), stand_in.clone());
                *names.issued.entry(noun).or_default() += 1;
                if matches!(noun, "host" | "framework") {
                    names.hide(real);
                }
            }
        }
        names
    }

    pub fn into_stand_ins(self) -> Vec<StandIn> {
        self.stand_ins
            .into_iter()
            .map(|((noun, real), stand_in)| [noun.into(), real, stand_in])
            .collect()
    }

    /// One real name always gets the same stand-in. They are numbered, since a hash could be checked against a guess.
    pub fn of(
        &mut self,
        noun: &'static str,
        real: &str,
        is_taken: impl Fn(&str) -> bool,
    ) -> String {
        let real = real.trim().replace(char::is_control, " ");
        if !self.anonymize && self.known(noun, &real).is_none() {
            return if real.is_empty() { noun.into() } else { real };
        }
        let issued = self.issued.entry(noun).or_default();
        let fresh = || {
            std::iter::repeat_with(|| {
                *issued += 1;
                format!("{noun}{issued}")
            })
            .find(|name| !is_taken(name))
            .expect("some number is free")
        };
        self.stand_ins
            .entry((noun, real))
            .or_insert_with(fresh)
            .clone()
    }

    /// From now on, whatever holds this name, or a host's first part, counts as giving it away.
    pub fn hide(&mut self, real: &str) {
        let real = real.trim().to_lowercase();
        if self.anonymize && !real.is_empty() {
            self.hidden.extend([short_name(&real).into(), real]);
        }
    }

    /// Whether some run of its words is a hidden name.
    pub fn gives_away(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        let breaks = || text.match_indices(|letter: char| !letter.is_alphanumeric());
        let mut starts = std::iter::once(0).chain(breaks().map(|(at, mark)| at + mark.len()));
        let ends = Vec::from_iter(breaks().map(|(at, _)| at).chain([text.len()]));
        starts.any(|start| {
            let later = &ends[ends.partition_point(|&end| end <= start)..];
            later
                .iter()
                .take(MAX_WORDS)
                .any(|&end| self.hidden.contains(&text[start..end]))
        })
    }

    pub fn known(&self, noun: &'static str, real: &str) -> Option<&String> {
        self.stand_ins.get(&(noun, real.into()))
    }

    /// What a constraint must ask of `field` in place of `value`. Unset if that would give a name away.
    pub fn in_constraint(&self, field: &str, value: &str) -> Option<String> {
        let may_be_host =
            field.to_lowercase().contains("host") || value.parse::<std::net::IpAddr>().is_ok();
        let is_safe = !(self.anonymize && may_be_host || self.gives_away(value));
        self.known("host", value)
            .cloned()
            .or_else(|| is_safe.then(|| value.into()))
    }

    /// The stand-in for a role that had to be replaced, or else the role itself.
    pub fn role(&self, real: &str) -> String {
        self.known("role", real).map_or(real, |name| name).into()
    }
}

/// A host without its domain. An address stays whole.
pub fn short_name(host: &str) -> &str {
    host.split('.')
        .next()
        .filter(|part| !part.is_empty() && part.parse::<u8>().is_err())
        .unwrap_or(host)
}
