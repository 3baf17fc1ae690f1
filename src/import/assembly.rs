//! Builds one scenario from the sources, by handing each in turn to its reader.

use super::default_cluster::{self, Demand};
use super::error::{FileError, ImportError};
use super::names::Names;
use super::recognise::FileKind;
use super::source::Source;
use super::spark::{self, Properties};
use super::table::Change;
use super::{Account, Imported, Options, PRIVATE_MARK, log, marathon, state};
use crate::scenario::edit::{self, EditError};
use crate::scenario::{Document, Node, Problems, Span, what_ifs};
use crate::units::text::free_name;

pub const NAMES_KEPT: &str = "Names that were in the scenario before are not replaced, and nothing \
    here is matched with names that were replaced earlier. For either, import all the files \
    together.";

/// The work that a file of apps or a Spark job adds to a scenario.
pub struct Addition {
    pub changes: Vec<Change>,
    /// What a default cluster would need room for.
    pub demands: Vec<Demand>,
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
    /// Whether the scenario has names from before, for which there are no stand-ins.
    has_earlier_names: bool,
    names: Names,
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
            has_earlier_names: false,
            names: Names::new(options.anonymize, &[]),
            spark_defaults: Properties::default(),
            unplaced_work: None,
        };
        if assembly.has_cluster() {
            assembly.has_earlier_names = assembly.has(FileKind::Scenario);
        } else if let Some(base) = &options.base {
            assembly.text = Some(base.text.clone());
            assembly.what_if = base.what_if.clone();
            assembly.has_earlier_names = base.stand_ins.is_empty();
            assembly.names = Names::new(options.anonymize, &base.stand_ins);
        }
        assembly
    }

    pub fn run(mut self) -> Result<Imported, ImportError> {
        let mut accounts = Vec::new();
        for source in self.sources {
            let mut account = Account {
                file: source.name.clone(),
                cleaned: source.notes.iter().map(ToString::to_string).collect(),
                ..Account::default()
            };
            self.add_source(source, &mut account)
                .map_err(|error| error.in_file(&source.name))?;
            accounts.push(account);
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

    fn add_source(&mut self, source: &Source, account: &mut Account) -> Result<(), FileError> {
        let text = &source.text;
        match source.kind {
            FileKind::Scenario => {
                // An edit that changes nothing still turns JSON into TOML.
                let toml = edit::put_all(text, None, &[])?;
                Document::parse(&toml)?;
                self.text = Some(toml);
                account.understand("A scenario.");
            }
            FileKind::State => {
                let cluster = state::read(text, account)?;
                self.text = Some(cluster.into_file(&mut self.names, account).into_text());
            }
            FileKind::Log => {
                let log = log::read(text, &mut self.names, account)?;
                let scenario = match self.text.take() {
                    Some(scenario) => scenario,
                    None => log.starting_file(account).into_text(),
                };
                self.text = Some(apply(&scenario, None, log.observed())?);
            }
            FileKind::Marathon => {
                let apps = marathon::read(text, &self.resolved()?, &mut self.names, account)?;
                self.add_work(apps)?;
            }
            FileKind::SparkConf if self.has(FileKind::SparkCommand) => {
                let defaults = spark::read_defaults(text, &self.names, account)?;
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
        let job = spark::job(&properties, &self.resolved()?, &mut self.names, account)?;
        Ok(self.add_work(job)?)
    }

    /// The scenario so far, as the chosen what-if shows it.
    fn resolved(&self) -> Result<Node, Problems> {
        let Some(text) = &self.text else {
            return Ok(Node::table(Span::Nowhere));
        };
        let document = Document::parse(text)?;
        let resolved = document.draft().resolved(self.what_if.as_deref());
        Ok(resolved.expect("a document has parsed"))
    }

    fn add_work(&mut self, addition: Addition) -> Result<(), EditError> {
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
            let added = what_ifs::add_empty(&text, "proposal", Some(&title), based_on)?;
            text = added.text;
            self.what_if = Some(added.name);
        }
        self.text = Some(apply(&text, self.what_if.as_deref(), addition.changes)?);
        Ok(())
    }

    /// Does what has to wait for all the files, and tells of it in the last file's account.
    fn finish(&mut self, account: &mut Account) -> Result<(), EditError> {
        if self.options.anonymize && self.has_earlier_names {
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

/// Gives `With the change`, then `With the change 2`, and so on.
fn free_what_if_title(scenario: &str) -> String {
    let is_taken = |title: &str| scenario.contains(&format!("\"{}\"", title.trim()));
    free_name("With the change ", is_taken).trim().into()
}

fn apply(text: &str, what_if: Option<&str>, changes: Vec<Change>) -> Result<String, EditError> {
    let nodes: Vec<_> = changes
        .into_iter()
        .map(|change| (change.path, change.entry.into_node()))
        .collect();
    edit::put_all(text, what_if, &nodes)
}
