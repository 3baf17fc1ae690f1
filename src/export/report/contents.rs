//! The sections of a report, in their order.

use super::blocks::{Block, section, titled_table};
use super::picture::ClusterPicture;
use super::{Report, ShownRun};
use crate::analysis::experiment::table::{NumberFormat, Table};
use crate::scenario::changes_in_words;
use crate::scenario::link::{Link, View};
use crate::units::text::grouped;

/// The change is told in at most this many sentences. The appendix has every setting in
/// which the compared runs differ.
const MAX_CHANGES_TOLD: usize = 12;

impl Report {
    pub(super) fn title(&self) -> &str {
        &self.runs[0].scenario.title
    }

    pub(super) fn blocks(&self) -> Vec<Block> {
        let mut blocks = vec![Block::Verdicts(self.verdicts())];
        let checks = self.check_verdicts();
        if !checks.is_empty() {
            blocks.extend(section("Checks", vec![Block::Verdicts(checks)]));
        }
        blocks.push(Block::Links(self.links()));
        blocks.extend(section("The cluster", self.cluster()));
        blocks.extend(section("Services and jobs", self.work()));
        blocks.extend(section("The change", self.changes()));
        blocks.extend(section("The evidence", self.evidence()));
        blocks.extend(section(
            "The model's assumptions",
            vec![Block::List(self.assumptions())],
        ));
        blocks.push(Block::Appendix(
            "Raw settings and digests".into(),
            self.appendix(),
        ));
        blocks
    }

    /// The first link holds all that the report does. The page shows one thing at a time, so a
    /// comparison gets a link of its own if something else would be shown in its place.
    fn links(&self) -> Vec<(&'static str, String)> {
        let comparison = View {
            what_if: self.runs[0].what_if().map(Into::into),
            compare: self
                .runs
                .get(1)
                .map(|other| other.scenario.what_if.clone().into()),
            digest: Some(self.runs[0].summary.digest.clone()),
            ..View::default()
        };
        let whole = View {
            review: !self.answers.is_empty(),
            sweep: self
                .sweep
                .as_ref()
                .map(|results| results.sweep.name.clone()),
            ..comparison.clone()
        };
        let address = |view| {
            let text = self.document.text().into();
            Link { text, view }.address(&self.base)
        };
        let needs_second = comparison.compare.is_some() && whole != comparison;
        let mut links = vec![("Open this in Offerlab", address(whole))];
        if needs_second {
            links.push(("Open the comparison", address(comparison)));
        }
        links
    }

    fn cluster(&self) -> Vec<Block> {
        let first = &self.runs[0];
        let paragraphs = first.scenario.description.split("\n\n").map(str::trim);
        let written = paragraphs.filter(|paragraph| !paragraph.is_empty());
        let mut blocks: Vec<Block> = written.map(|text| Block::Paragraph(text.into())).collect();
        if !first.scenario.agents.is_empty() {
            blocks.push(Block::Cluster(ClusterPicture::new(first)));
        }
        blocks
    }

    fn work(&self) -> Vec<Block> {
        let runs = self.titled_runs();
        let format = NumberFormat::InWords;
        let overview = Table::from_work(&runs);
        let mut blocks = Vec::new();
        if overview.headings.len() > 1 {
            blocks.push(Block::Table(overview));
        }
        blocks.extend(titled_table(
            "By service",
            Table::from_services(&runs, format).changed_first(),
        ));
        blocks.extend(titled_table(
            "By job",
            Table::from_job_entries(&runs, format).changed_first(),
        ));
        blocks.extend(titled_table(
            "Real and simulated waits",
            Table::from_replayed_waits(&runs, format),
        ));
        let mut rollouts = Vec::new();
        for (title, run) in runs {
            let sentences = run.scores.rollouts_in_words().into_iter();
            rollouts.extend(sentences.map(|sentence| format!("{title}: {sentence}")));
        }
        if !rollouts.is_empty() {
            blocks.push(Block::Subheading("Deployments, health and rolls".into()));
            blocks.push(Block::List(rollouts));
        }
        blocks
    }

    /// Tells how each run that is compared, or that a question is about, differs from the first.
    fn changes(&self) -> Vec<Block> {
        let compared = self.runs.iter().map(ShownRun::what_if);
        let mut told = vec![self.runs[0].what_if()];
        let mut blocks = Vec::new();
        for what_if in compared.chain(self.what_ifs_asked.iter().map(Option::as_deref)) {
            if !told.contains(&what_if) {
                told.push(what_if);
                blocks.extend(self.change_to(what_if));
            }
        }
        blocks
    }

    fn change_to(&self, what_if: Option<&str>) -> Vec<Block> {
        let first = &self.runs[0];
        let before = self.document.resolved(first.what_if());
        let mut sentences = changes_in_words(&before, &self.document.resolved(what_if));
        if sentences.len() > MAX_CHANGES_TOLD {
            let left_out = sentences.split_off(MAX_CHANGES_TOLD);
            sentences.push(match left_out.len() {
                1 => "There is 1 more change.".to_owned(),
                count => format!("There are {} more changes.", grouped(count)),
            });
        } else if sentences.is_empty() {
            sentences.push("Nothing that is simulated differs.".into());
        }
        let title = self.document.title_of(what_if);
        let mut blocks = vec![Block::Subheading(format!(
            "From “{}” to “{title}”",
            first.title
        ))];
        let mut what_ifs = self.document.draft().what_ifs().into_iter();
        let own = what_ifs.find(|own| Some(own.name.as_str()) == what_if);
        let description = own
            .map(|own| own.description)
            .filter(|text| !text.is_empty());
        blocks.extend(description.map(Block::Paragraph));
        blocks.push(Block::List(sentences));
        blocks
    }

    fn appendix(&self) -> Vec<Block> {
        let scores = Table::from_scores(&self.titled_runs(), NumberFormat::InWords);
        let mut blocks = titled_table("Settings that differ", self.differences());
        blocks.extend(titled_table(
            "Comparison, by framework",
            scores.changed_first(),
        ));
        let outcomes = self.outcomes(NumberFormat::InWords);
        blocks.extend(titled_table("Outcome", outcomes));
        blocks
    }
}
