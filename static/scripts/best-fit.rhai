// Each task goes to the offer that it fills best,
// which keeps the large gaps for large tasks.
fn on_offers(offers, queue) {
    for task in queue {
        let best = ();
        for offer in offers {
            if !offer.fits(task) {
                continue;
            }
            if best == () || fill(task, offer) > fill(task, best) {
                best = offer;
            }
        }
        if best != () {
            launch(task, best);
        }
    }
}

fn fill(task, offer) {
    task.cpus / offer.cpus + task.mem / offer.mem
}
