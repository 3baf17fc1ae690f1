//! The rows that hold tables rather than values. Each leads to the section of those tables.

use super::{Setting, SettingType, sections};

// At the top of the file, and of a what-if.

pub static MASTER: Setting = Setting::new(
    "master",
    SettingType::Table(&sections::MASTER),
    "The master's flags and its allocator's rules.",
);

pub static AGENTS: Setting = Setting::new(
    "agents",
    SettingType::Entries(&sections::AGENT_GROUP),
    "The machines.",
);

pub static FRAMEWORKS: Setting = Setting::new(
    "frameworks",
    SettingType::Frameworks,
    "The schedulers and their work.",
);

pub static ROLES: Setting = Setting::new(
    "roles",
    SettingType::Entries(&sections::ROLE),
    "Weights and quota. A role with neither needs no entry.",
);

pub static EVENTS: Setting = Setting::new(
    "events",
    SettingType::Entries(&sections::EVENT),
    "Things done to the cluster at a given time.",
);

pub static COSTS: Setting = Setting::new(
    "costs",
    SettingType::Table(&sections::COSTS),
    "How long things take. Mesos states none of these: they are assumptions.",
);

// At the top of the file only.

pub static WHAT_IF: Setting = Setting::new(
    "what_if",
    SettingType::Entries(&sections::WHAT_IF),
    "Overlays on everything above.",
);

pub static STORY: Setting = Setting::new(
    "story",
    SettingType::Array(&sections::STORY_STEP),
    "The guided tour.",
);

pub static EXPECT: Setting = Setting::new(
    "expect",
    SettingType::Entries(&sections::EXPECTATION),
    "Claims that `offerlab check` verifies.",
);

pub static SWEEP: Setting = Setting::new(
    "sweep",
    SettingType::Entries(&sections::SWEEP),
    "Questions about one or two settings, answered by many runs.",
);

pub static QUESTION: Setting = Setting::new(
    "question",
    SettingType::Entries(&sections::QUESTION),
    "The questions of a design review, which the Review menu and `offerlab review` answer.",
);

pub static OBSERVED: Setting = Setting::new(
    "observed",
    SettingType::Entries(&sections::OBSERVED),
    "The offers that a real master's log shows, by framework, to plot beside the simulated ones.",
);

// In the master's table.

pub static RATE_LIMITS: Setting = Setting::new(
    "rate_limits",
    SettingType::Entries(&sections::RATE_LIMIT),
    "Limits on registered frameworks' messages, each named for a principal.",
)
.advanced();

// In a framework's entry.

pub static DRIVER: Setting = Setting::new(
    "driver",
    SettingType::Table(&sections::DRIVER),
    "The Mesos library that it has loaded, which need not match the master.",
)
.advanced();

pub static CUSTOM_WORK: Setting = Setting::new(
    "work",
    SettingType::Entries(&sections::CUSTOM_WORK),
    "The jobs it is given.",
);

pub static CUSTOM_STAGES: Setting = Setting::new(
    "stages",
    SettingType::Array(&sections::CUSTOM_STAGE),
    "Stages that run one after another.",
)
.advanced();

pub static DECISIONS: Setting = Setting::new(
    "decisions",
    SettingType::Array(&sections::DECISION),
    "What a player has decided for it by hand, in order.",
)
.advanced();

pub static JENKINS_WORK: Setting = Setting::new(
    "work",
    SettingType::Entries(&sections::JENKINS_WORK),
    "The builds it is given.",
);

pub static APPS: Setting = Setting::new(
    "apps",
    SettingType::Entries(&sections::APP),
    "The services it keeps running.",
);

pub static SCALE: Setting = Setting::new(
    "scale",
    SettingType::Entries(&sections::SCALING),
    "Later changes to the number of instances.",
)
.advanced();

pub static CONF: Setting = Setting::new(
    "conf",
    SettingType::Table(&sections::SPARK_CONF),
    "Spark's own keys.",
);

pub static SPARK_WORK: Setting = Setting::new(
    "work",
    SettingType::Entries(&sections::SPARK_WORK),
    "The jobs it is given. A streaming receiver is a task that runs forever.",
);

pub static SPARK_STAGES: Setting = Setting::new(
    "stages",
    SettingType::Array(&sections::SPARK_STAGE),
    "Stages that run one after another.",
)
.advanced();
