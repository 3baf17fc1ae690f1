//! A scenario file with all of its what-ifs.
//!
//! A [`Draft`] is any text, with whatever is wrong with it. A [`Document`] is a draft with no
//! error, from which each variant can be built.

use std::sync::Arc;

use super::build::{Blueprint, Purpose};
use super::check::{Record, check, check_keys};
use super::questions::StoryStep;
use super::review::Question;
use super::settings::{
    FILE, FileSettings, MeasurementSettings, SettingContext, WhatIfSettings, tables,
};
use super::{Node, Path, Problems, Scenario, ScenarioOutline, Span, members, overlay};
use crate::model::{Key, ScriptSettings};

/// The newest format of file that this release reads.
const FORMAT: u64 = 1;

/// The most what-ifs in one file. Each is checked whenever the text changes.
const MAX_WHAT_IFS: usize = 200;

/// The most that the what-ifs times the [weight](Node::weight) of the file may come to.
const MAX_VALUES_CHECKED: usize = 5_000_000;

/// Up to this many values, checking the what-ifs takes about a tenth of a second in a browser.
const MAX_VALUES_CHECKED_AT_ONCE: usize = 50_000;

/// Text that may or may not be a valid scenario, with everything that is wrong with it.
#[derive(Clone, Debug)]
pub struct Draft {
    pub text: String,
    /// `None` if the text does not parse. A draft shares it with the document that it becomes.
    tree: Option<Arc<Node>>,
    /// The problems of the file by itself, and under each what-if that has been checked.
    pub problems: Problems,
    /// How many what-ifs at the end of the file have yet to be checked.
    unchecked: usize,
    /// The outline of the file by itself, if checking it has given one.
    baseline: Option<Arc<ScenarioOutline>>,
}

/// A draft that has no error, either by itself or under any of its what-ifs.
///
/// So building one of its variants can fail only through an assignment, or through the name of a
/// what-if that it does not have.
#[derive(Clone, Debug)]
pub struct Document(Draft);

/// What a what-if says about itself.
#[derive(Clone, Debug, PartialEq)]
pub struct WhatIf {
    pub name: String,
    /// Its name, if it has no title.
    pub title: String,
    pub description: String,
}

impl WhatIf {
    fn new(name: &str, entry: &Node) -> Self {
        let title = match entry.scalar_at(WhatIfSettings::TITLE.name()) {
            Some(title) if !title.trim().is_empty() => title,
            _ => name,
        };
        let description = entry.scalar_at(WhatIfSettings::DESCRIPTION.name());
        Self {
            name: name.into(),
            title: title.into(),
            description: description.unwrap_or_default().trim().into(),
        }
    }
}

impl Draft {
    /// Parses the text, and checks it by itself and under each of its what-ifs.
    ///
    /// It stops at each variant's [`Blueprint`], and so takes no longer for a large group than for
    /// a small one.
    pub fn new(text: &str) -> Self {
        let mut draft = Self::with_baseline_checked(text);
        draft.finish_checking();
        draft
    }

    /// Like [`new`](Self::new), but leaves the what-ifs [unchecked](Self::is_checked) if they would
    /// take long. The page calls this at each keystroke, and has a worker do the rest.
    pub fn quick(text: &str) -> Self {
        let mut draft = Self::with_baseline_checked(text);
        if !draft.is_costly() {
            draft.finish_checking();
        }
        draft
    }

    /// Whether checking every variant would take too long for the page's own thread.
    pub fn is_costly(&self) -> bool {
        self.tree().is_some_and(|file| {
            let variants = 1 + file.entries_at(tables::WHAT_IF.name).len();
            file.weight() * variants > MAX_VALUES_CHECKED_AT_ONCE
        })
    }

    /// Whether [`problems`](Self::problems) is complete.
    pub fn is_checked(&self) -> bool {
        self.unchecked == 0
    }

    /// Adds the problems of the next what-if that has not been checked, if there is one.
    pub fn check_next_what_if(&mut self) {
        let Some(file) = &self.tree else {
            return;
        };
        let what_ifs = file.entries_at(tables::WHAT_IF.name);
        if let Some((name, _)) = what_ifs.get(what_ifs.len() - self.unchecked) {
            validate_what_if(file, name, &mut self.problems);
            self.unchecked -= 1;
        }
    }

    /// The same draft with all its `problems`, which a check of the same text has found elsewhere.
    pub fn checked_as(&self, problems: Problems) -> Self {
        Self {
            problems,
            unchecked: 0,
            ..self.clone()
        }
    }

    fn finish_checking(&mut self) {
        while !self.is_checked() {
            self.check_next_what_if();
        }
    }

    fn parsed(text: &str) -> Self {
        let (tree, problems) = match Node::parse(text) {
            Ok(tree) => (Some(Arc::new(tree)), Problems::default()),
            Err(problems) => (None, problems),
        };
        Self {
            text: text.into(),
            tree,
            problems,
            unchecked: 0,
            baseline: None,
        }
    }

    fn with_baseline_checked(text: &str) -> Self {
        let mut draft = Self::parsed(text);
        let Some(file) = &draft.tree else {
            return draft;
        };
        if let Err(problems) = check_size(file) {
            draft.problems = problems;
            return draft;
        }
        let problems = &mut draft.problems;
        members::report_clashes(file, problems);
        let baseline = check_variant(file, None, &[], Purpose::Checking, problems);
        if !problems.has_errors() {
            draft.baseline = Some(Arc::new(baseline.into_outline()));
        }
        if let Some(what_ifs) = file.get(tables::WHAT_IF.name) {
            check_keys(what_ifs, &Path::new(&[tables::WHAT_IF.name]), problems);
            draft.unchecked = what_ifs.entries().len();
        }
        draft
    }

    /// The file as it is written, if it parses.
    pub fn tree(&self) -> Option<&Node> {
        self.tree.as_deref()
    }

    /// The file as the what-if leaves it, whether or not that is valid.
    pub fn resolved(&self, what_if: Option<&str>) -> Option<Node> {
        let mut ignored = Problems::default();
        Some(overlay::resolve(self.tree()?, what_if, &mut ignored))
    }

    /// The what-ifs, in the order of the file.
    pub fn what_ifs(&self) -> Vec<WhatIf> {
        let Some(tree) = self.tree() else {
            return Vec::new();
        };
        let entries = tree.entries_at(tables::WHAT_IF.name).iter();
        entries
            .map(|(name, entry)| WhatIf::new(name, entry))
            .collect()
    }

    pub fn into_document(mut self) -> Result<Document, Problems> {
        self.finish_checking();
        if self.problems.has_errors() {
            return Err(self.problems);
        }
        Ok(Document(self))
    }
}

impl Document {
    pub fn parse(text: &str) -> Result<Self, Problems> {
        Draft::new(text).into_document()
    }

    /// Reads again a text that has been found valid, as a worker does with what the page sends it.
    pub fn parse_unchecked(text: &str) -> Result<Self, Problems> {
        Draft::parsed(text).into_document()
    }

    pub fn draft(&self) -> &Draft {
        &self.0
    }

    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// A what-if's title, or else what the file calls its baseline.
    pub fn title_of(&self, what_if: Option<&str>) -> String {
        let mut what_ifs = self.0.what_ifs().into_iter();
        if let Some(found) = what_ifs.find(|own| Some(own.name.as_str()) == what_if) {
            return found.title;
        }
        match self.tree().scalar_at(FileSettings::BASELINE.name()) {
            Some(baseline) => baseline.into(),
            None => FileSettings::BASELINE.default_value(),
        }
    }

    /// The file as a what-if leaves it.
    pub fn resolved(&self, what_if: Option<&str>) -> Node {
        overlay::resolve(self.tree(), what_if, &mut Problems::default())
    }

    /// The file as a what-if and then some assignments leave it, whether or not that is valid.
    pub fn assigned(&self, what_if: Option<&str>, assignments: &[String]) -> Node {
        let mut root = self.resolved(what_if);
        for assignment in assignments {
            overlay::assign(&mut root, assignment, &mut Problems::default());
        }
        root
    }

    /// The what-if that this one is based on, or `None` for the baseline.
    pub fn base_of(&self, what_if: &str) -> Option<&str> {
        overlay::base_of(self.tree(), what_if)
    }

    /// Whether `what_if` is `ancestor`, or inherits from it.
    pub fn descends_from(&self, what_if: Option<&str>, ancestor: Option<&str>) -> bool {
        overlay::family(self.tree(), ancestor).contains(&what_if)
    }

    /// Builds one variant, with every agent and framework.
    ///
    /// Precedence rises from the version's preset to the file, the what-if and the assignments.
    /// Each assignment is `PATH=VALUE`, as `--set` takes it.
    pub fn scenario(
        &self,
        what_if: Option<&str>,
        assignments: &[String],
    ) -> Result<Scenario, Problems> {
        let mut problems = Problems::default();
        let blueprint = check_variant(
            self.tree(),
            what_if,
            assignments,
            Purpose::Running,
            &mut problems,
        );
        if problems.has_errors() {
            return Err(problems);
        }
        Ok(blueprint.into_scenario(problems.0))
    }

    /// Describes one variant, without the cost of making its agents and frameworks.
    pub fn outline(&self, what_if: Option<&str>) -> Result<ScenarioOutline, Problems> {
        if let Some(baseline) = &self.0.baseline
            && what_if.is_none()
        {
            return Ok(ScenarioOutline::clone(baseline));
        }
        let mut problems = Problems::default();
        let blueprint = check_variant(self.tree(), what_if, &[], Purpose::Checking, &mut problems);
        if problems.has_errors() {
            return Err(problems);
        }
        Ok(blueprint.into_outline())
    }

    /// Returns a document in which one framework of the baseline has another script.
    ///
    /// Its text stays as it was, and the script keeps the line numbers of wherever it came from.
    pub fn with_script(&self, framework: &str, script: Node) -> Self {
        let mut draft = self.0.clone();
        let path = Path::new(&[tables::FRAMEWORKS.name, framework]);
        if let Some(entry) = draft
            .tree
            .as_mut()
            .and_then(|file| Arc::make_mut(file).find_mut(&path.0))
        {
            entry.put(ScriptSettings::SCRIPT.name(), script);
        }
        Self(draft)
    }

    fn tree(&self) -> &Node {
        self.0.tree().expect("a document has parsed")
    }
}

/// Refuses a file that is empty, or that would take too long to check.
fn check_size(file: &Node) -> Result<(), Problems> {
    if file.entries().is_empty() {
        return Err(Problems::single(
            Span::Nowhere,
            "The scenario is empty.".into(),
        ));
    }
    let Some(what_ifs) = file.get(tables::WHAT_IF.name) else {
        return Ok(());
    };
    let limit = MAX_WHAT_IFS.min(MAX_VALUES_CHECKED / file.weight());
    if what_ifs.entries().len() <= limit {
        return Ok(());
    }
    let scope = if limit < MAX_WHAT_IFS {
        " for a file of this size"
    } else {
        ""
    };
    let message = format!("This is over the limit of {limit} what-ifs{scope}.");
    Err(Problems::single(what_ifs.span, message))
}

/// Adds the problems that are new under one what-if.
fn validate_what_if(file: &Node, name: &str, problems: &mut Problems) {
    let mut found = Problems::default();
    check_variant(file, Some(name), &[], Purpose::Checking, &mut found);
    for mut problem in found.0 {
        // A path within a what-if's entry already says which what-if it is.
        if problem.path.first() != tables::WHAT_IF.name {
            problem.what_if = Some(name.into());
        }
        problems.add(problem);
    }
}

/// Applies a what-if and assignments to the file, and finds every problem of the result.
fn check_variant(
    file: &Node,
    what_if: Option<&str>,
    assignments: &[String],
    purpose: Purpose,
    problems: &mut Problems,
) -> Blueprint {
    let mut root = overlay::resolve(file, what_if, problems);
    for assignment in assignments {
        overlay::assign(&mut root, assignment, problems);
    }
    members::complete_overrides(&mut root, problems);

    let context = SettingContext::for_file(&root);
    let record = check(&FILE, &root, Path::default(), context, problems);
    if FileSettings::read(&record.values).format > FORMAT {
        // What has been found so far would mostly be keys that this release does not know.
        *problems = Problems::default();
        let message =
            format!("This file is from a newer Offerlab; this one reads format {FORMAT}.");
        record.error(FileSettings::FORMAT, &message, problems);
    }
    check_what_if_names(&record, file, problems);
    Blueprint::new(&record, what_if, purpose, problems)
}

/// Checks that the story, the expectations and the sweeps name only what-ifs that the file has.
fn check_what_if_names(record: &Record, file: &Node, problems: &mut Problems) {
    let what_ifs = file.get(tables::WHAT_IF.name);
    let mut check_name = |entry: &Record, key: Key<Option<String>>| {
        if let Some(name) = entry.get(key)
            && what_ifs.and_then(|all| all.get(&name)).is_none()
        {
            entry.error(key, &overlay::unknown_what_if(&name, file), problems);
        }
    };
    for step in record.entries(&tables::STORY) {
        check_name(step, StoryStep::WHAT_IF);
        check_name(step, StoryStep::COMPARE_WITH);
    }
    for expectation in record.entries(&tables::EXPECT) {
        check_name(
            expectation,
            super::settings::ComparisonSettings::COMPARE_WITH,
        );
    }
    for question in record.entries(&tables::QUESTION) {
        check_name(question, Question::WHAT_IF);
    }
    for row in [&tables::EXPECT, &tables::SWEEP] {
        for entry in record.entries(row) {
            check_name(entry, MeasurementSettings::WHAT_IF);
        }
    }
}
