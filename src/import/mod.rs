//! Real files to scenarios. Only fields that are named here are read, so nothing else can reach one.

mod cluster;
mod default_cluster;
mod fields;
mod flags;
mod log;
mod marathon;
mod names;
mod recognise;
mod spark;
mod state;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::scenario::{Document, Node, Path, edit, paste, what_ifs};
use crate::units::text::{free_name, join};
use default_cluster::Demand;
use names::Names;
pub use names::StandIn;
use recognise::FileKind;
pub use recognise::is_importable;

/// A scenario with this line stays out of the address bar until it is shared.
pub const MARK: &str = "# Holds imported data.";
const NAMES_KEPT: &str = "Names that were in the scenario before are not replaced, and nothing here is matched with names that were replaced earlier. For either, import all the files together.";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct File {
    pub name: String,
    // REMOVE: use File::new and File::text
    pub bytes: Vec<u8>,
}

/// The scenario that apps, Spark jobs and logs are added to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Base {
    pub text: String,
    pub what_if: Option<String>,
    /// From the import that made it, if they are still at hand.
    pub stand_ins: Vec<StandIn>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Options {
    pub base: Option<Base>,
    pub as_what_if: bool,
    pub anonymize: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Account {
    pub file: String,
    pub cleaned: Vec<String>,
    pub understood: Vec<String>,
    pub assumed: Vec<String>,
    pub skipped: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Imported {
    pub text: String,
    pub what_if: Option<String>,
    pub accounts: Vec<Account>,
    /// Whether the files describe a cluster of their own, which no base can take.
    pub is_cluster: bool,
    pub has_log: bool,
    /// They undo the replacing of names, so they must never be written anywhere.
    pub stand_ins: Vec<StandIn>,
}

impl File {
    pub const MAX: u64 = 256 << 20;

    pub fn new(name: &str, text: String) -> Self {
        Self {
            name: name.into(),
            bytes: text.into_bytes(),
        }
    }

    pub fn text(&self) -> &str {
        str::from_utf8(&self.bytes).unwrap_or_default()
    }

    pub fn check_size(name: &str, bytes: u64) -> Result<(), String> {
        if bytes > Self::MAX {
            Err(format!(
                "{name} is over the limit of {} MB for a file.",
                Self::MAX >> 20
            ))
        } else {
            Ok(())
        }
    }
}

impl Account {
    pub fn parts(&self) -> [(&'static str, &[String]); 4] {
        [
            ("cleaned", &self.cleaned),
            ("understood", &self.understood),
            ("assumed", &self.assumed),
            ("skipped", &self.skipped),
        ]
    }
}

/// What one file adds to a scenario.
#[derive(Default)]
struct Addition {
    changes: Vec<(Path, Value)>,
    demands: Vec<Demand>,
}

struct Source {
    name: String,
    text: String,
    kind: FileKind,
    notes: Vec<paste::Note>,
}

pub type ImportError = String;

impl Source {
    fn read(file: &File) -> Result<Self, String> {
        let within = |why| format!("{}: {why}", file.name);
        let mut cleaned = paste::clean(file.text()).map_err(|error| within(error.to_string()))?;
        let kind = FileKind::of(&cleaned.text).map_err(within)?;
        if matches!(kind, FileKind::SparkConf | FileKind::SparkCommand) {
            cleaned.force_plain_punctuation();
        }
        Ok(Self {
            name: file.name.clone(),
            kind,
            text: cleaned.text,
            notes: cleaned.notes,
        })
    }
}

pub fn import(files: &[File], options: &Options) -> Result<Imported, String> {
    let mut sources = files
        .iter()
        .map(Source::read)
        .collect::<Result<Vec<_>, _>>()?;
    sources.sort_by_key(|source| source.kind);
    // A master's log is rotated into many files.
    sources.dedup_by(|next, kept| {
        let are_logs = next.kind == FileKind::Log && kept.kind == FileKind::Log;
        if are_logs {
            kept.name = format!("{} + {}", kept.name, next.name);
            kept.text = format!("{}\n{}", kept.text.trim_end(), next.text);
        }
        are_logs
    });
    let is_whole = |source: &Source| matches!(source.kind, FileKind::Scenario | FileKind::State);
    if let [first, second, ..] = &sources[..]
        && is_whole(second)
    {
        return Err(format!(
            "{} and {} each describe a whole cluster. Import one of them.",
            first.name, second.name
        ));
    }
    let is_cluster = sources.first().is_some_and(is_whole);
    let base = options.base.clone().filter(|_| !is_cluster);
    let stand_ins = base.as_ref().map_or(&[][..], |base| &base.stand_ins);
    let keeps_names = stand_ins.is_empty()
        && (base.is_some()
            || sources
                .first()
                .is_some_and(|source| source.kind == FileKind::Scenario));
    let mut work = Work {
        names: Names::new(options.anonymize, stand_ins),
        as_what_if: options.as_what_if,
        what_if: base.as_ref().and_then(|base| base.what_if.clone()),
        text: base.map(|base| base.text),
        demands: None,
        spark_defaults: Default::default(),
        has_spark_command: sources
            .iter()
            .any(|source| source.kind == FileKind::SparkCommand),
    };
    let mut accounts = Vec::new();
    for source in &sources {
        let mut account = Account {
            file: source.name.clone(),
            cleaned: source.notes.iter().map(ToString::to_string).collect(),
            ..Account::default()
        };
        work.take(source, &mut account).map_err(|why| {
            join(
                why.lines().map(|line| format!("{}: {line}", source.name)),
                "\n",
            )
        })?;
        accounts.push(account);
    }
    if let Some(account) = accounts
        .last_mut()
        .filter(|_| options.anonymize && keeps_names)
    {
        account.skipped.push(NAMES_KEPT.into());
    }
    let mut text = work.text.ok_or("There is nothing to import.")?;
    if let (Some(demands), Some(account)) = (work.demands, accounts.last_mut()) {
        account.skipped.extend(
            options
                .as_what_if
                .then(|| "The what-if, since there is no cluster to set it against.".into()),
        );
        text = put_all(&text, None, default_cluster::fitting(&demands, account))?;
    }
    if !text.contains(MARK)
        && sources
            .iter()
            .any(|source| source.kind != FileKind::Scenario)
    {
        text = format!("{MARK}\n{text}");
    }
    Document::parse(&text).map_err(|problems| {
        join(
            problems.errors().map(|problem| {
                format!(
                    "The imported scenario would not be valid. {}",
                    problem.describe()
                )
            }),
            "\n",
        )
    })?;
    Ok(Imported {
        text,
        what_if: work.what_if,
        accounts,
        is_cluster,
        has_log: sources.iter().any(|source| source.kind == FileKind::Log),
        stand_ins: work.names.into_stand_ins(),
    })
}

struct Work {
    text: Option<String>,
    what_if: Option<String>,
    /// Until that what-if has been made.
    as_what_if: bool,
    names: Names,
    spark_defaults: spark::Defaults,
    has_spark_command: bool,
    /// Set if there was no cluster to add to.
    demands: Option<Vec<Demand>>,
}

impl Work {
    fn take(&mut self, source: &Source, account: &mut Account) -> Result<(), String> {
        let existing = |work: &Self| {
            work.text.as_ref().map_or_else(
                || Ok(Node::of_json(&serde_json::json!({}))),
                |text| {
                    Document::parse(text)
                        .map(|document| {
                            document
                                .draft()
                                .resolved(work.what_if.as_deref())
                                .expect("it has parsed")
                        })
                        .map_err(|problems| problems.to_string())
                },
            )
        };
        let addition = match source.kind {
            FileKind::Scenario => {
                self.text = Some(edit::put_all(&source.text, None, &[])?);
                account.understood.push("A scenario.".into());
                return existing(self).map(drop);
            }
            FileKind::State => {
                let cluster = state::read(&source.text, account)?;
                self.text = Some(edit::to_text(&Node::of_json(
                    &cluster.into_file(&mut self.names, account),
                )));
                return Ok(());
            }
            FileKind::Log => {
                let log = log::read(&source.text, &mut self.names, account)?;
                if self.text.is_none() {
                    self.text = Some(edit::to_text(&Node::of_json(&log.starting_file(account))));
                }
                self.text = Some(put_all(
                    self.text.as_ref().expect("just set"),
                    None,
                    log.observed(),
                )?);
                return Ok(());
            }
            FileKind::Marathon => {
                marathon::read(&source.text, &existing(self)?, &mut self.names, account)?
            }
            FileKind::SparkConf if self.has_spark_command => {
                return self.spark_defaults.read(&source.text, &self.names, account);
            }
            FileKind::SparkConf | FileKind::SparkCommand => spark::read(
                &source.text,
                source.kind == FileKind::SparkCommand,
                &existing(self)?,
                &mut self.names,
                &self.spark_defaults,
                account,
            )?,
        };
        self.add(addition)
    }

    fn add(&mut self, addition: Addition) -> Result<(), String> {
        let mut text = self.text.take().unwrap_or_else(|| {
            self.demands = Some(Vec::new());
            default_cluster::HEAD.into()
        });
        if std::mem::take(&mut self.as_what_if) && self.demands.is_none() {
            let title = free_name("With the change ", |title| {
                text.contains(&format!("\"{}\"", title.trim()))
            });
            let (added, name) = what_ifs::add(
                &text,
                "proposal",
                Some(title.trim()),
                self.what_if.as_deref(),
            )?;
            (text, self.what_if) = (added, Some(name));
        }
        self.text = Some(put_all(&text, self.what_if.as_deref(), addition.changes)?);
        self.demands
            .iter_mut()
            .for_each(|demands| demands.extend(addition.demands.iter().cloned()));
        Ok(())
    }
}

fn put_all(
    text: &str,
    what_if: Option<&str>,
    changes: Vec<(Path, Value)>,
) -> Result<String, String> {
    Ok(edit::put_all(
        text,
        what_if,
        &Vec::from_iter(
            changes
                .into_iter()
                .map(|(path, value)| (path, Node::of_json(&value))),
        ),
    )?)
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
