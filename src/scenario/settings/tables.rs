//! The rows that hold tables rather than values. Each leads to the section of those tables.

use super::{Setting, Type, sections};

// At the top of the file, and of a what-if.

pub static MASTER: Setting = Setting::new(
    "master",
    Type::Table(&sections::MASTER),
    "The master's flags and its allocator's rules.",
);

pub static AGENTS: Setting = Setting::new(
    "agents",
    Type::Entries(&sections::AGENT_GROUP),
    "The machines.",
);

pub static FRAMEWORKS: Setting = Setting::new(
    "frameworks",
    Type::Frameworks,
    "The schedulers and their work.",
);

pub static ROLES: Setting = Setting::new(
    "roles",
    Type::Entries(&sections::ROLE),
    "Weights and quota. A role with neither needs no entry.",
);

pub static EVENTS: Setting = Setting::new(
    "events",
    Type::Entries(&sections::EVENT),
    "Things done to the cluster at a given time.",
);

pub static COSTS: Setting = Setting::new(
    "costs",
    Type::Table(&sections::COSTS),
    "How long things take. Mesos states none of these: they are assumptions.",
);

// At the top of the file only.

pub static WHAT_IF: Setting = Setting::new(
    "what_if",
    Type::Entries(&sections::WHAT_IF),
    "Overlays on everything above.",
);

pub static STORY: Setting = Setting::new(
    "story",
    Type::Array(&sections::STORY_STEP),
    "The guided tour.",
);

pub static EXPECT: Setting = Setting::new(
    "expect",
    Type::Entries(&sections::EXPECTATION),
    "Claims that `offerlab check` verifies.",
);

pub static SWEEP: Setting = Setting::new(
    "sweep",
    Type::Entries(&sections::SWEEP),
    "Questions about one or two settings, answered by many runs.",
);

pub static OBSERVED: Setting = Setting::new(
    "observed",
    Type::Entries(&sections::OBSERVED),
    "The offers that a real master's log shows, by framework, to plot beside the simulated ones.",
);

// In the master's table.

pub static RATE_LIMITS: Setting = Setting::new(
    "rate_limits",
    Type::Entries(&sections::RATE_LIMIT),
    "Limits on registered frameworks' messages, each named for a principal.",
)
.advanced();

// In a framework's entry.

pub static DRIVER: Setting = Setting::new(
    "driver",
    Type::Table(&sections::DRIVER),
    "The Mesos library that it has loaded, which need not match the master.",
)
.advanced();

pub static CUSTOM_WORK: Setting = Setting::new(
    "work",
    Type::Entries(&sections::CUSTOM_WORK),
    "The jobs it is given.",
);

pub static CUSTOM_STAGES: Setting = Setting::new(
    "stages",
    Type::Array(&sections::CUSTOM_STAGE),
    "Stages that run one after another.",
)
.advanced();

pub static JENKINS_WORK: Setting = Setting::new(
    "work",
    Type::Entries(&sections::JENKINS_WORK),
    "The builds it is given.",
);

pub static APPS: Setting = Setting::new(
    "apps",
    Type::Entries(&sections::APP),
    "The services it keeps running.",
);

pub static SCALE: Setting = Setting::new(
    "scale",
    Type::Entries(&sections::SCALING),
    "Later changes to the number of instances.",
)
.advanced();

pub static CONF: Setting = Setting::new(
    "conf",
    Type::Table(&sections::SPARK_CONF),
    "Spark's own keys.",
);

pub static SPARK_WORK: Setting = Setting::new(
    "work",
    Type::Entries(&sections::SPARK_WORK),
    "The jobs it is given. A streaming receiver is a task that runs forever.",
);

pub static SPARK_STAGES: Setting = Setting::new(
    "stages",
    Type::Array(&sections::SPARK_STAGE),
    "Stages that run one after another.",
)
.advanced();
