//! Runs questions on which Z3 may ignore its time limit for minutes. Each gets its own thread and
//! Z3 context, and the thread is abandoned if it overruns.

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::session::BRIEF_TIME;
use super::{Effort, Reply, Z3};
use crate::analysis::solver::Component;
use crate::analysis::symbolic::Terms;
use crate::language::model::Value;

const GRACE: Duration = Duration::from_millis(500);
/// The most abandoned threads at once. Each holds a core and its memory until Z3 stops.
const MAX_ABANDONED: usize = 2;
const STACK_BYTES: usize = 16 << 20;

impl Z3 {
    pub(super) fn solve_on_thread(
        &mut self,
        terms: &Terms,
        component: &Component,
        values: &mut [Value],
        effort: Effort,
        time_left: Duration,
    ) -> Reply {
        self.abandoned.retain(|thread| !thread.is_finished());
        if self.abandoned.len() >= MAX_ABANDONED {
            return Reply::GaveUp;
        }
        let time = self.timeout.min(time_left);
        let (mut terms, component, mut own) = (terms.clone(), component.clone(), values.to_vec());
        let (sender, receiver) = mpsc::channel();
        let work = move || {
            let mut z3 = Self::new(time);
            let reply = z3.solve_here(&mut terms, &component, &mut own, effort, time);
            // The receiver is gone if this thread was abandoned.
            let _ = sender.send((reply, own, z3.lacked_memory));
        };
        let Ok(thread) = thread::Builder::new().stack_size(STACK_BYTES).spawn(work) else {
            self.lacked_memory = true;
            return Reply::GaveUp;
        };
        let patience = if effort == Effort::Brief { time.min(BRIEF_TIME) } else { time };
        let Ok((reply, found, lacked_memory)) =
            receiver.recv_timeout(patience.saturating_add(GRACE))
        else {
            self.abandoned.push(thread);
            return Reply::GaveUp;
        };
        // Join, so that the thread's Z3 context is freed before the process can exit.
        let _ = thread.join();
        values.clone_from_slice(&found);
        self.lacked_memory |= lacked_memory;
        reply
    }
}
