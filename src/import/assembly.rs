//! Builds one scenario from the sources, by handing each in turn to its reader.

use std::cmp::Reverse;

use self::edit::ProposedWhatIf;
use super::default_cluster::{self, Demand};
use super::error::{FileError, ImportError};
use super::history::{self, History, HistoryError, Interview};
use super::names::Names;
use super::policy::{maintenance, roles};
use super::recognise::FileKind;
use super::source::Source;
use super::spark::{self, Properties};
use super::table::{Change, spelled};
use super::{Account, Imported, Options, PRIVATE_MARK, log, marathon, schedules, state};
use crate::scenario::edit::{self, EditError};
use crate::scenario::settings::{RunSettings, WhatIfSettings, tables};
use crate::scenario::{Document, Node, Path, Problems, Span};
use crate::units::Duration;
use crate::units::text::{free_name, join};

pub const NAMES_KEPT: &str = "Names that were in the scenario before are not replaced, and nothing \
    here is matched with names that were replaced earlier. For either, import all the files \
    together.";

/// What one file adds to a scenario.
#[derive(Default)]
pub struct Addition {
    pub changes: Vec<Change>,
    /// What a default cluster would need room for.
    pub demands: Vec<Demand>,
    /// The run is made at least this long.
    pub min_duration: Duration,
    /// What that is enough for. It ends the sentence "The run lasts 2 h, which is enough for".
    pub enough_for: &'static str,
}

/// An import under way. [`Self::new`] sets it up, and [`Self::run`] does all the work.
///
/// The scenario is held as text throughout, so that a base keeps its comments and its layout.
pub struct Assembly<'a> {
    /// These are in the order of [`FileKind`], so a cluster comes before what is added to it.
    sources: &'a [Source],
    options: &'a Options,
    /// The scenario so far. Without a base, there is none until the first source has been read.
    text: Option<String>,
    /// The what-if into which work is written.
    what_if: Option<String>,
    /// Whether the user has asked for a new what-if that has not been made yet.
    wants_new_what_if: bool,
    names: Names,
    interview: Interview,
    /// What the `spark-defaults.conf` files give to each command line that comes with them.
    spark_defaults: Properties,
    /// The work that a default cluster must fit. It is set only if there was no cluster to add to.
    unplaced_work: Option<Vec<Demand>>,
}

impl<'a> Assembly<'a> {
    pub fn new(sources: &'a [Source], options: &'a Options) -> Self {
        let mut assembly = Self {
            sources,
            options,
            text: None,
            what_if: None,
            wants_new_what_if: options.as_what_if,
            interview: Interview::new(&options.answers),
            names: Names::new(options.anonymize, &[]),
            spark_defaults: Properties::default(),
            unplaced_work: None,
        };
        if let Some(base) = options.base.as_ref().filter(|_| !assembly.has_cluster()) {
            assembly.text = Some(base.text.clone());
            assembly.what_if = base.what_if.clone();
            assembly.names = Names::new(options.anonymize, &base.stand_ins);
            assembly.names.meet(&base.text);
        }
        assembly
    }

    pub fn run(mut self) -> Result<Imported, ImportError> {
        let mut accounts = Vec::new();
        let state_count = self
            .sources
            .iter()
            .take_while(|source| matches!(source.kind, FileKind::State(_)))
            .count();
        let (states, others) = self.sources.split_at(state_count);
        if !states.is_empty() {
            accounts.push(self.add_cluster(states)?);
        }
        for source in others {
            let mut account = new_account(&[source]);
            self.add_source(source, &mut account)
                .map_err(|error| error.in_file(&source.name))?;
            accounts.push(account);
        }
        if self.unplaced_work.as_ref().is_some_and(Vec::is_empty) {
            return Err(ImportError::NoCluster);
        }
        if let Some(last_account) = accounts.last_mut() {
            self.finish(last_account)?;
        }

        let mut text = self.text.take().ok_or(ImportError::NoFiles)?;
        let has_real_data = self
            .sources
            .iter()
            .any(|source| source.kind != FileKind::Scenario);
        if has_real_data && !text.contains(PRIVATE_MARK) {
            text = format!("{PRIVATE_MARK}\n{text}");
        }
        Document::parse(&text).map_err(ImportError::InvalidScenario)?;
        Ok(Imported {
            text,
            accounts,
            is_cluster: self.has_cluster(),
            has_log: self.has(FileKind::Log),
            questions: self.interview.questions,
            what_if: self.what_if,
            stand_ins: self.names.into_stand_ins(),
        })
    }

    fn has(&self, kind: FileKind) -> bool {
        self.sources.iter().any(|source| source.kind == kind)
    }

    fn has_cluster(&self) -> bool {
        self.sources.iter().any(|source| source.kind.is_cluster())
    }

    /// Makes one cluster of all the files that tell of its state. They share an account.
    fn add_cluster(&mut self, sources: &[Source]) -> Result<Account, ImportError> {
        let mut parsed = Vec::new();
        for source in sources {
            if let FileKind::State(kind) = source.kind {
                let state = state::parse(kind, &source.text);
                parsed.push((
                    source,
                    state.map_err(|error| FileError::from(error).in_file(&source.name))?,
                ));
            }
        }
        parsed.sort_by_cached_key(|(_, state)| Reverse(state.richness()));
        let mut account =
            new_account(&parsed.iter().map(|(source, _)| *source).collect::<Vec<_>>());

        let mut parts = parsed.into_iter();
        let (first, mut whole) = parts.next().ok_or(ImportError::NoFiles)?;
        for (source, part) in parts {
            if whole.is_of_other_cluster(&part) {
                return Err(ImportError::TwoClusters {
                    first: first.name.clone(),
                    second: source.name.clone(),
                });
            }
            whole.fill_from(part);
        }
        if sources.len() > 1 {
            account.assume(format!("Where the files differ, {} is right.", first.name));
        }
        let cluster = state::read(whole, &mut self.names, &mut account);
        let cluster = cluster.map_err(|error| FileError::from(error).in_file(&account.file))?;
        if !self.has(FileKind::Roles) {
            account.assume("No role has quota, or a weight other than by --weights. Import /roles too, which has both.");
        }
        self.text = Some(cluster.into_file(&mut self.names, &mut account).into_text());
        Ok(account)
    }

    fn add_source(&mut self, source: &Source, account: &mut Account) -> Result<(), FileError> {
        let text = &source.text;
        match source.kind {
            FileKind::Scenario => {
                // An edit that changes nothing still turns JSON into TOML.
                let toml = edit::put_all(text, None, &[])?;
                Document::parse(&toml)?;
                self.names.meet(&toml);
                self.text = Some(toml);
                account.understand("A scenario.");
            }
            FileKind::State(_) => unreachable!("states are sorted first, and read together"),
            FileKind::Roles => {
                let scenario = self.resolved()?;
                let roles = roles::read(text, &scenario, &mut self.names, account)?;
                self.add_policy(roles, &scenario, account)?;
            }
            FileKind::Maintenance => {
                let scenario = self.resolved()?;
                let windows = maintenance::read(text, &scenario, &mut self.names, account)?;
                self.add_policy(windows, &scenario, account)?;
            }
            FileKind::Schedules(scheduler) => {
                let scenario = self.resolved()?;
                let jobs = schedules::read(scheduler, text, &scenario, &mut self.names, account)?;
                self.add_work(jobs, &scenario, account)?;
            }
            FileKind::JobTable => {
                let history = history::read_table(text, &mut self.interview, account);
                self.add_history(history, account)?;
            }
            FileKind::Swf => {
                let history = history::read_swf(text, account);
                self.add_history(history, account)?;
            }
            FileKind::Log => {
                let log = log::read(text, &mut self.names, account)?;
                let scenario = match self.text.take() {
                    Some(scenario) => scenario,
                    None => log.starting_file(&mut self.names, account).into_text(),
                };
                self.text = Some(apply(&scenario, None, log.observed())?);
            }
            FileKind::Marathon => {
                let scenario = self.resolved()?;
                let apps = marathon::read(text, &scenario, &mut self.names, account)?;
                self.add_work(apps, &scenario, account)?;
            }
            FileKind::SparkConf if self.has(FileKind::SparkCommand) => {
                let defaults = spark::read_defaults(text, &mut self.names, account)?;
                self.spark_defaults = defaults.over(&self.spark_defaults);
            }
            FileKind::SparkConf => self.add_spark_job(Properties::from_conf(text)?, account)?,
            FileKind::SparkCommand => {
                let properties = spark::read_command(text, account)?;
                self.add_spark_job(properties, account)?;
            }
        }
        Ok(())
    }

    fn add_spark_job(&mut self, own: Properties, account: &mut Account) -> Result<(), FileError> {
        let properties = own.over(&self.spark_defaults);
        let scenario = self.resolved()?;
        let job = spark::job(&properties, &scenario, &mut self.names, account)?;
        self.add_work(job, &scenario, account)
    }

    fn add_history(
        &mut self,
        history: Result<History, HistoryError>,
        account: &mut Account,
    ) -> Result<(), FileError> {
        let scenario = self.resolved()?;
        let jobs = history
            .and_then(|history| history::addition(&history, &scenario, &mut self.names, account));
        let jobs = jobs.map_err(|error| FileError::History {
            error,
            questions: self.interview.questions.clone(),
        })?;
        self.add_work(jobs, &scenario, account)
    }

    /// What comes with a cluster is part of it, and never a what-if.
    fn add_policy(
        &mut self,
        addition: Addition,
        scenario: &Node,
        account: &mut Account,
    ) -> Result<(), FileError> {
        match &self.text {
            Some(text) if self.has_cluster() => {
                self.text = Some(apply(text, None, addition.changes)?)
            }
            _ => self.add_work(addition, scenario, account)?,
        }
        Ok(())
    }

    /// The scenario so far, as the chosen what-if shows it.
    fn resolved(&self) -> Result<Node, Problems> {
        let Some(text) = &self.text else {
            return Ok(Node::table(Span::Nowhere));
        };
        let document = Document::parse(text)?;
        Ok(document.resolved(self.what_if.as_deref()))
    }

    /// `scenario` is the [resolved](Self::resolved) one for which the addition was made.
    fn add_work(
        &mut self,
        mut addition: Addition,
        scenario: &Node,
        account: &mut Account,
    ) -> Result<(), FileError> {
        let duration = RunSettings::DURATION.name();
        let written: Option<Duration> = scenario
            .scalar_at(duration)
            .and_then(|text| text.parse().ok());
        if addition.min_duration > written.unwrap_or(RunSettings::DURATION.default_value()) {
            account.assume(format!(
                "The run lasts {}, which is enough for {}. A job whose tasks have to queue may \
                 still be waiting or running at the end. To give it more time, raise `{duration}`.",
                addition.min_duration.roughly(),
                addition.enough_for
            ));
            addition.changes.push(Change::new(
                Path::new(&[duration]),
                spelled(addition.min_duration),
            ));
        }
        let mut text = match self.text.take() {
            Some(text) => text,
            None => {
                self.unplaced_work = Some(Vec::new());
                default_cluster::empty_file().into_text()
            }
        };
        if let Some(unplaced_work) = &mut self.unplaced_work {
            unplaced_work.extend(addition.demands);
        } else if self.wants_new_what_if {
            self.wants_new_what_if = false;
            let title = free_what_if_title(&text);
            let based_on = self.what_if.as_deref();
            if let Some(base) = based_on {
                account.assume(format!(
                    "The new what-if builds on the what-if `{base}`, which is the one on screen. To \
                     set it against the baseline alone, switch to that first."
                ));
            }
            let proposal = ProposedWhatIf {
                title: Some(title),
                ..ProposedWhatIf::empty("proposal", based_on)
            };
            let added = proposal.add_to(&text)?;
            text = added.text;
            self.what_if = added.entry.map(|entry| entry.last().into());
        }
        if let Some(what_if) = &self.what_if {
            text = remove_inherited(&text, what_if, &addition.changes)?;
        }
        self.text = Some(apply(&text, self.what_if.as_deref(), addition.changes)?);
        Ok(())
    }

    /// Does what has to wait for all the files, and tells of it in the last file's account.
    fn finish(&mut self, account: &mut Account) -> Result<(), EditError> {
        if self.names.keeps_earlier_names() {
            account.skip(NAMES_KEPT);
        }
        if let Some(demands) = &self.unplaced_work
            && let Some(text) = &self.text
        {
            if self.options.as_what_if {
                account.skip("The what-if, since there is no cluster to set it against.");
            }
            let agents = default_cluster::agents_for(demands, account);
            self.text = Some(apply(text, None, agents)?);
        }
        Ok(())
    }
}

fn new_account(sources: &[&Source]) -> Account {
    let notes = sources.iter().flat_map(|source| &source.notes);
    Account {
        file: join(sources.iter().map(|source| &source.name), " + "),
        cleaned: notes.map(ToString::to_string).collect(),
        ..Account::default()
    }
}

/// Has a what-if remove the entries that the changes replace. It would otherwise merge with them.
fn remove_inherited(text: &str, what_if: &str, changes: &[Change]) -> Result<String, FileError> {
    let document = Document::parse(text)?;
    let file = document.draft().tree().expect("a document has parsed");
    let inherited = document.resolved(document.base_of(what_if));
    let list = Path::new(&[tables::WHAT_IF.name, what_if, WhatIfSettings::REMOVE.name()]);
    let written = file.find(&list.0);
    let mut removed = written.map(edit::list_items).unwrap_or_default();
    let count_before = removed.len();
    for Change { path, value } in changes {
        let name = path.to_string();
        let is_gone = removed
            .iter()
            .any(|gone| *gone == name || name.starts_with(&format!("{gone}.")));
        if value.is_object() && inherited.find(&path.0).is_some() && !is_gone {
            removed.push(name);
        }
    }
    if removed.len() == count_before {
        return Ok(text.into());
    }
    Ok(apply(text, None, vec![Change::new(list, removed)])?)
}

/// Gives `With the change`, then `With the change 2`, and so on.
fn free_what_if_title(scenario: &str) -> String {
    let is_taken = |title: &str| scenario.contains(&format!("\"{}\"", title.trim()));
    free_name("With the change ", is_taken).trim().into()
}

fn apply(text: &str, what_if: Option<&str>, changes: Vec<Change>) -> Result<String, EditError> {
    let nodes: Vec<_> = changes
        .into_iter()
        .map(|change| (change.path, Node::from_json(&change.value)))
        .collect();
    edit::put_all(text, what_if, &nodes)
}
