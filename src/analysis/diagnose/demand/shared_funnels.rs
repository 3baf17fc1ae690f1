//! Lets workloads that are alike share one walk over the agents.

use std::cell::RefCell;
use std::rc::Rc;

use super::funnel::Funnel;
use super::inquiry::{Depth, Inquiry};
use crate::units::{ResourceRequest, RoleId, SchedulerId};

/// Each funnel lists every agent, so no more than this many are kept.
const MAX_KEPT: usize = 64;

/// The funnels of one [`Survey`](super::Survey) that another workload could use as they are.
///
/// A framework may have thousands of services, in a few sizes. Without this, the accounts of one
/// moment would cost the services times the agents.
#[derive(Default)]
pub struct SharedFunnels {
    kept: RefCell<Vec<(Question, Rc<Funnel>)>>,
}

/// All that a funnel depends on, if its matcher goes by need alone.
#[derive(PartialEq)]
struct Question {
    scheduler: SchedulerId,
    need: ResourceRequest,
    roles: Vec<RoleId>,
    is_not_launching: bool,
    depth: Depth,
}

impl SharedFunnels {
    /// The inquiry's funnel, which is walked only if no alike workload's has been.
    pub fn get(&self, inquiry: &Inquiry) -> Rc<Funnel> {
        if !inquiry.matcher.goes_by_need_alone() {
            return Rc::new(Funnel::new(inquiry));
        }
        let question = Question {
            scheduler: inquiry.id.scheduler,
            need: inquiry.matcher.need().into_owned(),
            roles: inquiry.roles.to_vec(),
            is_not_launching: inquiry.is_not_launching,
            depth: inquiry.depth,
        };
        let mut kept = self.kept.borrow_mut();
        if let Some((_, funnel)) = kept.iter().find(|(own, _)| *own == question) {
            return Rc::clone(funnel);
        }
        if kept.len() == MAX_KEPT {
            kept.remove(0);
        }
        let funnel = Rc::new(Funnel::new(inquiry));
        kept.push((question, Rc::clone(&funnel)));
        funnel
    }
}
