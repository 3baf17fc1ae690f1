//! A scenario file with all its what-ifs.

use super::settings::{Context, FILE};
use super::{Node, Path, Problem, Problems, Scenario, Span, build, check, members, overlay};

const FORMAT: u64 = 1;
const MAX_WHAT_IFS: usize = 200;

/// Text that may or may not be a valid scenario, with everything that is wrong with it.
#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    pub text: String,
    /// Absent if the text does not parse.
    tree: Option<Node>,
    pub problems: Problems,
}

/// A draft with no error in itself or under any of its what-ifs.
#[derive(Clone, Debug, PartialEq)]
pub struct Document(Draft);

#[derive(Clone, Debug, PartialEq)]
pub struct WhatIf {
    pub name: String,
    pub title: String,
    pub description: String,
}

impl Draft {
    pub fn new(text: &str) -> Self {
        let (tree, problems) = match Node::parse(text) {
            Ok(tree) => {
                let problems = validate(&tree);
                (Some(tree), problems)
            }
            Err(problems) => (None, problems),
        };
        Self {
            text: text.into(),
            tree,
            problems,
        }
    }

    pub fn tree(&self) -> Option<&Node> {
        self.tree.as_ref()
    }

    /// The file as the what-if leaves it, whether valid or not.
    pub fn resolved(&self, what_if: Option<&str>) -> Option<Node> {
        Some(overlay::resolve(
            self.tree()?,
            what_if,
            &mut Problems::default(),
        ))
    }

    /// In the file's order.
    pub fn what_ifs(&self) -> Vec<WhatIf> {
        let entries = self
            .tree()
            .and_then(|tree| tree.get("what_if"))
            .map_or(&[][..], Node::entries);
        let describe = |(name, entry): &(String, Node)| WhatIf {
            name: name.clone(),
            title: entry
                .scalar_at("title")
                .filter(|title| !title.trim().is_empty())
                .unwrap_or(name)
                .into(),
            description: entry
                .scalar_at("description")
                .unwrap_or_default()
                .trim()
                .into(),
        };
        entries.iter().map(describe).collect()
    }

    pub fn into_document(self) -> Result<Document, Problems> {
        if self.problems.has_errors() {
            Err(self.problems)
        } else {
            Ok(Document(self))
        }
    }
}

impl Document {
    pub fn parse(text: &str) -> Result<Self, Problems> {
        Draft::new(text).into_document()
    }

    /// A what-if's title, or the baseline's.
    pub fn title_of(&self, what_if: Option<&str>) -> String {
        let baseline = || {
            self.0
                .tree()
                .and_then(|tree| tree.scalar_at("baseline"))
                .unwrap_or("Baseline")
                .into()
        };
        self.0
            .what_ifs()
            .into_iter()
            .find(|own| Some(&*own.name) == what_if)
            .map_or_else(baseline, |own| own.title)
    }

    pub fn draft(&self) -> &Draft {
        &self.0
    }

    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// Precedence rises from the version's preset to the file, the what-if and the assignments.
    pub fn scenario(
        &self,
        what_if: Option<&str>,
        assignments: &[String],
    ) -> Result<Scenario, Problems> {
        let mut problems = Problems::default();
        let mut scenario = typed(
            self.0.tree().expect("a document has parsed"),
            what_if,
            assignments,
            &mut problems,
        );
        if problems.has_errors() {
            return Err(problems);
        }
        scenario.notes = problems.0;
        Ok(scenario)
    }
}

fn typed(
    file: &Node,
    what_if: Option<&str>,
    assignments: &[String],
    problems: &mut Problems,
) -> Scenario {
    let mut root = overlay::resolve(file, what_if, problems);
    for assignment in assignments {
        overlay::assign(&mut root, assignment, problems);
    }
    members::complete_overrides(&mut root, problems);
    let record = check::check(
        &FILE,
        &root,
        Path::default(),
        Context::of_file(&root),
        problems,
    );
    if record.get::<u64>("format") > FORMAT {
        // Its other keys would only be reported as unknown.
        *problems = Problems::default();
        record.error(
            "format",
            format!("This file is from a newer Offerlab; this one reads format {FORMAT}."),
            problems,
        );
    }
    let questions = record
        .records("story")
        .iter()
        .chain(record.records("expect"))
        .chain(record.records("sweep"));
    let compared = record
        .records("story")
        .iter()
        .map(|step| (step, "compare_with"));
    for (entry, key) in questions.map(|entry| (entry, "what_if")).chain(compared) {
        if let Some(name) = entry.get::<Option<String>>(key)
            && file.get("what_if").and_then(|all| all.get(&name)).is_none()
        {
            entry.error(key, overlay::unknown_what_if(&name, file), problems);
        }
    }
    build::scenario(&record, what_if, problems)
}

fn validate(file: &Node) -> Problems {
    let mut problems = Problems::default();
    if file.entries().is_empty() {
        return Problems::single(Span::Nowhere, "The scenario is empty.".into());
    }
    if let Some(what_ifs) = file
        .get("what_if")
        .filter(|what_ifs| what_ifs.entries().len() > MAX_WHAT_IFS)
    {
        return Problems::single(
            what_ifs.place,
            format!("This is over the limit of {MAX_WHAT_IFS} what-ifs."),
        );
    }
    members::report_clashes(file, &mut problems);
    typed(file, None, &[], &mut problems);
    if let Some(what_ifs) = file.get("what_if") {
        check::check_keys(what_ifs, &Path::new(&["what_if"]), &mut problems);
        for (name, _) in what_ifs.entries() {
            let mut own = Problems::default();
            typed(file, Some(name), &[], &mut own);
            for problem in own.0 {
                let what_if = (problem.path.0.first().is_none_or(|key| key != "what_if"))
                    .then(|| name.clone());
                problems.add(Problem { what_if, ..problem });
            }
        }
    }
    problems
}
