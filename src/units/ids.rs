use serde::{Deserialize, Serialize};

macro_rules! positions {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(pub u32);

        impl $name {
            pub fn at(index: usize) -> Self {
                Self(index as u32)
            }

            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

positions! {
    /// An agent's position in the scenario, which lists them in natural order of name.
    AgentId;
    /// A framework's position in the scenario. It outlives any one registration.
    SchedulerId;
    /// A role's position in the catalog.
    RoleId;
}

impl RoleId {
    /// `*`, the default role.
    pub const ANY: Self = Self(0);
}

/// One registration of a scheduler. The master numbers them in order of arrival.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FrameworkId {
    pub number: u32,
    pub scheduler: SchedulerId,
}

impl FrameworkId {
    pub fn index(self) -> usize {
        self.number as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OfferId(pub u64);

/// Each framework numbers its own tasks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TaskId {
    pub framework: FrameworkId,
    pub number: u64,
}

/// An executor has the id of the first task it was started for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ExecutorId {
    pub framework: FrameworkId,
    pub number: u64,
}

impl ExecutorId {
    /// The id of the executor that is started for this task.
    pub fn for_task(task: TaskId) -> Self {
        Self {
            framework: task.framework,
            number: task.number,
        }
    }

    /// The task that it was started for. A command executor runs no other.
    pub fn first_task(self) -> TaskId {
        TaskId {
            framework: self.framework,
            number: self.number,
        }
    }
}
