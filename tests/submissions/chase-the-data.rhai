// It takes only agents that have the data, for up to 20 s, and turns
// its offers off whenever nothing waits.
fn on_offers(offers, queue) {
    for task in queue {
        for offer in offers {
            if offer.fits(task) && (offer.has_data(task) || task.waited > 20) {
                launch(task, offer);
            }
        }
    }
    for offer in offers {
        decline(offer, 2);
    }
    if waiting_tasks().is_empty() {
        suppress();
    }
}

fn on_job(job) {
    revive();
}
