// A task runs beside its data if it can. A job takes
// other agents only after passing them up for a while.
const WAIT = 3;

fn on_start() {
    // When each job first passed up an offer.
    this.since = #{};
}

fn on_offers(offers, queue) {
    for task in queue {
        for offer in offers {
            if offer.fits(task) && offer.has_data(task) {
                launch(task, offer);
                this.since.remove(task.job);
            }
        }
    }
    for task in waiting_tasks() {
        for offer in offers {
            if offer.fits(task) && this.has_waited(task.job) {
                launch(task, offer);
            }
        }
    }
    // Ask to see these agents again soon.
    for offer in offers {
        decline(offer, 1);
    }
}

fn has_waited(job) {
    if job !in this.since {
        this.since[job] = now();
    }
    now() - this.since[job] >= WAIT
}
