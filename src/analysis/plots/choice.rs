//! Which plots show a wait or a finding best.

use crate::analysis::diagnose::demand::Wait;
use crate::scenario::{FindingKind, Plot};

/// Chooses the plots in which a wait is easiest to see.
pub fn plots_showing_wait(wait: &Wait) -> [Plot; 2] {
    if wait.is_service {
        [Plot::Services, Plot::Resources]
    } else {
        [Plot::Jobs, Plot::Resources]
    }
}

/// Chooses the plots in which a kind of finding is easiest to see.
pub fn plots_showing(kind: FindingKind) -> [Plot; 2] {
    match kind {
        FindingKind::ServiceShort => [Plot::Services, Plot::Resources],
        FindingKind::StuckDeployment | FindingKind::LaunchedIntoMaintenance => {
            [Plot::Services, Plot::Executors]
        }
        FindingKind::BlockedWork => [Plot::Jobs, Plot::Resources],
        FindingKind::SubscribeStorm => [Plot::Mailboxes, Plot::Messages],
        FindingKind::OfferBacklog => [Plot::Mailboxes, Plot::Outstanding],
        FindingKind::Hoarding | FindingKind::Deadlock => [Plot::Offers, Plot::Outstanding],
        FindingKind::GhostExecutors
        | FindingKind::LaunchLoop
        | FindingKind::BarredAgents
        | FindingKind::UnevenExecutors => [Plot::Offers, Plot::Executors],
        FindingKind::BelowFairShare => [Plot::Offers, Plot::Shares],
        FindingKind::NeverFits
        | FindingKind::IdleHeadroom
        | FindingKind::Starvation
        | FindingKind::Fragmentation => [Plot::Offers, Plot::Resources],
    }
}
