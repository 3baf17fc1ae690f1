//! The top of the file, and the parts that describe it rather than the cluster.

use super::cluster::{AGENT_GROUP, COSTS, ROLE};
use super::events::EVENT;
use super::{MASTER, Section, Setting, Type, section, setting};
use crate::scenario::FindingKind;
use crate::scenario::Measure;
use crate::scenario::questions::{Statistic, StoryStop};

const ANY_NUMBER: Type = Type::Number {
    least: -1e18,
    most: 1e18,
};

pub static FILE: Section = section("scenario", &[&HEAD, &SIMULATED, &ABOUT_THE_RUN]);

static HEAD: [Setting; 4] = [
    setting(
        "format",
        Type::Integer {
            least: 1,
            most: u64::MAX,
        },
        "The file format. Defaults are frozen with it.",
    )
    .or("1")
    .advanced(),
    setting("title", Type::Text, "The question that the scenario asks.").or("Untitled scenario"),
    setting(
        "description",
        Type::Paragraphs,
        "A few sentences shown above the story.",
    ),
    setting(
        "baseline",
        Type::Text,
        "What the switcher calls the scenario with no what-if.",
    )
    .or("Baseline")
    .advanced(),
];

/// What a what-if can change.
static SIMULATED: [Setting; 9] = [
    setting("duration", Type::Period, "How much time to simulate.").or("10mins"),
    setting(
        "seed",
        Type::Integer {
            least: 0,
            most: u64::MAX,
        },
        "Decides every random draw.",
    )
    .or("1"),
    setting(
        "max_events",
        Type::Integer {
            least: 1,
            most: u64::MAX,
        },
        "The run stops early after handling this many messages.",
    )
    .or("50000000")
    .advanced(),
    setting(
        "master",
        Type::Table(&MASTER),
        "The master's flags and its allocator's rules.",
    ),
    setting("agents", Type::Entries(&AGENT_GROUP), "The machines."),
    setting(
        "frameworks",
        Type::Frameworks,
        "The schedulers and their work.",
    ),
    setting(
        "roles",
        Type::Entries(&ROLE),
        "Weights and quota. A role with neither needs no entry.",
    ),
    setting(
        "events",
        Type::Entries(&EVENT),
        "Things done to the cluster at a given time.",
    ),
    setting(
        "costs",
        Type::Table(&COSTS),
        "How long things take. Mesos states none of these: they are assumptions.",
    ),
];

static ABOUT_THE_RUN: [Setting; 5] = [
    setting(
        "what_if",
        Type::Entries(&WHAT_IF),
        "Overlays on everything above.",
    ),
    setting("story", Type::Array(&STORY_STEP), "The guided tour."),
    setting(
        "expect",
        Type::Entries(&EXPECTATION),
        "Claims that `offerlab check` verifies.",
    ),
    setting(
        "sweep",
        Type::Entries(&SWEEP),
        "Questions about one or two settings, answered by many runs.",
    ),
    setting(
        "observed",
        Type::Entries(&OBSERVED),
        "The offers that a real master's log shows, by framework, to plot beside the simulated ones.",
    ),
];

pub static WHAT_IF: Section = section("what-if", &[&WHAT_IF_HEAD, &SIMULATED]);

static WHAT_IF_HEAD: [Setting; 4] = [
    setting("title", Type::Text, "Its name in the switcher."),
    setting("description", Type::Paragraphs, "What it changes, and why."),
    setting(
        "based_on",
        Type::WhatIfName,
        "Another what-if to apply first.",
    ),
    setting(
        "remove",
        Type::Paths,
        "Paths to remove before the overlay is merged.",
    ),
];

static STORY_STEP: Section = Section {
    template: r#"{ title = "A step" }"#,
    ..section(
        "story step",
        &[&[
            setting("title", Type::Text, "The step's heading.").required(),
            setting(
                "text",
                Type::Paragraphs,
                "Plain text. A blank line starts a paragraph, and {tasks_running of frameworks.NAME} is a figure from the run.",
            ),
            setting(
                "ask",
                Type::Paragraphs,
                "A question. Until it is answered, the text, the rest of the run, findings and what-ifs are hidden.",
            )
            .advanced(),
            setting("choices", Type::Names, "Answers to choose from.").advanced(),
            setting("answer", Type::Integer { least: 1, most: 100 }, "The number of the right one.").advanced(),
            setting(
                "then",
                Type::Duration,
                "Where the playhead goes once the question is answered, and when the text's figures are taken.",
            )
            .advanced(),
            setting("at", Type::Duration, "Where to put the playhead."),
            setting(
                "stop_on",
                Type::Choice(StoryStop::NAMES),
                "Stop exactly at `at`, or on the next allocation, while its offers are out.",
            )
            .or("time"),
            setting("what_if", Type::WhatIfName, "The what-if to show."),
            setting("compare", Type::Flag, "Show a second run beside it.").or("false").advanced(),
            setting("compare_with", Type::WhatIfName, "That second run's what-if. Unset means the baseline.")
                .advanced(),
            setting("select", Type::Path, "What to inspect: `master`, or one agent, framework or role."),
            setting(
                "plots",
                Type::Plots,
                "The plots to show: offers, observed, executors, shares, resources, mailboxes, outstanding, messages, sequence, or measure-NAME.",
            ),
            setting("from", Type::Duration, "Zoom the plots from this time."),
            setting("to", Type::Duration, "Zoom the plots to this time."),
        ]],
    )
};

static EXPECTATION: Section = Section {
    template: r#"{ measure = "tasks_lost", equals = 0 }"#,
    ..section("expectation", &[&CLAIM, &MEASURED, &BOUNDS])
};

static CLAIM: [Setting; 2] = [
    setting("title", Type::Text, "The claim, in words."),
    setting("measure", Type::Choice(Measure::NAMES), "What to measure.").required(),
];

static MEASURED: [Setting; 5] = [
    setting(
        "of",
        Type::Path,
        "A framework or a group of them; for mailboxes, any actor. Unset means all.",
    ),
    setting(
        "statistic",
        Type::Choice(Statistic::NAMES),
        "How to sum up a level or a sample. Unset means a level's last value, or a sample's mean.",
    )
    .advanced(),
    setting("from", Type::Duration, "The start of the window.")
        .or("0secs")
        .advanced(),
    setting(
        "to",
        Type::Duration,
        "The end of the window. Unset means the end of the run.",
    )
    .advanced(),
    setting("what_if", Type::WhatIfName, "The what-if to run."),
];

static BOUNDS: [Setting; 4] = [
    setting("equals", ANY_NUMBER, "The value expected."),
    setting(
        "tolerance",
        Type::Number {
            least: 0.0,
            most: 1e18,
        },
        "How far from `equals` still passes.",
    )
    .or("0.000001"),
    setting("at_least", ANY_NUMBER, "The lowest value that passes."),
    setting("at_most", ANY_NUMBER, "The highest value that passes."),
];

pub static SWEEP: Section = Section {
    template: r#"{ setting = "master.allocation_interval", values = "500ms, 1secs, 2secs, 5secs", measure = "wait_to_start" }"#,
    ..section("sweep", &[&VARIED, &MEASURED])
};

static VARIED: [Setting; 9] = [
    setting("title", Type::Text, "The question, in words."),
    setting("setting", Type::Path, "The path of the setting to vary.").required(),
    setting("values", Type::Names, "Its values, joined by commas.").required(),
    setting(
        "second_setting",
        Type::Path,
        "Another setting, which makes a heat map.",
    ),
    setting("second_values", Type::Names, "Its values."),
    setting(
        "seeds",
        Type::Integer {
            least: 1,
            most: 10_000,
        },
        "Runs for each point, from the scenario's seed up.",
    )
    .or("1"),
    setting(
        "measure",
        Type::Choice(Measure::NAMES),
        "What to show. Unset means the share of seeds with a finding.",
    ),
    setting(
        "finding",
        Type::Choice(FindingKind::NAMES),
        "The finding that marks the tipping point. Unset means any.",
    ),
    setting(
        "set",
        Type::Names,
        "Changes to every run, as PATH=VALUE, such as a shorter duration.",
    )
    .advanced(),
];

static OBSERVED: Section = Section {
    template: r#"{ offers = "1:4, 6.1:4" }"#,
    ..section(
        "observed framework",
        &[&[setting(
            "offers",
            Type::Names,
            "SECONDS:COUNT for each message of offers, joined by commas.",
        )
        .required()]],
    )
};
